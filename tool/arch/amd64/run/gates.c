#include "tool/arch/amd64/run/gates.h"

#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/returns.h"
#include "tool/costs/meter.h"

struct gates gates;

/* Stores or loads the clock, and the pinned registers that are not spared. */
static void move_pins(unsigned opcode, uint32_t spared)
{
    asm_op(8, opcode, CLOCK, at_static(&meter.clock));
    for (size_t index = 0; index < COUNT_OF(pins); index++)
        if (!(spared & BIT(pins[index].host)))
            asm_op(8, opcode, pins[index].host, in_state(pins[index].offset));
}

static void write_junction_gates(void)
{
    gates.from_dispatcher = asm_next;
    returns_write_opening();
    asm_immediate(8, OP_ADD, direct(RBP), STATE_BIAS);
    uint8_t *stored = asm_skip(ALWAYS);

    gates.between_blocks = asm_next;
    move_pins(OP_STORE, 0);
    asm_zero_upper_lanes();
    asm_land(stored);
    asm_op(8, OP_LEA, RDX, in_state(0));
    asm_op(4, OP_CALL, 0, direct(RAX));
    asm_op(8, OP_TEST, RDX, direct(RDX));
    uint8_t *leaves = asm_skip(IF_NOT_ZERO);
    move_pins(OP_LOAD, 0);
    asm_op(4, OP_JUMP, 0, direct(RAX));

    asm_land(leaves);
    returns_write_closing();
    asm_load(8, RBP, direct(RDX));
    asm_op(4, OP_JUMP, 0, direct(RAX));
}

static void write_state_gate(void)
{
    gates.with_state = asm_next;
    move_pins(OP_STORE, 0);
    asm_load(8, R9, at_static(&gates.sixth_argument));
    asm_zero_upper_lanes();
    asm_stack(OP_PUSH, RAX); /* aligns the stack */
    asm_op(4, OP_CALL, 0, direct(RAX));
    asm_stack(OP_POP, RCX);
    move_pins(OP_LOAD, 0);
    asm_byte(OP_RETURN);
}

void gates_start(void)
{
    enum part part = arena_enter(PART_ROUTINES);
    write_junction_gates();
    write_state_gate();
    arena_enter(part);
}

void gates_go_to(junction *function)
{
    asm_constant(RAX, (Addr)function);
    asm_jump(ALWAYS, gates.between_blocks);
}

void gates_go_with_state(const void *function)
{
    asm_constant(RAX, (Addr)function);
    asm_jump(ALWAYS, gates.with_state);
}

void gates_call_lightly(const void *function)
{
    move_pins(OP_STORE, KEPT_BY_C);
    asm_zero_upper_lanes(); /* some hosts run older vector instructions slowly without */
    asm_call(function);
    move_pins(OP_LOAD, KEPT_BY_C);
}

static void move_vectors(unsigned opcode)
{
    for (unsigned number = XMM3; number < REGISTER_COUNT; number++)
        asm_vex(host_has.avx ? 32 : 16, opcode, number, 0,
                at(RSP, (int32_t)(number - XMM3) * CELL_BYTES));
}

const void *gates_keeping(const void *function, bool keeps_vectors)
{
    static const uint8_t kept[] = {RBX, RDX, RSI, RDI, R8, R9, R10, CLOCK};
    const int32_t vector_bytes = (REGISTER_COUNT - XMM3) * CELL_BYTES;
    enum part part = arena_enter(PART_ROUTINES);
    const void *gate = asm_next;
    for (size_t index = 0; index < COUNT_OF(kept); index++) asm_stack(OP_PUSH, kept[index]);
    asm_load(8, RBX, direct(RSP));
    asm_immediate(8, OP_AND, direct(RSP), -CELL_BYTES);
    if (keeps_vectors) {
        asm_immediate(8, OP_SUB, direct(RSP), vector_bytes);
        move_vectors(VEX_STORE);
        asm_zero_upper_lanes();
    }
    asm_load(8, RDI, direct(RAX));
    asm_load(8, RSI, direct(RCX));
    asm_load(8, RDX, direct(CLOCK));
    asm_call(function);
    if (keeps_vectors) move_vectors(VEX_LOAD);
    asm_load(8, RSP, direct(RBX));
    for (size_t index = COUNT_OF(kept); index-- > 0;) asm_stack(OP_POP, kept[index]);
    asm_byte(OP_RETURN);
    arena_enter(part);
    return gate;
}
