/* What the instrumenter has asked for through tool/arch/inline_code.h, as the code generator meets
 * it. */
#ifndef TOOL_ARCH_AMD64_MODEL_REQUESTS_H
#define TOOL_ARCH_AMD64_MODEL_REQUESTS_H

#include "tool/arch/amd64/run/blocks.h"

/* A placeholder is a write to the guest state, this far past its end plus the request's number. */
#define PLACEHOLDER_BASE 0x10000

static inline bool requests_holds(const IRStmt *statement)
{
    return statement->tag == Ist_Put && statement->Ist.Put.offset >= PLACEHOLDER_BASE;
}

/* Before a block is instrumented. */
void requests_clear(void);

/* After that: whether it must count itself towards the time slice. */
bool requests_may_leave_clock(void);

void requests_start_block(struct block_code *block);

/* Makes a placeholder's nodes. Returns true if the rest of the block needs a twin without them. */
bool requests_add(const IRStmt *statement);

/* The twin is written next. */
void requests_start_twin(void);

#endif
