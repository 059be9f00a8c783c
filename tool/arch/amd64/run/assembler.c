#include "tool/arch/amd64/run/assembler.h"

struct host_extensions host_has;
uint8_t *asm_next;

static bool fits_int8(int64_t value)
{
    return value == (int8_t)value;
}

/* It always writes eight bytes, since what follows is still to be written. */
static inline uint8_t *put(uint8_t *next, uint64_t bytes, unsigned count)
{
    __builtin_memcpy(next, &bytes, sizeof bytes);
    return next + count;
}

/* The fourth bits of the register numbers, as a REX prefix holds them. */
static inline unsigned high_bits(unsigned field, struct operand operand)
{
    return (field & 8) >> 1 | (operand.index & 8U) >> 2 | (operand.base & 8U) >> 3;
}

static inline uint8_t *put_operand(uint8_t *next, unsigned opcode, unsigned field,
                                   struct operand operand)
{
    unsigned base = operand.base & 7;
    unsigned modrm = ((field | opcode >> 16) & 7) << 3;
    *next++ = (uint8_t)opcode;
    if (!operand.is_memory) return put(next, 0xc0 | modrm | base, 1);
    unsigned offset_bytes = operand.offset == 0 && base != RBP ? 0
                            : fits_int8(operand.offset)        ? 1
                                                               : 4;
    if (operand.base == NO_REGISTER)
        base = RBP, offset_bytes = 4;
    else
        modrm |= offset_bytes == 4 ? 0x80 : offset_bytes << 6;
    if (operand.index == NO_REGISTER && operand.base != NO_REGISTER && base != RSP) {
        *next++ = (uint8_t)(modrm | base);
    } else {
        unsigned index = operand.index == NO_REGISTER ? RSP : operand.index & 7;
        next = put(next, modrm | RSP | ((unsigned)operand.scale << 6 | index << 3 | base) << 8, 2);
    }
    return put(next, (uint32_t)operand.offset, offset_bytes);
}

void asm_op(unsigned size, unsigned opcode, unsigned field, struct operand operand)
{
    uint8_t *next = asm_next;
    unsigned rex = (size & 8) | high_bits(field, operand);
    if (size == 2) *next++ = 0x66;
    if (rex || size == 1 || (opcode & BYTE_OPERAND && !operand.is_memory))
        *next++ = (uint8_t)(0x40 | rex);
    if (opcode & 0xff00) *next++ = 0x0f;
    asm_next = put_operand(next, size == 1 ? opcode & ~1U : opcode, field, operand);
}

static void put_vex(unsigned size, unsigned opcode, unsigned field, unsigned source,
                    struct operand operand)
{
    unsigned inverted = (~high_bits(field, operand) & 7) << 5;
    unsigned map = opcode >> 10 & 3;
    unsigned last =
        (opcode & VEX_WIDE) >> 5 | (~source & 15) << 3 | (size & 32) >> 3 | (opcode >> 8 & 3);
    bool is_short = map == 1 && (inverted & 0x60) == 0x60 && !(opcode & VEX_WIDE);
    uint8_t *next = is_short ? put(asm_next, 0xc5 | ((inverted & 0x80) | last) << 8, 2)
                             : put(asm_next, 0xc4 | (inverted | map) << 8 | last << 16, 3);
    asm_next = put_operand(next, opcode, field, operand);
}

static void put_sse(unsigned opcode, unsigned field, struct operand operand)
{
    static const uint8_t prefixes[] = {0, 0x66, 0xf3, 0xf2};
    static const uint8_t escapes[] = {0, 0, 0x38, 0x3a};
    unsigned rex = (opcode & VEX_WIDE ? 8 : 0) | high_bits(field, operand);
    if (opcode >> 8 & 3) asm_byte(prefixes[opcode >> 8 & 3]);
    if (rex) asm_byte(0x40 | rex);
    asm_byte(0x0f);
    if (escapes[opcode >> 10 & 3]) asm_byte(escapes[opcode >> 10 & 3]);
    asm_next = put_operand(asm_next, opcode, field, operand);
}

/* In the older form, the target is also the first operand. */
void asm_vex(unsigned size, unsigned opcode, unsigned field, unsigned source,
             struct operand operand)
{
    if (host_has.avx || size == 32) {
        put_vex(size, opcode, field, source, operand);
        return;
    }
    if (opcode >> 16) { /* `source` is the target */
        put_sse(VEX_LOAD, source, operand);
        operand = direct(source);
    } else if (source && source != field) {
        if (!operand.is_memory && operand.base == field) {
            put_sse(VEX_LOAD, XMM2, operand);
            operand = direct(XMM2);
        }
        put_sse(VEX_LOAD, field, direct(source));
    }
    put_sse(opcode, field, operand);
}

void asm_rotate_right(unsigned size, unsigned target, unsigned source, unsigned bits)
{
    if (host_has.bmi2) {
        put_vex(0, VEX(V_F2_0F3A, 0xf0) | (size == 8 ? VEX_WIDE : 0), target, 0, direct(source));
        asm_byte(bits);
    } else {
        asm_load(size, target, direct(source));
        asm_immediate(size, OP_ROR, direct(target), (int32_t)bits);
    }
}

void asm_immediate(unsigned size, unsigned opcode, struct operand operand, int32_t value)
{
    unsigned value_bytes = size < 4 ? size : 4;
    if (opcode == OP_TEST || opcode == OP_STORE) {
        opcode = opcode == OP_TEST ? 0xf7 : 0xc7;
    } else if (opcode > OP_CMP) {
        value_bytes = 1;
    } else {
        if (size > 1 && fits_int8(value)) value_bytes = 1;
        opcode = WITH_FIELD(size > 1 && value_bytes == 1 ? 0x83 : 0x81, opcode >> 3);
    }
    asm_op(size, opcode, 0, operand);
    asm_next = put(asm_next, (uint32_t)value, value_bytes);
}

void asm_multiply(unsigned size, unsigned target, struct operand operand, int32_t factor)
{
    asm_op(size, 0x69, target, operand);
    asm_next = put(asm_next, (uint32_t)factor, 4);
}

void asm_extend(unsigned size, bool is_signed, unsigned target, struct operand operand)
{
    if (size >= 4)
        asm_op(is_signed ? 8 : size, is_signed && size == 4 ? 0x63 : OP_LOAD, target, operand);
    else
        asm_op(is_signed ? 8 : 4, (is_signed ? 0x0fbe : 0x0fb6) | (size == 1 ? BYTE_OPERAND : 1),
               target, operand);
}

void asm_stack(unsigned opcode, unsigned number)
{
    if (number >= R8) asm_byte(0x41);
    asm_byte(opcode | (number & 7));
}

void asm_zero_upper_lanes(void)
{
    if (host_has.avx) asm_next = put(asm_next, 0x77f8c5, 3);
}

void asm_load(unsigned size, unsigned target, struct operand operand)
{
    if (!operand.is_memory && operand.base == target) return;
    if (target < XMM0)
        asm_extend(size, false, target, operand);
    else
        asm_vex(size,
                size == 4   ? VEX_FROM_INTEGER
                : size == 8 ? VEX_MOVE_LOW_HALF
                            : VEX_LOAD,
                target, 0, operand);
}

void asm_store(unsigned size, struct operand operand, unsigned source)
{
    if (source < XMM0)
        asm_op(size, OP_STORE, source, operand);
    else
        asm_vex(size,
                size == 4   ? VEX_TO_INTEGER
                : size == 8 ? VEX(V_66_0F, 0xd6)
                            : VEX_STORE,
                source, 0, operand);
}

void asm_constant(unsigned target, uint64_t value)
{
    if (value >> 32 && fits_int32((int64_t)value)) {
        asm_immediate(8, OP_STORE, direct(target), (int32_t)value);
        return;
    }
    if (value >> 32 || target >= R8) asm_byte((value >> 32 ? 0x48 : 0x40) | target >> 3);
    asm_byte(0xb8 | (target & 7));
    asm_next = put(asm_next, value, value >> 32 ? 8 : 4);
}

void asm_aim(uint8_t *end, const void *target)
{
    int32_t distance = (int32_t)((intptr_t)target - (intptr_t)end);
    __builtin_memcpy(end - sizeof distance, &distance, sizeof distance);
}

static uint8_t *transfer(unsigned opcode, const void *target)
{
    *asm_next = (uint8_t)opcode;
    asm_next += 1 + sizeof(int32_t);
    asm_aim(asm_next, target);
    return asm_next;
}

uint8_t *asm_jump(enum condition condition, const void *target)
{
    if (condition != ALWAYS) asm_byte(0x0f);
    return transfer(condition == ALWAYS ? 0xe9 : 0x80 | condition, target);
}

uint8_t *asm_call(const void *target)
{
    return transfer(0xe8, target);
}

uint8_t *asm_skip(enum condition condition)
{
    return asm_next = put(asm_next, condition == ALWAYS ? 0xeb : 0x70 | condition, 2);
}

void asm_land(uint8_t *end)
{
    tl_assert(fits_int8(asm_next - end));
    end[-1] = (uint8_t)(asm_next - end);
}
