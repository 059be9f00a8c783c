#include "tool/arch/amd64/generate/vector_operations.h"

#include "tool/arch/amd64/generate/borrowed.h"
#include "tool/arch/amd64/generate/integers.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"
#include "tool/arch/amd64/run/arena.h"

enum form {
    PLAIN = 0,
    YMM = 1,
    SWAPS = 2,      /* the instruction has the operands the other way round */
    MERGES = 4,     /* with one operand, it still takes the upper bits from another */
    ROUNDS = 8,     /* as its first operand says; Valgrind ignores that of the others */
    TRUNCATES = 16, /* the opcode before it rounds towards zero */
    WORD = 32,      /* its integer has eight bytes */
    SHIFTS = 64,
    IS_NEW = 128 /* it has no form without a VEX prefix */
};

struct instruction_form {
    uint32_t opcode;
    uint8_t form;
    int8_t immediate;
};

#define ONE(name, form, group, opcode, immediate)                                                  \
    [Iop_##name - Iop_INVALID] = {VEX(group, opcode), form, immediate},
static const struct instruction_form instructions[Iop_LAST - Iop_INVALID] = {
#include "tool/arch/amd64/generate/vector_operations.def"
};

enum { INPUT_MODE = INPUT_REST };

/* Setting the host's rounding is slow, and nearly all programs leave it alone. */
static void write_rounded(struct node *node)
{
    static const uint32_t controls[] = {0x1f80, 0x3f80, 0x5f80, 0x7f80};
    unsigned left = node->inputs[INPUT_LEFT] ? in_register(node->inputs[INPUT_LEFT]) : 0;
    unsigned right = in_register(node->inputs[INPUT_RIGHT]);
    copy_to(RAX, node->inputs[INPUT_MODE]);
    unsigned target = result_register(node);
    asm_immediate(4, OP_AND, direct(RAX), COUNT_OF(controls) - 1);
    asm_jump(IF_NOT_ZERO, arena_next(PART_RARE));
    vectors_write_instruction(node, target, left, right);
    arena_enter(PART_RARE);
    asm_op(4, OP_LOAD_MXCSR, 0, indexed(controls, RAX, sizeof *controls));
    vectors_write_instruction(node, target, left, right);
    asm_op(4, OP_LOAD_MXCSR, 0, at_static(controls));
    arena_rejoin();
}

static bool is_constant(const IRExpr *atom, UInt value)
{
    return atom->tag == Iex_Const && atom->Iex.Const.con->Ico.U32 == value;
}

/* The opcode for a count in a register follows from the one for an immediate. */
static struct node *shift_by(struct instruction_form found, IRExpr *const *operands)
{
    unsigned opcode = VEX(V_66_0F, 0xc0 + (found.opcode >> 16) * 8 + (found.opcode & 3));
    struct node *value = vectors_value(operands[0]);
    struct node *bits = as_vector(integers_extend(as_integer(node_of(operands[1])), 1, false));
    return vectors_instruction(opcode, found.form & YMM ? 32 : 16, value, bits, NO_IMMEDIATE);
}

static struct node *from_table(struct instruction_form found, IRExpr *const *operands,
                               unsigned count, IRType result)
{
    const IRExpr *mode = count > 1 && type_of(operands[0]) == Ity_I32 ? *operands++ : NULL;
    count -= mode != NULL;
    if (mode && found.form & TRUNCATES && is_constant(mode, Irrm_ZERO)) found.opcode--, mode = NULL;
    if (mode && is_constant(mode, Irrm_NEAREST)) mode = NULL;
    if (mode && !(found.form & ROUNDS)) return NULL;
    if (found.form & SHIFTS && operands[1]->tag != Iex_Const) return shift_by(found, operands);
    int immediate =
        found.form & SHIFTS ? operands[--count]->Iex.Const.con->Ico.U8 : found.immediate;

    struct node *left =
        count == 2 ? vectors_typed_value(operands[found.form & SWAPS ? 1 : 0]) : NULL;
    struct node *right = vectors_typed_value(operands[found.form & SWAPS ? 0 : count - 1]);
    if (!left && found.form & MERGES)
        left = node_is_vector(right) ? right : as_vector(node_constant(0));
    struct node *rounding = mode ? as_integer(node_of(mode)) : NULL;
    struct node *node = vectors_instruction(found.opcode | (found.form & WORD ? VEX_WIDE : 0),
                                            found.form & YMM ? 32 : 16, left, right, immediate);
    if (rounding) {
        node->write = write_rounded;
        node_set_input(node, INPUT_MODE, rounding);
    }
    if (!vectors_hold(result)) {
        node->bytes = 8;
        node->clean_bits = (uint16_t)(sizeofIRType(result) * 8);
    }
    return node;
}

/* The IR wants the three flags that the host sets, in their places. */
static void write_comparison(struct node *node)
{
    unsigned left = in_register(node->inputs[INPUT_LEFT]);
    asm_vex(16, VEX(V_66_0F, 0x2e), left, 0, direct(in_register(node->inputs[INPUT_RIGHT])));
    unsigned target = result_register(node);
    asm_byte(OP_LAHF);
    asm_rotate_right(4, target, RAX, 8);
    asm_immediate(4, OP_AND, direct(target), Ircr_UN);
}

/* Some versions of Valgrind compute a fused multiply-add in software, which gives other bits for
 * NaNs and negative zeros. Those are left to Valgrind. */
static void write_fused(struct node *node)
{
    static const double zero;
    unsigned scalar = node->size == 8 ? V_66_0F : V_0F;
    unsigned inputs[3];
    for (unsigned index = 0; index < 3; index++)
        inputs[index] = in_register(node->inputs[INPUT_REST + 1 + index]);
    asm_load(16, XMM0, direct(inputs[2]));
    asm_vex(16, VEX(V_66_0F38, 0xb9) | (node->size == 8 ? VEX_WIDE : 0), XMM0, inputs[0],
            direct(inputs[1]));
    asm_vex(16, VEX(scalar, 0x2e), XMM0, 0, at_static(&zero));
    arena_branch_off(IF_ZERO); /* or if it is a NaN */
    asm_vex(16, VEX_TO_INTEGER | VEX_WIDE, XMM0, 0, direct(RAX));
    asm_op(node->size, OP_TEST, RAX, direct(RAX));
    asm_jump(IF_ZERO, arena_next(PART_USUAL));
    borrowed_write_call(node);
    arena_rejoin();
    asm_load(16, result_register(node), direct(XMM0));
}

static struct node *change_sign(unsigned opcode, uint64_t mask, const IRExpr *operand)
{
    struct node *value = as_vector(vectors_value(operand));
    return vectors_instruction(opcode, 16, value, as_vector(node_constant(mask)), NO_IMMEDIATE);
}

static struct node *invert(unsigned bytes, const IRExpr *operand)
{
    struct node *value = vectors_value(operand);
    return vectors_instruction(VEX_XOR, bytes, value, vectors_ones(bytes), NO_IMMEDIATE);
}

struct node *vector_operation(IROp operation, IRExpr *const *operands, unsigned count,
                              IRType result)
{
    struct node *node;
    switch (operation) {
    case Iop_NotV128: return invert(16, operands[0]);
    case Iop_NotV256: return host_has.avx2 ? invert(32, operands[0]) : NULL;
    case Iop_NegF32: return change_sign(VEX_XOR, (uint64_t)1 << 31, operands[0]);
    case Iop_NegF64: return change_sign(VEX_XOR, (uint64_t)1 << 63, operands[0]);
    case Iop_AbsF64: return change_sign(VEX_AND, INT64_MAX, operands[0]);
    case Iop_SarN64x2: /* the host has none, but blends only want the sign spread */
        if (operands[1]->tag != Iex_Const || operands[1]->Iex.Const.con->Ico.U8 != 63) return NULL;
        node = vectors_value(operands[0]);
        return vectors_instruction(VEX_GREATER, 16, as_vector(node_constant(0)), node,
                                   NO_IMMEDIATE);
    case Iop_CmpF64:
        node = vectors_typed_value(operands[0]);
        node = node_add(write_comparison, 8, node, vectors_typed_value(operands[1]));
        node->clean_bits = 7;
        return node;
    case Iop_MAddF32:
    case Iop_MAddF64:
        node = borrowed_operation(operation, operands, count, result);
        if (host_has.fma) node->write = write_fused;
        node->size = operation == Iop_MAddF64 ? 8 : 4;
        return node;
    default: break;
    }
    struct instruction_form found = instructions[operation - Iop_INVALID];
    if (!found.opcode || (found.form & (YMM | IS_NEW) && !host_has.avx2)) return NULL;
    return from_table(found, operands, count, result);
}
