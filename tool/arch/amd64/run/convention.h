/* What the host's registers and stack hold while generated code runs. */
#ifndef TOOL_ARCH_AMD64_RUN_CONVENTION_H
#define TOOL_ARCH_AMD64_RUN_CONVENTION_H

#include "tool/arch/amd64/run/assembler.h"

#include <libvex_guest_amd64.h>

#define STATE_OFFSET(name) ((int32_t)offsetof(VexGuestAMD64State, guest_##name))

/* The program's busiest registers stay in these from block to block, and their places in the guest
 * state are out of date. C functions keep all but the last two. */
static const struct pin {
    uint8_t host;
    int32_t offset;
} pins[] = {
    {RBX, STATE_OFFSET(RAX)}, {R12, STATE_OFFSET(RCX)}, {R13, STATE_OFFSET(RDX)},
    {R14, STATE_OFFSET(RSP)}, {R15, STATE_OFFSET(RBX)}, {R9, STATE_OFFSET(RSI)},
    {R10, STATE_OFFSET(RDI)},
};

static const uint8_t argument_registers[] = {RDI, RSI, RDX, RCX, R8};

/* Holds meter.clock, which is out of date in memory. */
#define CLOCK R11

/* Sets of registers. RAX, RCX and XMM0 to XMM2 hold no value from one step to the next. */
#define BIT(number) ((uint32_t)1 << (number))
#define INTEGER_TEMPORARIES (BIT(RDX) | BIT(RSI) | BIT(RDI) | BIT(R8))
#define VECTOR_TEMPORARIES (0xfff8U << XMM0)
#define TEMPORARIES (INTEGER_TEMPORARIES | VECTOR_TEMPORARIES)
#define KEPT_BY_C (BIT(RBX) | BIT(R12) | BIT(R13) | BIT(R14) | BIT(R15))

/* RBP points this far into the guest state, so that one byte reaches the registers and flags. */
#define STATE_BIAS 128

static inline struct operand in_state(int32_t offset)
{
    return at(RBP, offset - STATE_BIAS);
}

/* There is a cell of memory for each register, to keep it across a call, and then cells for spills.
 * The first lie where Valgrind leaves room after the guest state and its two shadows. */
#define CELL_BYTES 32
#define NEAR_CELLS (LibVEX_N_SPILL_BYTES / CELL_BYTES)
#define CELL_COUNT 2048

#endif
