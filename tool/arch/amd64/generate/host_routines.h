/* Valgrind has helpers that compute some instructions a bit or a byte at a time: string searches,
 * AES, carry-less products, pdep and pext. These routines use the host's instruction instead. */
#ifndef TOOL_ARCH_AMD64_GENERATE_HOST_ROUTINES_H
#define TOOL_ARCH_AMD64_GENERATE_HOST_ROUTINES_H

#include "tool/base/sdk.h"

/* A routine that takes the same arguments as the call, or NULL. */
const void *host_routine_for(const IRCallee *callee, IRExpr *const *arguments);

#endif
