#include "tool/arch/amd64/generate/integers.h"

#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"

#define MAX_SCALE 3
#define LONGEST_ACCESS 4096 /* its last byte gets an address of the same form */

struct sum {
    struct node *base, *index;
    unsigned scale;
    int64_t offset;
};

static node_writer write_sum, write_binary, write_shift, write_extension;

/* Operations on fewer than four bytes are done on four, which clears the other four. */
static struct node *operation(node_writer *write, unsigned opcode, unsigned size, struct node *left,
                              struct node *right)
{
    struct node *node = node_add(write, VG_MAX(size, 4), left, right);
    node->opcode = opcode;
    node->clean_bits = node->size * 8;
    return node;
}

static bool is_absorbable(const struct node *node, node_writer *write, unsigned size)
{
    return node->write == write && !node->is_kept && node->size >= size;
}

static void write_binary(struct node *node)
{
    struct node *left = node->inputs[INPUT_LEFT];
    struct node *right = node->inputs[INPUT_RIGHT];
    bool immediate = node_is_immediate(right, node->size);
    struct operand second = immediate ? direct(NO_REGISTER) : anywhere(right);
    struct operand first = anywhere(left);
    unsigned target = result_register(node);
    if (immediate && node->opcode == OP_MULTIPLY) {
        asm_multiply(node->size, target, first, (int32_t)right->constant);
        return;
    }
    if (!second.is_memory && second.base == target) {
        second = first;
        first = direct(target);
        if (node->opcode == OP_SUB) {
            asm_load(8, RAX, first);
            first = second;
            second = direct(RAX);
        }
    }
    asm_load(8, target, first);
    if (immediate)
        asm_immediate(node->size, node->opcode, direct(target), (int32_t)right->constant);
    else
        asm_op(node->size, node->opcode, target, second);
}

static void write_sum(struct node *node)
{
    const struct node *index = node->inputs[INPUT_RIGHT];
    if (node->inputs[INPUT_LEFT] && index && !node->scale && !node->constant &&
        !(index->registers && node->inputs[INPUT_LEFT]->registers)) {
        write_binary(node);
        return;
    }
    struct operand address = address_in(node);
    asm_op(node->size, OP_LEA, result_register(node), address);
}

static struct sum as_sum(struct node *node, unsigned size)
{
    if (node_is_immediate(node, size)) return (struct sum){.offset = (int32_t)node->constant};
    if (is_absorbable(node, write_sum, size))
        return (struct sum){node->inputs[0], node->inputs[1], node->scale, node->constant};
    if (is_absorbable(node, write_shift, size) && node->opcode == OP_SHL &&
        node->constant <= MAX_SCALE)
        return (struct sum){.index = node->inputs[0], .scale = (unsigned)node->constant};
    return (struct sum){.base = node};
}

/* Returns false if one instruction cannot hold both. */
static bool add_sums(struct sum *total, struct sum left, struct sum right)
{
    if (left.index && right.index) return false;
    *total = left.index ? left : right;
    struct node *other = left.index ? right.base : left.base;
    if (other && total->base && total->index) return false;
    if (other) *(total->base ? &total->index : &total->base) = other;
    total->offset = left.offset + right.offset;
    return fits_int32(total->offset) && fits_int32(total->offset + LONGEST_ACCESS);
}

static struct node *with_sum(node_writer *write, unsigned size, struct node *left,
                             struct node *right)
{
    struct sum sum;
    struct sum whole_left = {.base = left};
    struct sum whole_right = {.base = right};
    if (!add_sums(&sum, as_sum(left, size), as_sum(right, size)) &&
        !add_sums(&sum, whole_left, as_sum(right, size)))
        add_sums(&sum, whole_left, whole_right);
    struct node *node = node_add(write, size, sum.base, sum.index);
    node->scale = (uint8_t)sum.scale;
    node->constant = sum.offset;
    return node;
}

struct node *integers_at(node_writer *write, unsigned size, struct node *address, int32_t offset)
{
    struct node *node = with_sum(write, 8, as_integer(address), node_constant((uint64_t)offset));
    node->size = (uint8_t)size;
    return node;
}

struct node *integers_add(unsigned size, struct node *left, struct node *right)
{
    struct node *node = with_sum(write_sum, VG_MAX(size, 4), integers_low_bytes(left, size),
                                 integers_low_bytes(right, size));
    node->opcode = OP_ADD;
    node->clean_bits = node->size * 8;
    return node;
}

struct node *integers_binary(unsigned opcode, unsigned size, struct node *left, struct node *right)
{
    if (!left->write && right->write && opcode != OP_SUB)
        return integers_binary(opcode, size, right, left);
    uint64_t constant = (uint64_t)right->constant;
    if (!right->write && opcode == OP_SUB)
        return integers_add(size, left, node_constant(-constant));
    if (!right->write && opcode == OP_AND) {
        if (left->clean_bits <= __builtin_ctzl(~constant | (uint64_t)1 << 63)) return left;
        if (constant == UINT8_MAX || constant == UINT16_MAX || constant == UINT32_MAX)
            return integers_extend(left, right->clean_bits / 8U, false);
        if (constant <= UINT32_MAX) size = VG_MIN(size, 4);
    }
    left = integers_low_bytes(left, size);
    right = integers_low_bytes(right, size);
    struct node *node = operation(write_binary, opcode, size, left, right);
    uint16_t clean = opcode == OP_AND ? VG_MIN(left->clean_bits, right->clean_bits)
                                      : VG_MAX(left->clean_bits, right->clean_bits);
    if (opcode == OP_AND || opcode == OP_OR || opcode == OP_XOR)
        node->clean_bits = VG_MIN(node->clean_bits, clean);
    return node;
}

static void write_shift(struct node *node)
{
    struct operand value = anywhere(node->inputs[0]);
    unsigned target = result_register(node);
    asm_load(8, target, value);
    asm_immediate(node->size, node->opcode, direct(target), (int32_t)node->constant);
}

struct node *integers_shift(unsigned opcode, unsigned size, struct node *value, int64_t bits)
{
    if (bits == 0) return value;
    struct node *node = operation(write_shift, opcode, size, value, NULL);
    int64_t clean = VG_MIN(value->clean_bits, node->clean_bits);
    node->constant = bits;
    if (opcode == OP_SHL) node->clean_bits = (uint16_t)VG_MIN(node->clean_bits, clean + bits);
    if (opcode == OP_SHR) node->clean_bits = (uint16_t)(clean > bits ? clean - bits : 0);
    return node;
}

static void write_shift_by(struct node *node)
{
    unsigned bits = in_register(node->inputs[INPUT_RIGHT]);
    struct operand value = anywhere(node->inputs[INPUT_LEFT]);
    unsigned target = result_register(node);
    if (host_has.bmi2) {
        unsigned group = node->opcode == OP_SHL   ? V_66_0F38
                         : node->opcode == OP_SHR ? V_F2_0F38
                                                  : V_F3_0F38;
        asm_vex(0, VEX(group, 0xf7) | VEX_WIDE, target, bits, value);
    } else {
        asm_load(8, RCX, direct(bits));
        asm_load(8, target, value);
        asm_op(8, WITH_FIELD(0xd3, node->opcode >> 16), 0, direct(target)); /* by CL */
    }
}

struct node *integers_shift_by(unsigned opcode, struct node *value, struct node *bits)
{
    struct node *node = operation(write_shift_by, opcode, 8, value, integers_low_bytes(bits, 1));
    if (opcode == OP_SHR) node->clean_bits = value->clean_bits;
    return node;
}

static void write_extension(struct node *node)
{
    struct operand value = anywhere(node->inputs[0]);
    asm_extend(node->size, node->opcode, result_register(node), value);
}

struct node *integers_low_bytes(struct node *value, unsigned size)
{
    return is_absorbable(value, write_extension, size) ? value->inputs[0] : value;
}

/* The same operation on four bytes, or NULL. */
static struct node *narrowed(const struct node *wide)
{
    bool shifts = wide->write == write_shift && wide->opcode == OP_SHL && wide->constant < 32;
    if (wide->is_kept || (!shifts && wide->write != write_sum && wide->write != write_binary))
        return NULL;
    struct node *inputs[2];
    for (unsigned index = 0; index < 2; index++)
        inputs[index] = wide->inputs[index] ? integers_low_bytes(wide->inputs[index], 4) : NULL;
    struct node *node = operation(wide->write, wide->opcode, 4, inputs[0], inputs[1]);
    node->scale = wide->scale;
    node->constant = wide->constant;
    return node;
}

struct node *integers_extend(struct node *value, unsigned size, bool is_signed)
{
    if (size == 8 || value->clean_bits <= size * 8 - is_signed) return value;
    if (!value->write) {
        unsigned spare = 64 - size * 8;
        uint64_t raised = (uint64_t)value->constant << spare;
        return node_constant(is_signed ? (uint64_t)((int64_t)raised >> spare) : raised >> spare);
    }
    struct node *node = size == 4 && !is_signed ? narrowed(value) : NULL;
    if (node) return node;
    node = node_add(write_extension, size, integers_low_bytes(value, size), NULL);
    node->opcode = is_signed;
    node->clean_bits = (uint16_t)(is_signed ? 64 : size * 8);
    return node;
}

static void write_insertion(struct node *node)
{
    copy_to(RAX, node->inputs[INPUT_RIGHT]);
    struct operand word = anywhere(node->inputs[INPUT_LEFT]);
    unsigned target = result_register(node);
    asm_load(8, target, word);
    asm_op(node->size, OP_LOAD, target, direct(RAX));
}

struct node *integers_insert(struct node *word, struct node *value, unsigned size, int32_t offset)
{
    if (offset == 0 && word->clean_bits <= size * 8) return integers_extend(value, size, false);
    if (offset == 0 && size < 4) return node_add(write_insertion, size, word, value);
    uint64_t mask = (((uint64_t)1 << size * 8) - 1) << offset * 8;
    value = integers_shift(OP_SHL, 8, integers_extend(value, size, false), offset * 8);
    return integers_binary(OP_OR, 8, integers_binary(OP_AND, 8, word, node_constant(~mask)), value);
}

struct node *integers_join(struct node *high, struct node *low)
{
    high = integers_shift(OP_SHL, 8, high, 32);
    return integers_binary(OP_OR, 8, high, integers_extend(low, 4, false));
}

static void write_from(struct node *node)
{
    asm_load(8, result_register(node), direct(node->opcode));
}

struct node *integers_from(unsigned scratch)
{
    return operation(write_from, scratch, 8, NULL, NULL);
}

struct node *integers_unshifted(const struct node *node, unsigned opcode, int64_t bits)
{
    return is_absorbable(node, write_shift, 8) && node->opcode == opcode && node->constant == bits
               ? node->inputs[0]
               : NULL;
}

struct node *integers_unextended(const struct node *node, unsigned *size)
{
    if (!is_absorbable(node, write_extension, 1) || node->opcode) return NULL;
    *size = node->size;
    return node->inputs[0];
}

bool integers_is_and(const struct node *node)
{
    return is_absorbable(node, write_binary, 4) && node->opcode == OP_AND;
}
