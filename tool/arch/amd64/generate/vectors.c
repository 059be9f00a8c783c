#include "tool/arch/amd64/generate/vectors.h"

#include "tool/arch/amd64/generate/memory.h"
#include "tool/arch/amd64/generate/registers.h"

#define UNPACK_LOW VEX(V_66_0F, 0x6c)
#define MERGE_LOW VEX(V_F2_0F, 0x10)
#define INSERT_QUARTER VEX(V_66_0F3A, 0x21)
#define CLEAR_UPPER_THREE 0x0e /* as its immediate */
#define SHIFT_BYTES_DOWN VEX(V_66_0F, WITH_FIELD(0x73, 3))

bool vectors_hold(IRType type)
{
    return type == Ity_F32 || type == Ity_F64 || type == Ity_V128 || type == Ity_V256;
}

struct node *vectors_give_type(struct node *node, IRType type)
{
    if (!vectors_hold(type)) return node;
    node->bytes = type == Ity_V256 ? 32 : 16;
    node->clean_bits = node->bytes * 8;
    return node;
}

static struct node *add_vector(node_writer *write, unsigned opcode, unsigned bytes,
                               struct node *left, struct node *right)
{
    struct node *node = node_add(write, bytes, left, right);
    node->opcode = opcode;
    node->constant = NO_IMMEDIATE;
    return vectors_give_type(node, bytes == 32 ? Ity_V256 : Ity_V128);
}

void vectors_write_instruction(struct node *node, unsigned target, unsigned left, unsigned right)
{
    bool has_own_field = node->opcode >> 16;
    asm_vex(node->size, node->opcode, has_own_field ? 0 : target, has_own_field ? target : left,
            direct(right));
    if (node->constant != NO_IMMEDIATE) asm_byte((unsigned)node->constant);
}

static void write_instruction(struct node *node)
{
    unsigned left = node->inputs[INPUT_LEFT] ? in_register(node->inputs[INPUT_LEFT]) : 0;
    unsigned right = in_register(node->inputs[INPUT_RIGHT]);
    vectors_write_instruction(node, result_register(node), left, right);
}

struct node *vectors_instruction(unsigned opcode, unsigned bytes, struct node *left,
                                 struct node *right, int immediate)
{
    struct node *node = add_vector(write_instruction, opcode, bytes, left, right);
    node->constant = immediate;
    return node;
}

/* For instructions whose result is their last operand. */
static void write_outward(struct node *node)
{
    unsigned source = in_register(node->inputs[0]);
    vectors_write_instruction(node, source, 0, result_register(node));
}

/* For those whose result does not depend on their operands. */
static void write_idiom(struct node *node)
{
    unsigned target = result_register(node);
    vectors_write_instruction(node, target, target, target);
}

static struct node *zeros(unsigned bytes)
{
    struct node *node = add_vector(write_idiom, VEX(V_0F, 0x57), bytes, NULL, NULL);
    node->clean_bits = 0;
    return node;
}

struct node *vectors_ones(unsigned bytes)
{
    return add_vector(write_idiom, VEX(V_66_0F, 0x76), bytes, NULL, NULL);
}

static struct node *with_clean_bits(struct node *node, const struct node *source, unsigned most)
{
    node->clean_bits = (uint16_t)VG_MIN(source->clean_bits, most);
    return node;
}

struct node *as_integer(struct node *value)
{
    if (!node_is_vector(value)) {
        value->is_used = true;
        return value;
    }
    if (memory_is_undecided(value)) {
        value->bytes = 8;
        return as_integer(value);
    }
    struct node *node = add_vector(write_outward, VEX_TO_INTEGER | VEX_WIDE, 16, value, NULL);
    node->bytes = 8;
    return with_clean_bits(node, value, 64);
}

static bool is_zero(const struct node *value)
{
    return value->write ? value->clean_bits == 0 : value->constant == 0;
}

struct node *as_vector(struct node *value)
{
    if (memory_is_undecided(value)) value->bytes = 16;
    value->is_used = true;
    if (node_is_vector(value)) return value;
    if (is_zero(value)) return zeros(16);
    return with_clean_bits(
        vectors_instruction(VEX_FROM_INTEGER | VEX_WIDE, 16, NULL, value, NO_IMMEDIATE), value, 64);
}

static bool is_made_by(const struct node *node, unsigned opcode)
{
    return node->write == write_instruction && node->opcode == opcode;
}

/* It looks through the instructions that put the lane together, which may then not be needed. */
struct node *vectors_part(struct node *lane, unsigned offset, unsigned size)
{
    if (size > 8 || !node_is_vector(lane)) return lane;
    if (offset * 8 >= lane->clean_bits) return node_constant(0);
    if (is_made_by(lane, UNPACK_LOW))
        return vectors_part(lane->inputs[offset / 8], offset % 8, size);
    if (is_made_by(lane, MERGE_LOW)) return vectors_part(lane->inputs[offset < 8], offset, size);
    if (is_made_by(lane, VEX_MOVE_LOW_HALF))
        return vectors_part(lane->inputs[INPUT_RIGHT], offset, size);
    if (is_made_by(lane, INSERT_QUARTER) && size == 4 && !(lane->constant & CLEAR_UPPER_THREE))
        return lane->constant >> 4 == offset / 4
                   ? vectors_part(lane->inputs[INPUT_RIGHT], 0, size)
                   : vectors_part(lane->inputs[INPUT_LEFT], offset, size);
    return offset ? vectors_instruction(SHIFT_BYTES_DOWN, 16, NULL, lane, (int)offset) : lane;
}

/* The lowest four or eight bytes, with zeros above. */
static struct node *alone(struct node *value, unsigned size)
{
    value = as_vector(value);
    if (value->clean_bits <= size * 8) return value;
    struct node *node =
        size == 8 ? vectors_instruction(VEX_MOVE_LOW_HALF, 16, NULL, value, NO_IMMEDIATE)
                  : vectors_instruction(INSERT_QUARTER, 16, value, value, CLEAR_UPPER_THREE);
    return with_clean_bits(node, value, size * 8);
}

static struct node *join_halves(struct node *high, struct node *low)
{
    if (is_zero(high)) return alone(low, 8);
    low = as_vector(low);
    return vectors_instruction(UNPACK_LOW, 16, low, as_vector(high), NO_IMMEDIATE);
}

struct node *vectors_with_part(struct node *lane, unsigned offset, unsigned size, struct node *part)
{
    if (size < 4) {
        unsigned opcode = size == 2 ? VEX(V_66_0F, 0xc4) : VEX(V_66_0F3A, 0x20);
        return vectors_instruction(opcode, 16, lane, as_integer(part), (int)(offset / size));
    }
    if (offset == 0 && lane->clean_bits <= size * 8) return alone(part, size);
    if (offset * 8 >= lane->clean_bits && is_zero(part)) return lane;
    if (size == 4)
        return vectors_instruction(INSERT_QUARTER, 16, lane, as_vector(part), (int)offset << 2);
    if (offset) return join_halves(part, vectors_part(lane, 0, 8));
    return vectors_instruction(MERGE_LOW, 16, lane, as_vector(part), NO_IMMEDIATE);
}

struct node *vectors_join_lanes(struct node *high, struct node *low)
{
    if (high->write == write_outward && high->inputs[0] == low) return low;
    return vectors_instruction(VEX_INSERT_LANE, 32, low, high, 1);
}

struct node *vectors_lane(struct node *value, bool high)
{
    if (is_made_by(value, VEX_INSERT_LANE)) return value->inputs[high];
    if (!high) return value;
    struct node *node = add_vector(write_outward, VEX_EXTRACT_LANE, 32, value, NULL);
    node->constant = 1;
    return vectors_give_type(node, Ity_V128);
}

/* A constant vector has a bit for each byte. */
static struct node *constant_half(unsigned bits)
{
    uint64_t bytes = 0;
    for (unsigned index = 0; index < 8; index++)
        if (bits >> index & 1) bytes |= (uint64_t)UINT8_MAX << index * 8;
    return node_constant(bytes);
}

static struct node *constant_lane(uint16_t bits)
{
    if (bits == UINT16_MAX) return vectors_ones(16);
    return join_halves(constant_half(bits >> 8), constant_half(bits));
}

struct node *vectors_value(const IRExpr *atom)
{
    const IRConst *constant = atom->tag == Iex_Const ? atom->Iex.Const.con : NULL;
    if (constant && constant->tag == Ico_V128) return constant_lane(constant->Ico.V128);
    if (!constant || constant->tag != Ico_V256) return node_of(atom);
    if (constant->Ico.V256 == 0) return zeros(32);
    struct node *low = constant_lane((uint16_t)constant->Ico.V256);
    return vectors_join_lanes(constant_lane((uint16_t)(constant->Ico.V256 >> 16)), low);
}

struct node *vectors_typed_value(const IRExpr *atom)
{
    return (vectors_hold(type_of(atom)) ? as_vector : as_integer)(vectors_value(atom));
}

/* clang-format off */
struct node *vectors_move(IROp operation, struct node *const *operands)
{
    struct node *first = operands[0];
    switch (operation) {
    case Iop_ReinterpF64asI64: case Iop_ReinterpI64asF64: case Iop_ReinterpI32asF32:
    case Iop_V128to64: return first;
    case Iop_V256toV128_0: case Iop_V256to64_0: return vectors_lane(first, false);
    case Iop_V256toV128_1: case Iop_V256to64_2: return vectors_lane(first, true);
    case Iop_V256to64_1: return vectors_part(vectors_lane(first, false), 8, 8);
    case Iop_V256to64_3: return vectors_part(vectors_lane(first, true), 8, 8);
    case Iop_V128HIto64: return vectors_part(first, 8, 8);
    case Iop_64to32: return node_is_vector(first) ? first : NULL;
    case Iop_64HIto32: return node_is_vector(first) ? vectors_part(first, 4, 4) : NULL;
    case Iop_32HLto64:
        if (!node_is_vector(first) || !node_is_vector(operands[1])) return NULL;
        return vectors_with_part(operands[1], 4, 4, first);
    case Iop_32UtoV128: return alone(first, 4);
    case Iop_64UtoV128: return alone(first, 8);
    case Iop_32Uto64:
        return node_is_vector(first) || (memory_is_undecided(first) && first->size == 4)
                   ? first->clean_bits <= 32 ? first : alone(first, 4)
                   : NULL;
    case Iop_SetV128lo32: return vectors_with_part(first, 0, 4, operands[1]);
    case Iop_SetV128lo64: return vectors_with_part(first, 0, 8, operands[1]);
    case Iop_64HLtoV128: return join_halves(first, operands[1]);
    case Iop_V128HLtoV256: return vectors_join_lanes(first, operands[1]);
    case Iop_64x4toV256:
        first = join_halves(first, operands[1]);
        return vectors_join_lanes(first, join_halves(operands[2], operands[3]));
    default: return NULL;
    }
}
/* clang-format on */
