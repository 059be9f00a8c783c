/* Calls of C functions: Valgrind's helpers, and the tool's own. */
#ifndef TOOL_ARCH_AMD64_GENERATE_CALLS_H
#define TOOL_ARCH_AMD64_GENERATE_CALLS_H

#include "tool/arch/amd64/generate/nodes.h"

struct node *calls_pure(const IRCallee *callee, IRExpr *const *arguments);
void calls_dirty(const IRDirty *call);

/* Of a function that may fault. It leaves a result of two words in RAX and RCX. */
void calls_with_state(void *function, IRExpr *const *arguments);

#endif
