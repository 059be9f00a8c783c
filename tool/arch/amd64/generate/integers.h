/* Integer arithmetic. A size is in bytes. Operands are in integer registers, or constant. */
#ifndef TOOL_ARCH_AMD64_GENERATE_INTEGERS_H
#define TOOL_ARCH_AMD64_GENERATE_INTEGERS_H

#include "tool/arch/amd64/generate/nodes.h"

/* Appends a node that has this address, plus an offset, as its first inputs. */
struct node *integers_at(node_writer *write, unsigned size, struct node *address, int32_t offset);

struct node *integers_add(unsigned size, struct node *left, struct node *right);
/* For sub, and, or, xor and multiply. */
struct node *integers_binary(unsigned opcode, unsigned size, struct node *left, struct node *right);
struct node *integers_shift(unsigned opcode, unsigned size, struct node *value, int64_t bits);
struct node *integers_shift_by(unsigned opcode, struct node *value, struct node *bits);

/* Makes eight bytes of a value's lowest. */
struct node *integers_extend(struct node *value, unsigned size, bool is_signed);

/* The cheapest value that has the same lowest bytes. */
struct node *integers_low_bytes(struct node *value, unsigned size);

/* Replaces some bytes of a word. */
struct node *integers_insert(struct node *word, struct node *value, unsigned size, int32_t offset);
/* From two halves of four bytes. */
struct node *integers_join(struct node *high, struct node *low);

/* What the node before has left in RAX or RCX. */
struct node *integers_from(unsigned scratch);

/* What a node is, for those that absorb it. These give NULL if it is something else. */
struct node *integers_unshifted(const struct node *node, unsigned opcode, int64_t bits);
struct node *integers_unextended(const struct node *node, unsigned *size);
bool integers_is_and(const struct node *node);

#endif
