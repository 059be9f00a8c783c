/* Comparisons. Whatever acts on one makes it itself, so no value ever lives in the host's flags. */
#ifndef TOOL_ARCH_AMD64_GENERATE_CONDITIONS_H
#define TOOL_ARCH_AMD64_GENERATE_CONDITIONS_H

#include "tool/arch/amd64/generate/nodes.h"

/* These give 0 or 1. */
struct node *conditions_compare(enum condition condition, unsigned size, struct node *left,
                                struct node *right);
struct node *conditions_lowest_bit(struct node *value);
struct node *conditions_not(struct node *truth);

/* Appends a node that acts on a truth. It takes the size, the opcode and the first two inputs. */
struct node *conditions_add(node_writer *write, struct node *truth);

/* Sets the flags for such a node, and returns its condition. */
enum condition conditions_write(struct node *node);

struct node *conditions_choose(struct node *truth, struct node *if_true, struct node *if_false);

#endif
