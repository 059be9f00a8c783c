/* Rare operations, for which Valgrind's own code generator makes a routine when one first runs. So
 * every operation of every version works, and gives the bits that it does under Valgrind. */
#ifndef TOOL_ARCH_AMD64_GENERATE_BORROWED_H
#define TOOL_ARCH_AMD64_GENERATE_BORROWED_H

#include "tool/arch/amd64/generate/nodes.h"

/* Valgrind's translator, and the arguments that it was first given. */
void borrowed_start(VexTranslateResult (*translate)(VexTranslateArgs *),
                    const VexTranslateArgs *translation);

/* The node has the operands from INPUT_REST on. */
struct node *borrowed_operation(IROp operation, IRExpr *const *operands, unsigned count,
                                IRType result);

/* Writes the call for such a node, which leaves the result in RAX or XMM0. */
void borrowed_write_call(struct node *node);

#endif
