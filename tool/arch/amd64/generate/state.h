/* Reads and writes of the guest state. */
#ifndef TOOL_ARCH_AMD64_GENERATE_STATE_H
#define TOOL_ARCH_AMD64_GENERATE_STATE_H

#include "tool/arch/amd64/generate/nodes.h"

/* At a block's start, and after a call that changes the state. */
void state_forget(void);

struct node *state_get(int32_t offset, IRType type);
void state_put(int32_t offset, struct node *value, IRType type);

/* The x87 registers, which are a ring. */
struct node *state_get_element(const IRRegArray *ring, struct node *index, Int bias);
void state_put_element(const IRRegArray *ring, struct node *index, Int bias, struct node *value);

/* The program counter is stored only by those who need it. */
void state_start_instruction(Addr address, UInt length);

#endif
