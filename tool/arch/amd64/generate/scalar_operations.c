#include "tool/arch/amd64/generate/scalar_operations.h"

#include "tool/arch/amd64/generate/conditions.h"
#include "tool/arch/amd64/generate/integers.h"
#include "tool/arch/amd64/generate/registers.h"

/* The IR numbers these operations in fours, for 1, 2, 4 and 8 bytes. */
#define SIZES(name) Iop_##name##8 ... Iop_##name##64
#define SIZE(operation) (1U << ((operation)-Iop_Add8) % 4)
_Static_assert((Iop_CmpNE8 - Iop_Add8) % 4 == 0 && (Iop_ExpCmpNE8 - Iop_Add8) % 4 == 0, "in fours");

enum { INPUT_DIVISOR = INPUT_REST };

/* Two values that the IR treats as one. Nobody writes it, unless its halves are four bytes each. */
static struct node *pair(struct node *high, struct node *low, unsigned half_size)
{
    struct node *node = half_size == 4 ? integers_join(high, low) : node_constant(0);
    node->halves = LibVEX_Alloc(2 * sizeof *node->halves);
    node->halves[0] = low;
    node->halves[1] = high;
    return node;
}

static struct node *half_of(struct node *whole, bool high)
{
    if (whole->halves) return whole->halves[high];
    return high ? integers_shift(OP_SHR, 8, whole, 32) : whole;
}

/* Leaves the low half or the quotient in RAX, and the high half or the remainder in RCX. */
static void write_wide(struct node *node)
{
    copy_to(RAX, node->inputs[INPUT_LEFT]);
    copy_to(RCX, node->inputs[INPUT_DIVISOR]);
    registers_vacate(RDX);
    if (node->inputs[INPUT_RIGHT]) copy_to(RDX, node->inputs[INPUT_RIGHT]);
    asm_op(node->size, node->opcode, 0, direct(RCX));
    asm_load(8, RCX, direct(RDX));
}

static struct node *wide(unsigned opcode, unsigned size, struct node *high, struct node *low,
                         struct node *other)
{
    struct node *node = node_add(write_wide, size, low, high);
    node_set_input(high ? node_may_fault(node) : node_effect(node, 0), INPUT_DIVISOR, other);
    node->opcode = opcode;
    low = integers_from(RAX);
    high = integers_from(RCX);
    low->clean_bits = high->clean_bits = (uint16_t)(size * 8);
    return pair(high, low, size);
}

static struct node *divide(unsigned opcode, unsigned size, struct node *left, struct node *right)
{
    return wide(opcode, size, half_of(left, true), half_of(left, false), right);
}

static struct node *multiply(unsigned size, bool is_signed, struct node *left, struct node *right)
{
    left = integers_extend(left, size, is_signed);
    return integers_binary(OP_MULTIPLY, 8, left, integers_extend(right, size, is_signed));
}

static struct node *shift(unsigned opcode, unsigned size, struct node *value, struct node *bits)
{
    bool fixed = !bits->write && bits->constant < size * 8;
    if (opcode != OP_SHL && !(fixed && size == 4)) {
        value = integers_extend(value, size, opcode == OP_SAR);
        size = 8;
    }
    return fixed ? integers_shift(opcode, size, value, bits->constant)
                 : integers_shift_by(opcode, value, bits);
}

static void write_bit_count(struct node *node)
{
    struct operand value = anywhere(node->inputs[0]);
    unsigned target = result_register(node);
    asm_byte(0xf3);
    asm_op(8, node->opcode, target, value);
}

static struct node *bit_count(unsigned opcode, struct node *value)
{
    if (!host_has.bmi2) return NULL; /* every host with that has these */
    struct node *node = node_add(write_bit_count, 8, value, NULL);
    node->opcode = opcode;
    node->clean_bits = 7;
    return node;
}

static struct node *sign_of(struct node *truth)
{
    return integers_binary(OP_SUB, 8, node_constant(0), truth);
}

/* Operations on truth values cannot be borrowed, since the guest state cannot hold one. So they are
 * here even where the amd64 decoder has no use for them. */
/* clang-format off */
static struct node *unary(IROp operation, struct node *value)
{
    switch (operation) {
    case Iop_64to16: case Iop_64to8: case Iop_32to16: case Iop_32to8: case Iop_16to8:
    case Iop_1Uto8: case Iop_1Uto32: case Iop_1Uto64: return value;
    case Iop_64to32: case Iop_128to64: return half_of(value, false);
    case Iop_64HIto32: case Iop_128HIto64: return half_of(value, true);
    case Iop_32HIto16: return integers_shift(OP_SHR, 4, value, 16);
    case Iop_16HIto8: return integers_shift(OP_SHR, 4, value, 8);
    case Iop_8Uto16: case Iop_8Uto32: case Iop_8Uto64: return integers_extend(value, 1, false);
    case Iop_8Sto16: case Iop_8Sto32: case Iop_8Sto64: return integers_extend(value, 1, true);
    case Iop_16Uto32: case Iop_16Uto64: return integers_extend(value, 2, false);
    case Iop_16Sto32: case Iop_16Sto64: return integers_extend(value, 2, true);
    case Iop_32Uto64: return integers_extend(value, 4, false);
    case Iop_32Sto64: return integers_extend(value, 4, true);
    case Iop_1Sto8: case Iop_1Sto16: case Iop_1Sto32: case Iop_1Sto64: return sign_of(value);
    case Iop_32to1: case Iop_64to1: return conditions_lowest_bit(value);
    case Iop_Not1: return conditions_not(value);
    case SIZES(Not): return integers_binary(OP_XOR, SIZE(operation), value, node_constant(UINT64_MAX));
    case Iop_CmpNEZ8: return conditions_compare(IF_NOT_ZERO, 1, value, node_constant(0));
    case Iop_CmpNEZ16: return conditions_compare(IF_NOT_ZERO, 2, value, node_constant(0));
    case Iop_CmpNEZ32: return conditions_compare(IF_NOT_ZERO, 4, value, node_constant(0));
    case Iop_CmpNEZ64: return conditions_compare(IF_NOT_ZERO, 8, value, node_constant(0));
#if !VALGRIND_AT_LEAST(3, 26)
    case Iop_Clz64: return bit_count(0x0fbd, value);
    case Iop_Ctz64: return bit_count(0x0fbc, value);
#endif
    case Iop_ClzNat64: return bit_count(0x0fbd, value);
    case Iop_CtzNat64: return bit_count(0x0fbc, value);
    default: return NULL;
    }
}

struct node *scalar_operation(IROp operation, struct node *left, struct node *right)
{
    if (!right) return unary(operation, left);
    unsigned size = SIZE(operation);
    switch (operation) {
    case SIZES(Add): return integers_add(size, left, right);
    case SIZES(Sub): return integers_binary(OP_SUB, size, left, right);
    case SIZES(Mul): return integers_binary(OP_MULTIPLY, size, left, right);
    case SIZES(And): return integers_binary(OP_AND, size, left, right);
    case SIZES(Or): return integers_binary(OP_OR, size, left, right);
    case SIZES(Xor): return integers_binary(OP_XOR, size, left, right);
    case Iop_And1: return integers_binary(OP_AND, 4, left, right);
    case Iop_Or1: return integers_binary(OP_OR, 4, left, right);
    case SIZES(Shl): return shift(OP_SHL, size, left, right);
    case SIZES(Shr): return shift(OP_SHR, size, left, right);
    case SIZES(Sar): return shift(OP_SAR, size, left, right);
    case SIZES(CmpEQ): case SIZES(CasCmpEQ): return conditions_compare(IF_ZERO, size, left, right);
    case SIZES(CmpNE): case SIZES(CasCmpNE): case SIZES(ExpCmpNE):
        return conditions_compare(IF_NOT_ZERO, size, left, right);
    case Iop_CmpLT32S: return conditions_compare(IF_LESS, 4, left, right);
    case Iop_CmpLT64S: return conditions_compare(IF_LESS, 8, left, right);
    case Iop_CmpLE32S: return conditions_compare(IF_NOT_GREATER, 4, left, right);
    case Iop_CmpLE64S: return conditions_compare(IF_NOT_GREATER, 8, left, right);
    case Iop_CmpLT32U: return conditions_compare(IF_BELOW, 4, left, right);
    case Iop_CmpLT64U: return conditions_compare(IF_BELOW, 8, left, right);
    case Iop_CmpLE32U: return conditions_compare(IF_NOT_ABOVE, 4, left, right);
    case Iop_CmpLE64U: return conditions_compare(IF_NOT_ABOVE, 8, left, right);
    case Iop_MullU8: case Iop_MullS8: return multiply(1, operation == Iop_MullS8, left, right);
    case Iop_MullU16: case Iop_MullS16: return multiply(2, operation == Iop_MullS16, left, right);
    case Iop_MullU32: case Iop_MullS32: return multiply(4, operation == Iop_MullS32, left, right);
    case Iop_MullU64: return wide(OP_WIDE_MULTIPLY, 8, NULL, left, right);
    case Iop_MullS64: return wide(OP_WIDE_MULTIPLY_SIGNED, 8, NULL, left, right);
    case Iop_DivModU64to32: return divide(OP_DIVIDE, 4, left, right);
    case Iop_DivModS64to32: return divide(OP_DIVIDE_SIGNED, 4, left, right);
    case Iop_DivModU128to64: return divide(OP_DIVIDE, 8, left, right);
    case Iop_DivModS128to64: return divide(OP_DIVIDE_SIGNED, 8, left, right);
    case Iop_8HLto16: return integers_insert(right, left, 1, 1);
    case Iop_16HLto32: return integers_insert(right, left, 2, 2);
    case Iop_32HLto64: return pair(left, right, 4);
    case Iop_64HLto128: return pair(left, right, 8);
    default: return NULL;
    }
}
/* clang-format on */
