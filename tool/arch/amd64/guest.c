#include "tool/arch/arch.h"

#include <libvex_guest_amd64.h>

#include "tool/base/guest_memory.h"

#define REGISTER(name) offsetof(VexGuestAMD64State, guest_##name)

const struct state_range arch_integer_registers = {REGISTER(RAX), REGISTER(CC_OP) - REGISTER(RAX)};

static UWord read_register(size_t offset)
{
    UWord value;
    VG_(get_shadow_regs_area)
    (VG_(get_running_tid)(), (UChar *)&value, 0, (PtrdiffT)offset, sizeof value);
    return value;
}

UWord arch_argument(unsigned index)
{
    static const size_t offsets[] = {REGISTER(RDI), REGISTER(RSI), REGISTER(RDX),
                                     REGISTER(RCX), REGISTER(R8),  REGISTER(R9)};
    tl_assert(index < COUNT_OF(offsets));
    return read_register(offsets[index]);
}

UWord arch_result(void)
{
    return read_register(REGISTER(RAX));
}

Addr arch_return_address(void)
{
    const Addr *pushed = guest_bytes(read_register(REGISTER(RSP)), sizeof *pushed);
    return pushed ? *pushed : 0;
}

/* [endbr64] [bnd] jmp *slot(%rip) */
bool arch_read_plain_stub(Addr address, struct plain_stub *stub)
{
    const uint8_t *start = guest_bytes(address, 11);
    if (!start) return false;
    const uint8_t *jump = VG_(memcmp)(start, "\xf3\x0f\x1e\xfa", 4) == 0 ? start + 4 : start;
    const uint8_t *opcode = jump + (*jump == 0xf2);
    if (opcode[0] != 0xff || opcode[1] != 0x25) return false;
    int32_t distance;
    VG_(memcpy)(&distance, opcode + 2, sizeof distance);
    uint8_t jump_length = (uint8_t)(opcode + 6 - jump);
    *stub = (struct plain_stub){(Addr)(opcode + 6 + distance), {jump_length, 0}};
    if (jump != start) *stub = (struct plain_stub){stub->slot, {4, jump_length}};
    return true;
}

bool arch_is_spin_hint(Addr address, size_t length)
{
    const uint8_t *code = (const uint8_t *)address;
    return length == 2 && code[0] == 0xf3 && code[1] == 0x90; /* pause */
}

const char *arch_advice_for_undecodable(Addr address)
{
    const uint8_t *code = guest_bytes(address, 3);
    if (!code) return NULL;
    uint8_t vex_opcode = code[0] == 0xc5 ? code[2] : 0;
    bool uses_mask_register =
        (vex_opcode >= 0x41 && vex_opcode <= 0x4b) || (vex_opcode >= 0x90 && vex_opcode <= 0x99);
    if (code[0] != 0x62 && !uses_mask_register) return NULL;
    return "Valgrind cannot run AVX-512. Build with -march=x86-64-v3 in place of -march=native";
}
