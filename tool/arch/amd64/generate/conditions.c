#include "tool/arch/amd64/generate/conditions.h"

#include "tool/arch/amd64/generate/integers.h"
#include "tool/arch/amd64/generate/registers.h"

enum { INPUT_IF_TRUE = INPUT_REST, INPUT_IF_FALSE };

enum condition conditions_write(struct node *node)
{
    struct node *left = node->inputs[INPUT_LEFT];
    struct node *right = node->inputs[INPUT_RIGHT];
    if (!node_is_immediate(right, node->size)) {
        unsigned first = in_register(left);
        asm_op(node->size, node->opcode, first, anywhere(right));
    } else if (node->opcode == OP_CMP && right->constant == 0 && left->registers) {
        asm_op(node->size, OP_TEST, in_register(left), anywhere(left));
    } else {
        asm_immediate(node->size, node->opcode, anywhere(left), (int32_t)right->constant);
    }
    return node->condition;
}

static void write_truth(struct node *node)
{
    asm_op(4, OP_SET_IF | conditions_write(node), 0, direct(RAX));
    asm_extend(1, false, result_register(node), direct(RAX));
}

static struct node *comparison(unsigned opcode, unsigned condition, unsigned size,
                               struct node *left, struct node *right)
{
    struct node *node = node_add(write_truth, size, integers_low_bytes(left, size),
                                 integers_low_bytes(right, size));
    node->opcode = opcode;
    node->condition = (uint8_t)condition;
    node->clean_bits = 1;
    return node;
}

static enum condition mirrored(enum condition condition)
{
    switch (condition) {
    case IF_BELOW: return IF_ABOVE;
    case IF_NOT_ABOVE: return IF_NOT_BELOW;
    case IF_LESS: return IF_GREATER;
    case IF_NOT_GREATER: return IF_NOT_LESS;
    default: return condition;
    }
}

/* Valgrind compares narrow values as words: shifted to the top, or with zeros above. This gives the
 * value of `size` bytes that a word stands for, or NULL. */
static struct node *from_top(struct node *word, unsigned size)
{
    unsigned spare = 64 - size * 8;
    if (word->write) return integers_unshifted(word, OP_SHL, spare);
    uint64_t constant = (uint64_t)word->constant;
    return constant << size * 8 ? NULL : node_constant(constant >> spare);
}

struct node *conditions_compare(enum condition condition, unsigned size, struct node *left,
                                struct node *right)
{
    if (!left->write && right->write) {
        struct node *constant = left;
        left = right, right = constant, condition = mirrored(condition);
    }
    for (unsigned narrow = 1; size == 8 && left->write && narrow < 8; narrow *= 2) {
        struct node *first = from_top(left, narrow);
        struct node *second = first ? from_top(right, narrow) : NULL;
        if (second) return comparison(OP_CMP, condition, narrow, first, second);
    }
    unsigned narrow = size;
    if (condition < IF_LESS && integers_unextended(left, &narrow) && narrow < size &&
        right->clean_bits <= narrow * 8)
        size = narrow;
    left = integers_low_bytes(left, size);
    if (right->write || right->constant != 0 || (condition | 1) != IF_NOT_ZERO)
        return comparison(OP_CMP, condition, size, left, right);
    if (left->write == write_truth) return condition == IF_ZERO ? conditions_not(left) : left;
    if (!integers_is_and(left)) return comparison(OP_CMP, condition, size, left, right);
    return comparison(OP_TEST, condition, VG_MIN(size, left->size), left->inputs[0],
                      left->inputs[1]);
}

struct node *conditions_lowest_bit(struct node *value)
{
    if (value->write == write_truth) return value;
    if (!value->write) return node_constant(value->constant & 1);
    return conditions_compare(IF_NOT_ZERO, 4, integers_binary(OP_AND, 4, value, node_constant(1)),
                              node_constant(0));
}

struct node *conditions_not(struct node *truth)
{
    struct node *node = conditions_add(write_truth, truth);
    node->condition ^= 1;
    node->clean_bits = 1;
    return node;
}

struct node *conditions_add(node_writer *write, struct node *truth)
{
    if (truth->write != write_truth)
        truth = comparison(OP_CMP, IF_NOT_ZERO, 1, truth, node_constant(0));
    struct node *node = node_add(write, truth->size, truth->inputs[0], truth->inputs[1]);
    node->opcode = truth->opcode;
    node->condition = truth->condition;
    return node;
}

static void write_choice(struct node *node)
{
    unsigned condition = conditions_write(node);
    struct operand if_true = anywhere(node->inputs[INPUT_IF_TRUE]);
    struct operand if_false = anywhere(node->inputs[INPUT_IF_FALSE]);
    unsigned target = result_register(node);
    if (!if_true.is_memory && if_true.base == target)
        if_true = if_false, condition ^= 1;
    else
        asm_load(node->bytes, target, if_false);
    if (!node_is_vector(node)) {
        asm_op(8, OP_MOVE_IF | condition, target, if_true);
        return;
    }
    uint8_t *skip = asm_skip(condition ^ 1);
    asm_load(node->bytes, target, if_true);
    asm_land(skip);
}

/* Both values are in the same kind of register. */
struct node *conditions_choose(struct node *truth, struct node *if_true, struct node *if_false)
{
    struct node *node = conditions_add(write_choice, truth);
    node_set_input(node, INPUT_IF_TRUE, if_true);
    node_set_input(node, INPUT_IF_FALSE, if_false);
    node->bytes = VG_MIN(if_true->bytes, if_false->bytes);
    node->clean_bits = VG_MAX(if_true->clean_bits, if_false->clean_bits);
    return node;
}
