/* The IR's operations on integers. */
#ifndef TOOL_ARCH_AMD64_GENERATE_SCALAR_OPERATIONS_H
#define TOOL_ARCH_AMD64_GENERATE_SCALAR_OPERATIONS_H

#include "tool/arch/amd64/generate/nodes.h"

/* The operands are integers, and `right` is NULL if there is one. Returns NULL for an operation
 * that is not here. */
struct node *scalar_operation(IROp operation, struct node *left, struct node *right);

#endif
