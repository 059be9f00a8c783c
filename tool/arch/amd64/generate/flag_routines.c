#include "tool/arch/amd64/generate/flag_routines.h"

#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/gates.h"

#define OP_SAHF 0x9e

/* The helper's arguments are the condition, the operation in RSI, and its operands in RDX and RCX.
 */
static uint8_t *start_case(int32_t operation)
{
    asm_immediate(4, OP_CMP, direct(RSI), operation);
    return asm_skip(IF_NOT_ZERO);
}

static void end_case(uint8_t *skip, unsigned condition)
{
    asm_op(4, OP_SET_IF | condition, 0, direct(RAX));
    asm_extend(1, false, RAX, direct(RAX));
    asm_byte(OP_RETURN);
    asm_land(skip);
}

static const void *write_routine(const void *helper, unsigned condition)
{
    enum part part = arena_enter(PART_ROUTINES);
    const void *routine = asm_next;
    if (condition >= IF_BELOW && condition < IF_LESS) { /* sahf does not set the overflow flag */
        uint8_t *skip = start_case(FLAGS_COPIED);
        asm_multiply(4, RAX, direct(RDX), 1 << 8);
        asm_byte(OP_SAHF);
        end_case(skip, condition);
    }
    for (int32_t power = 3; power >= 0; power--) {
        uint8_t *skip = start_case(FLAGS_OF_SUB + power);
        asm_op(1U << power, OP_CMP, RDX, direct(RCX));
        end_case(skip, condition);
        skip = start_case(FLAGS_OF_LOGIC + power);
        asm_op(1U << power, OP_TEST, RDX, direct(RDX));
        end_case(skip, condition);
    }
    gates_go_with_state(helper);
    arena_enter(part);
    return routine;
}

const void *flag_routine_for(const IRCallee *callee, IRExpr *const *arguments)
{
    static const void *routines[ALWAYS];
    if (VG_(strcmp)(callee->name, "amd64g_calculate_condition") != 0 ||
        arguments[0]->tag != Iex_Const)
        return NULL;
    ULong condition = arguments[0]->Iex.Const.con->Ico.U64;
    if (condition >= ALWAYS) return NULL;
    if (!routines[condition])
        routines[condition] = write_routine(callee->addr, (unsigned)condition);
    return routines[condition];
}
