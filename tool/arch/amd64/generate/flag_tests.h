/* Valgrind does not compute flags. It keeps the latest operation and its operands, and calls a
 * helper to test them unless it has a short cut. For the commonest operations, the host does the
 * operation again instead: in line if the block knows which it was, and otherwise in a routine. */
#ifndef TOOL_ARCH_AMD64_GENERATE_FLAG_TESTS_H
#define TOOL_ARCH_AMD64_GENERATE_FLAG_TESTS_H

#include "tool/arch/amd64/generate/nodes.h"

/* Valgrind's numbers for the operations. All but the first come in fours, for the sizes. */
enum {
    FLAGS_COPIED = 0,
    FLAGS_OF_ADD = 1,
    FLAGS_OF_SUB = 5,
    FLAGS_OF_ADC = 9,
    FLAGS_OF_SBB = 13,
    FLAGS_OF_LOGIC = 17,
    FLAGS_OF_INC = 21,
    FLAGS_OF_DEC = 25,
    FLAGS_OF_OTHERS = 29
};

/* The call's value, or NULL if it needs a call. */
struct node *flag_tests_in_line(const IRCallee *callee, IRExpr *const *arguments);

/* A routine that takes the same arguments as the call, or NULL. */
const void *flag_tests_routine(const IRCallee *callee, IRExpr *const *arguments);

#endif
