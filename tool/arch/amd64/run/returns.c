#include "tool/arch/amd64/run/returns.h"

#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/blocks.h"

/* Two words each, which keeps the stack aligned for C. */
#define FRAME_BYTES 16
#define MOST_FRAMES 1024

static Addr bottom, limit; /* of the stack pointer; the bottom frame leads to `unexpected` */
static const void *unexpected;

void returns_start(void)
{
    enum part part = arena_enter(PART_ROUTINES);
    unexpected = asm_next;
    asm_load(8, RSP, at_static(&bottom));
    blocks_jump(OP_JUMP);
    arena_enter(part);
}

void returns_write_opening(void)
{
    asm_load(8, RCX, at_static(&unexpected));
    asm_stack(OP_PUSH, RCX);
    asm_stack(OP_PUSH, RCX);
    asm_store(8, at_static(&bottom), RSP);
    asm_op(8, OP_LEA, RCX, at(RSP, -MOST_FRAMES * FRAME_BYTES));
    asm_store(8, at_static(&limit), RCX);
}

void returns_write_closing(void)
{
    asm_load(8, RCX, at_static(&bottom));
    asm_op(8, OP_LEA, RSP, at(RCX, FRAME_BYTES));
}

void returns_write_before_call(Addr return_address)
{
    asm_op(8, OP_CMP, RSP, at_static(&limit));
    arena_branch_off(IF_BELOW);
    asm_load(8, RSP, at_static(&bottom));
    arena_rejoin();
    asm_constant(RAX, return_address);
    asm_stack(OP_PUSH, RAX);
}

void returns_write_after_call(Addr return_address)
{
    asm_stack(OP_POP, RAX);
    blocks_branch_to(ALWAYS, return_address, false);
}

void returns_write_return(void)
{
    asm_op(8, OP_CMP, RCX, at(RSP, sizeof(Addr)));
    asm_jump(IF_NOT_ZERO, unexpected);
    asm_byte(OP_RETURN);
}
