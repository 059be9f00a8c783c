/* Host code for the usual call, return and tail call: one that has been made from the same context
 * before, and takes only a change of account. Any other goes to tool/calls/transfers.h. */
#ifndef TOOL_ARCH_AMD64_MODEL_TRANSFER_CODE_H
#define TOOL_ARCH_AMD64_MODEL_TRANSFER_CODE_H

/* A routine that takes the same arguments as the function, or NULL. */
const void *transfer_code_for(const void *function);

#endif
