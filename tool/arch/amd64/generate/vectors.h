/* Values in vector registers, and the moves of their parts.
 *
 * A floating-point number is the low bits of a vector. A value stays in the kind of register that
 * it was made in, whatever the IR calls it, until an operation needs the other kind. */
#ifndef TOOL_ARCH_AMD64_GENERATE_VECTORS_H
#define TOOL_ARCH_AMD64_GENERATE_VECTORS_H

#include "tool/arch/amd64/generate/nodes.h"

struct node *as_integer(struct node *value);
struct node *as_vector(struct node *value);

bool vectors_hold(IRType type);

/* Says of a new node which kind of register its type belongs in. */
struct node *vectors_give_type(struct node *node, IRType type);

/* Like node_of(), for constants of any type. The second moves the value to its type's kind. */
struct node *vectors_value(const IRExpr *atom);
struct node *vectors_typed_value(const IRExpr *atom);

/* One instruction with a VEX prefix. `right` is its last operand, and `left` may be NULL. */
#define NO_IMMEDIATE (-1)
struct node *vectors_instruction(unsigned opcode, unsigned bytes, struct node *left,
                                 struct node *right, int immediate);
void vectors_write_instruction(struct node *node, unsigned target, unsigned left, unsigned right);

struct node *vectors_ones(unsigned bytes);

struct node *vectors_lane(struct node *value, bool high);
struct node *vectors_join_lanes(struct node *high, struct node *low);

/* A value whose lowest `size` bytes are these of a lane. */
struct node *vectors_part(struct node *lane, unsigned offset, unsigned size);
struct node *vectors_with_part(struct node *lane, unsigned offset, unsigned size,
                               struct node *part);

/* Returns NULL for an operation that does more than move bits about. */
struct node *vectors_move(IROp operation, struct node *const *operands);

#endif
