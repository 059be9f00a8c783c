/* Valgrind does not compute flags. It keeps the latest operation and its operands, and a block that
 * tests flags which an earlier one set calls a helper. For the commonest operations, these routines
 * have the host do the operation again. */
#ifndef TOOL_ARCH_AMD64_GENERATE_FLAG_ROUTINES_H
#define TOOL_ARCH_AMD64_GENERATE_FLAG_ROUTINES_H

#include "tool/base/sdk.h"

/* Valgrind's numbers for the operations. All but the first come in fours, for the sizes. */
enum {
    FLAGS_COPIED = 0,
    FLAGS_OF_ADD = 1,
    FLAGS_OF_SUB = 5,
    FLAGS_OF_CARRYING = 9,
    FLAGS_OF_LOGIC = 17,
    FLAGS_OF_INC = 21
};

/* A routine that takes the same arguments as the call, or NULL. */
const void *flag_routine_for(const IRCallee *callee, IRExpr *const *arguments);

#endif
