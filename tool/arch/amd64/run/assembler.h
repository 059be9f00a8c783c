/* Encodes amd64 instructions, straight into the place where they will run. */
#ifndef TOOL_ARCH_AMD64_RUN_ASSEMBLER_H
#define TOOL_ARCH_AMD64_RUN_ASSEMBLER_H

#include "tool/base/sdk.h"

/* clang-format off */
enum host_register {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15,
    XMM0, XMM1, XMM2, XMM3, REGISTER_COUNT = XMM0 + 16, NO_REGISTER = REGISTER_COUNT
};

/* The lowest bit turns one into its opposite. */
enum condition {
    IF_BELOW = 2, IF_NOT_BELOW, IF_ZERO, IF_NOT_ZERO, IF_NOT_ABOVE, IF_ABOVE, IF_SIGN, IF_NOT_SIGN,
    IF_LESS = 12, IF_NOT_LESS, IF_NOT_GREATER, IF_GREATER, ALWAYS
};

/* Opcodes with a ModRM byte. In some, three bits from 16 up hold what takes a register's place. */
#define WITH_FIELD(opcode, field) ((opcode) | (field) << 16)
#define BYTE_OPERAND (1 << 19)
enum opcode {
    OP_ADD = 0x03, OP_OR = 0x0b, OP_AND = 0x23, OP_SUB = 0x2b, OP_XOR = 0x33, OP_CMP = 0x3b,
    OP_ADD_WITH_CARRY = 0x13, OP_SUB_WITH_CARRY = 0x1b, OP_ADD_TO_MEMORY = 0x01,
    OP_SUB_FROM_MEMORY = 0x29, OP_TEST = 0x85, OP_TEST_BIT = WITH_FIELD(0x0fba, 4),
    OP_STORE = 0x89, OP_LOAD = 0x8b, OP_LEA = 0x8d, OP_MULTIPLY = 0x0faf, OP_MOVE_IF = 0x0f40,
    OP_SET_IF = 0x0f90, OP_COMPARE_EXCHANGE = 0x0fb1,
    OP_SHL = WITH_FIELD(0xc1, 4), OP_SHR = WITH_FIELD(0xc1, 5), OP_SAR = WITH_FIELD(0xc1, 7),
    OP_ROR = WITH_FIELD(0xc1, 1), OP_WIDE_MULTIPLY = WITH_FIELD(0xf7, 4),
    OP_WIDE_MULTIPLY_SIGNED = WITH_FIELD(0xf7, 5), OP_DIVIDE = WITH_FIELD(0xf7, 6),
    OP_DIVIDE_SIGNED = WITH_FIELD(0xf7, 7), OP_INC = WITH_FIELD(0xff, 0),
    OP_DEC = WITH_FIELD(0xff, 1), OP_CALL = WITH_FIELD(0xff, 2), OP_JUMP = WITH_FIELD(0xff, 4),
    OP_PREFETCH = WITH_FIELD(0x0f18, 1), OP_LOAD_MXCSR = WITH_FIELD(0x0fae, 2)
};
enum { OP_PUSH = 0x50, OP_POP = 0x58, OP_RETURN = 0xc3, OP_LAHF = 0x9f, PREFIX_LOCK = 0xf0 };

/* Opcodes with a VEX prefix, named by the prefix and the escape bytes that it stands for. */
enum {
    V_0F = 0x400, V_66_0F, V_F3_0F, V_F2_0F, V_66_0F38 = 0x801, V_F3_0F38, V_F2_0F38,
    V_66_0F3A = 0xc01, V_F2_0F3A = 0xc03
};
#define VEX(group, opcode) (((group) & 0xc00) | ((group) & 3) << 8 | (opcode))
#define VEX_WIDE (1 << 12)
enum {
    VEX_LOAD = VEX(V_0F, 0x10), VEX_STORE = VEX(V_0F, 0x11), VEX_MOVE_LOW_HALF = VEX(V_F3_0F, 0x7e),
    VEX_FROM_INTEGER = VEX(V_66_0F, 0x6e), VEX_TO_INTEGER = VEX(V_66_0F, 0x7e),
    VEX_INSERT_LANE = VEX(V_66_0F3A, 0x18), VEX_EXTRACT_LANE = VEX(V_66_0F3A, 0x19),
    VEX_AND = VEX(V_66_0F, 0xdb), VEX_OR = VEX(V_66_0F, 0xeb), VEX_XOR = VEX(V_66_0F, 0xef),
    VEX_GREATER = VEX(V_66_0F38, 0x37) /* of signed words */
};
/* clang-format on */

/* A register, or the memory at base + (index << scale) + offset. */
struct operand {
    int32_t offset;
    uint8_t base, index, scale;
    bool is_memory;
};

/* What the host has beyond x86-64-v2. Virtual machines often hide some. */
extern struct host_extensions {
    bool avx, avx2, bmi2, fma, aes, pclmul;
} host_has;

/* Where the next instruction goes. */
extern uint8_t *asm_next;

static inline struct operand direct(unsigned number)
{
    return (struct operand){.base = (uint8_t)number, .index = NO_REGISTER};
}

static inline struct operand at(unsigned base, int32_t offset)
{
    return (struct operand){offset, (uint8_t)base, NO_REGISTER, 0, true};
}

/* For the tool's static data, which is linked below 2 GiB. */
static inline struct operand at_static(const void *object)
{
    return at(NO_REGISTER, (int32_t)(intptr_t)object);
}

/* An element of a static array. */
static inline struct operand indexed(const void *array, unsigned index, unsigned element_bytes)
{
    return (struct operand){at_static(array).offset, NO_REGISTER, (uint8_t)index,
                            (uint8_t)__builtin_ctz(element_bytes), true};
}

static inline bool fits_int32(int64_t value)
{
    return value == (int32_t)value;
}

static inline void asm_byte(unsigned byte)
{
    *asm_next++ = (uint8_t)byte;
}

/* A size is an operand's in bytes. `field` is a register, or 0 if the opcode has its own. */
void asm_op(unsigned size, unsigned opcode, unsigned field, struct operand operand);
/* `source` is 0 if there is none. Without AVX it writes the older form, and may overwrite XMM2. */
void asm_vex(unsigned size, unsigned opcode, unsigned field, unsigned source,
             struct operand operand);

/* For add, adc, or, and, sub, xor, cmp, test, bt, store and the shifts. */
void asm_immediate(unsigned size, unsigned opcode, struct operand operand, int32_t value);
void asm_multiply(unsigned size, unsigned target, struct operand operand, int32_t factor);
void asm_rotate_right(unsigned size, unsigned target, unsigned source, unsigned bits);
/* Reads `size` bytes, and makes eight of them. */
void asm_extend(unsigned size, bool is_signed, unsigned target, struct operand operand);
void asm_stack(unsigned opcode, unsigned number);
void asm_zero_upper_lanes(void);

/* These leave the flags alone, and take a register of either kind. Loads fill it with zeros. */
void asm_load(unsigned size, unsigned target, struct operand operand);
void asm_store(unsigned size, struct operand operand, unsigned source);
void asm_constant(unsigned target, uint64_t value);

/* These return their end, by which they can be aimed later. */
uint8_t *asm_jump(enum condition condition, const void *target);
uint8_t *asm_call(const void *target);
void asm_aim(uint8_t *end, const void *target);

/* A jump over fewer than 128 bytes, to where it lands. */
uint8_t *asm_skip(enum condition condition);
void asm_land(uint8_t *end);

#endif
