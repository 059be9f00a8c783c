#include "tool/arch/amd64/generate/calls.h"

#include "tool/arch/amd64/generate/conditions.h"
#include "tool/arch/amd64/generate/flag_tests.h"
#include "tool/arch/amd64/generate/host_routines.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/state.h"
#include "tool/arch/amd64/generate/vectors.h"
#include "tool/arch/amd64/model/transfer_code.h"
#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/gates.h"

#define MAX_ARGUMENTS 6

/* Whether an argument from this one on is in that register. */
static bool is_awaited(const struct node *node, unsigned index, unsigned number)
{
    for (; index < node->input_count; index++)
        if (node->inputs[index] && node->inputs[index]->registers & BIT(number)) return true;
    return false;
}

/* An argument that is NULL is the guest state's address. One whose register is overwritten before
 * its turn waits in that register's cell. */
static void write_arguments(struct node *node)
{
    uint32_t overwritten = 0;
    for (unsigned index = INPUT_REST; index < node->input_count; index++) {
        const struct node *value = node->inputs[index];
        bool is_sixth = index - INPUT_REST == COUNT_OF(argument_registers);
        unsigned target = is_sixth ? RAX : argument_registers[index - INPUT_REST];
        if (is_awaited(node, index + 1, target)) asm_store(8, in_cell(target), target);
        if (!value)
            asm_op(8, OP_LEA, target, in_state(0));
        else if (value->registers & overwritten)
            asm_load(8, target, in_cell((unsigned)__builtin_ctz(value->registers & overwritten)));
        else
            copy_to(target, value);
        overwritten |= BIT(target);
        if (is_sixth) asm_store(8, at_static(&gates.sixth_argument), RAX);
    }
}

/* A call that reads slots has the program counter as its constant. */
static void write_call(struct node *node)
{
    if (node->condition != ALWAYS) arena_branch_off(conditions_write(node));
    uint32_t saved = registers_save();
    write_arguments(node);
    if (arena_holds(PART_ROUTINES, (Addr)node->subject)) {
        asm_call(node->subject);
    } else if (node->reads) {
        asm_constant(RAX, (uint64_t)node->constant);
        asm_store(8, in_state(STATE_OFFSET(RIP)), RAX);
        asm_constant(RAX, (Addr)node->subject);
        asm_call(gates.with_state);
        asm_load(8, RCX, direct(RDX));
    } else {
        gates_call_lightly(node->subject);
    }
    registers_restore(saved);
    if (node->condition != ALWAYS) arena_rejoin();
    if (node->last_use) asm_load(8, result_register(node), direct(RAX));
}

static void write_detachment(struct node *node)
{
    (void)node;
    registers_vacate_state();
}

static struct node *add_call(void *function, IRExpr *const *arguments, const IRExpr *guard,
                             bool changes_state)
{
    struct node *values[MAX_ARGUMENTS];
    unsigned count = 0;
    for (; arguments[count]; count++) {
        tl_assert(count < MAX_ARGUMENTS && arguments[count]->tag != Iex_VECRET);
        values[count] =
            arguments[count]->tag == Iex_GSPTR ? NULL : as_integer(node_of(arguments[count]));
    }
    if (changes_state) node_effect(node_add(write_detachment, 0, NULL, NULL), 0);
    struct node *truth = guard ? node_of(guard) : NULL;
    struct node *node = truth && (truth->write || !truth->constant)
                            ? conditions_add(write_call, truth)
                            : node_add(write_call, 0, NULL, NULL);
    for (unsigned index = 0; index < count; index++)
        node_set_input(node, INPUT_REST + index, values[index]);
    node->subject = function;
    node->constant = (int64_t)nodes.instruction;
    if (count == MAX_ARGUMENTS) node->reads = SLOTS(RAX, R15); /* the other gate takes only five */
    return node;
}

static struct node *by_routine(struct node *node, const void *routine)
{
    if (routine) node->subject = (void *)routine;
    return node;
}

struct node *calls_pure(const IRCallee *callee, IRExpr *const *arguments)
{
    struct node *value = flag_tests_in_line(callee, arguments);
    if (value) return value;
    const void *routine = flag_tests_routine(callee, arguments);
    return by_routine(add_call(callee->addr, arguments, NULL, false),
                      routine ? routine : host_routine_for(callee, arguments));
}

void calls_with_state(void *function, IRExpr *const *arguments)
{
    node_may_fault(add_call(function, arguments, NULL, false));
}

void calls_dirty(const IRDirty *call)
{
    bool changes_state = false;
    uint64_t reads = call->mFx != Ifx_None || call->nFxState > 0 ? nodes.fault_reads : 0;
    for (Int index = 0; index < call->nFxState; index++) {
        changes_state |= call->fxState[index].fx != Ifx_Read;
        if (changes_state ||
            call->fxState[index].offset + call->fxState[index].size > STATE_OFFSET(CC_OP))
            reads = ALL_SLOTS;
    }
    struct node *node = add_call(call->cee->addr, call->args, call->guard, changes_state);
    const void *routine = transfer_code_for(call->cee->addr);
    by_routine(node, routine ? routine : host_routine_for(call->cee, call->args));
    node_effect(node, node->reads | reads);
    if (call->tmp != IRTemp_INVALID) nodes.values[call->tmp] = node;
    if (changes_state) state_forget();
}
