/* The ends of a block. */
#ifndef TOOL_ARCH_AMD64_GENERATE_EXITS_H
#define TOOL_ARCH_AMD64_GENERATE_EXITS_H

#include "tool/arch/amd64/generate/nodes.h"
#include "tool/code/elf.h"

struct exit_rules {
    Addr start;          /* of the block */
    bool linked;         /* it may go straight on to other blocks */
    bool may_drop_flags; /* that the next block overwrites */
    struct span warm;    /* targets whose line of code is the latest that was fetched */
};

extern struct exit_rules exit_rules;

/* `guard` is NULL for the last. */
void exits_add(const IRExpr *guard, const IRExpr *target, IRJumpKind kind);

#endif
