#include "tool/arch/amd64/generate/flags.h"

#include "tool/arch/amd64/run/assembler.h"
#include "tool/code/elf.h"
#include "tool/feature.h"

#define MOST_INSTRUCTIONS 16
#define LONGEST_READ 16

static size_t operand_size(const uint8_t *modrm)
{
    unsigned mode = *modrm >> 6;
    bool has_index = mode != 3 && (*modrm & 7) == RSP;
    unsigned base = modrm[has_index] & 7;
    size_t displacement = mode == 1 ? 1 : mode == 2 || (mode == 0 && base == RBP) ? 4 : 0;
    return 1 + has_index + displacement;
}

/* add, or, and, sub, xor and cmp; adc and sbb read the carry. */
static bool sets_all_flags(unsigned operation)
{
    return operation != 2 && operation != 3;
}

static bool overwrites(const uint8_t *opcode)
{
    unsigned field = opcode[1] >> 3 & 7;
    if (*opcode < 0x40) return (*opcode & 7) < 6 && sets_all_flags(*opcode >> 3);
    if (*opcode == 0x80 || *opcode == 0x81 || *opcode == 0x83) return sets_all_flags(field);
    if (*opcode == 0x69 || *opcode == 0x6b) return true;                         /* imul */
    if (*opcode == 0x0f) return opcode[1] == 0xaf || (opcode[1] & 0xfe) == 0x2e; /* imul, comis */
    if (*opcode == 0xc1 || *opcode == 0xd1) /* shl, shr and sar, by a count that is not 0 */
        return field >= 4 && (*opcode == 0xd1 || opcode[1 + operand_size(opcode + 1)] & 31);
    if (*opcode == 0xf6 || *opcode == 0xf7) return field == 0 || field == 3;         /* test, neg */
    return *opcode == 0x84 || *opcode == 0x85 || *opcode == 0xa8 || *opcode == 0xa9; /* test */
}

/* nop, endbr, movzx, movsx, and the common moves and arithmetic of vectors. */
static bool is_two_byte_move(uint8_t opcode)
{
    return (opcode & 0xfe) == 0x1e || (opcode & 0xf0) == 0x50 || (opcode & 0xf6) == 0xb6 ||
           (opcode & 0xfe) == 0x10 || (opcode & 0xfe) == 0x28 || (opcode & 0xee) == 0x6e ||
           opcode == 0xd6 || opcode == 0xef;
}

/* The next instruction to run after one that leaves the flags alone, or NULL for any other. */
static const uint8_t *skip(const uint8_t *opcode, size_t immediate_size, bool wide)
{
    const uint8_t *next = opcode + 1;
    if (*opcode == 0x0f) return is_two_byte_move(*next) ? next + 1 + operand_size(next + 1) : NULL;
    if ((*opcode & 0xf0) == 0x50 || *opcode == 0x90 || *opcode == 0x98 || *opcode == 0x99)
        return next; /* push, pop, nop, cdqe, cqo */
    if ((*opcode & 0xfc) == 0x88 || *opcode == 0x8d || *opcode == 0x63) /* mov, lea, movsxd */
        return next + operand_size(next);
    if ((*opcode & 0xfe) == 0xc6 && (*next & 0x38) == 0)
        return next + operand_size(next) + (*opcode & 1 ? immediate_size : 1);
    if ((*opcode & 0xf8) == 0xb8) return next + (wide ? 8 : immediate_size);
    if (*opcode == 0xeb) return next + 1 + (int8_t)*next;
    if ((*opcode & 0xfe) != 0xe8 || immediate_size != 4) return NULL; /* call, jmp */
    int32_t distance;
    __builtin_memcpy(&distance, next, sizeof distance);
    return next + sizeof distance + distance;
}

/* Compilers at run time map a file twice, and write through the other mapping. */
static bool is_compiled_ahead(Addr address)
{
    return VG_(find_DebugInfo)(VG_(current_DiEpoch)(), address) != NULL;
}

static bool is_fixed(const NSegment *segment)
{
    return segment->kind == SkFileC && !segment->hasW && segment->hasR;
}

bool flags_dead_at(Addr address, Addr block)
{
    const NSegment *segment = VG_(am_find_nsegment)(block);
    if (!segment || !is_fixed(segment)) return false;
    struct span fixed = {segment->start, segment->end + 1};
    const uint8_t *code = (const uint8_t *)address;
    for (unsigned count = 0; code && count < MOST_INSTRUCTIONS; count++) {
        if (!span_holds(fixed, (Addr)code) || !span_holds(fixed, (Addr)code + LONGEST_READ))
            return false;
        bool is_short = *code == 0x66;
        if (is_short || *code == 0xf2 || *code == 0xf3 || *code == 0x64) code++;
        bool wide = (*code & 0xf8) == 0x48;
        if ((*code & 0xf0) == 0x40) code++;
        if (overwrites(code)) return is_compiled_ahead(block);
        code = skip(code, is_short && !wide ? 2 : 4, wide);
    }
    return false;
}

/* A program that patches its own code has only the patched bytes translated again, but the blocks
 * before them have relied on those too. */
static void notice_patching(UInt number, const UWord *arguments)
{
    if (number != __NR_mprotect || !(arguments[2] & VKI_PROT_WRITE)) return;
    for (Addr address = arguments[0]; address - arguments[0] < arguments[1];) {
        const NSegment *segment = VG_(am_find_nsegment)(address);
        if (!segment) return;
        if (segment->hasT && is_fixed(segment)) discard_all_translations();
        address = segment->end + 1;
    }
}

FEATURE(patched_code) = {.before_syscall = notice_patching};
