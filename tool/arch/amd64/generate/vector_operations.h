/* The IR's floating-point and vector arithmetic, as far as it is common. */
#ifndef TOOL_ARCH_AMD64_GENERATE_VECTOR_OPERATIONS_H
#define TOOL_ARCH_AMD64_GENERATE_VECTOR_OPERATIONS_H

#include "tool/arch/amd64/generate/nodes.h"

/* Returns NULL for an operation that is not here. */
struct node *vector_operation(IROp operation, IRExpr *const *operands, unsigned count,
                              IRType result);

#endif
