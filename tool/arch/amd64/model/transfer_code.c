#include "tool/arch/amd64/model/transfer_code.h"

#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/gates.h"
#include "tool/arch/arch.h"
#include "tool/calls/stacks.h"
#include "tool/calls/transfers.h"

#define FIELD(base, type, field) at(base, (int32_t)offsetof(struct type, field))
#define ACCOUNT_OFFSET ((int32_t)offsetof(struct context, costs))

/* The arguments stay in their registers until the slow way is ruled out. */
static const void *slow_way;

static void require(enum condition condition)
{
    asm_jump(condition ^ 1, slow_way);
}

/* As meter_bill(), and then makes `account` the running one. Overwrites RAX, RDX, RSI and RDI. */
static void change_account_and_return(unsigned account)
{
    asm_load(8, RAX, direct(CLOCK));
    asm_op(8, OP_SUB, RAX, at_static(&meter.billed_clock));
    asm_store(8, at_static(&meter.billed_clock), CLOCK);
    asm_op(8, OP_AND, RAX, at_static(&meter.collecting));
    asm_load(8, RDI, at_static(&meter.account));
    asm_store(8, at_static(&meter.account), account);
    for (unsigned index = 0; index < 2; index++) {
        unsigned field = index ? RSI : RDX;
        asm_rotate_right(8, field, RAX, CLOCK_SPARE_BITS + index * CLOCK_FIELD_BITS);
        asm_immediate(4, OP_AND, direct(field), (1 << CLOCK_FIELD_BITS) - 1);
        asm_op(8, OP_ADD_TO_MEMORY, field, at(RDI, 8 * (index ? EVENT_DR : EVENT_DW)));
    }
    asm_immediate(8, OP_SHR, direct(RAX), CLOCK_SPARE_BITS + 2 * CLOCK_FIELD_BITS);
    asm_op(4, OP_SUB, RAX, direct(RDX));
    asm_op(4, OP_SUB, RAX, direct(RSI));
    asm_op(8, OP_ADD_TO_MEMORY, RAX, at(RDI, 8 * EVENT_IR));
    asm_byte(OP_RETURN);
}

/* As contexts_bucket(). R8 = the context that the site in RDI last made for the target in RSI. */
static void find_callee(void)
{
    static const uint64_t factor = HASH_FACTOR;
    asm_load(8, RAX, at_static(&meter.account));
    asm_immediate(8, OP_SUB, direct(RAX), ACCOUNT_OFFSET);
    asm_rotate_right(8, R8, RDI, 64 - HASH_ROTATION);
    asm_op(8, OP_ADD, R8, direct(RSI));
    asm_op(8, OP_ADD, R8, direct(RAX));
    asm_op(8, OP_MULTIPLY, R8, at_static(&factor));
    asm_immediate(8, OP_SHR, direct(R8), 64 - CONTEXT_BUCKET_BITS);
    asm_load(8, R8, indexed(context_buckets, R8, sizeof *context_buckets));
    asm_op(8, OP_TEST, R8, direct(R8));
    require(IF_NOT_ZERO);
    asm_op(8, OP_CMP, RAX, FIELD(R8, context, parent));
    require(IF_ZERO);
    asm_op(8, OP_CMP, RDI, FIELD(R8, context, site));
    require(IF_ZERO);
    asm_op(8, OP_CMP, RSI, FIELD(R8, context, target));
    require(IF_ZERO);
    asm_immediate(8, OP_CMP, FIELD(R8, context, shortcut), 0);
    require(IF_NOT_ZERO);
}

static void enter_callee(void)
{
    asm_load(8, RAX, at_static(&meter.collecting));
    asm_op(8, OP_SUB_FROM_MEMORY, RAX, FIELD(R8, context, calls));
    asm_load(8, R8, FIELD(R8, context, shortcut));
    change_account_and_return(R8);
}

static void write_call(void)
{
    find_callee();
    asm_load(8, RAX, at_static(&running_stack.top));
    asm_op(8, OP_CMP, RDX, FIELD(RAX, frame, stack_pointer));
    require(IF_BELOW);
    asm_op(8, OP_CMP, RAX, at_static(&running_stack.last));
    require(IF_NOT_ZERO);
    asm_immediate(8, OP_ADD, direct(RAX), sizeof(struct frame));
    asm_store(8, at_static(&running_stack.top), RAX);
    asm_store(8, FIELD(RAX, frame, stack_pointer), RDX);
    asm_store(8, FIELD(RAX, frame, return_address), RCX);
    asm_load(8, RCX, at_static(&meter.account));
    asm_store(8, FIELD(RAX, frame, caller), RCX);
    enter_callee();
}

static void write_return(void)
{
    asm_load(8, RAX, at_static(&running_stack.top));
    asm_op(8, OP_CMP, RDI, FIELD(RAX, frame, return_address));
    require(IF_ZERO);
    asm_op(8, OP_LEA, RCX, at(RSI, -ARCH_CALL_PUSHES_BYTES));
    asm_op(8, OP_CMP, RCX, FIELD(RAX, frame, stack_pointer));
    require(IF_ZERO);
    asm_load(8, RCX, FIELD(RAX, frame, caller));
    asm_immediate(8, OP_SUB, direct(RAX), sizeof(struct frame));
    asm_store(8, at_static(&running_stack.top), RAX);
    change_account_and_return(RCX);
}

static void write_jump(void)
{
    find_callee();
    enter_callee();
}

/* One that stays in the newest frame. */
static void write_computed_jump(void)
{
    find_callee();
    asm_load(8, RAX, at_static(&running_stack.top));
    asm_load(8, RAX, FIELD(RAX, frame, stack_pointer));
    asm_op(8, OP_SUB, RAX, direct(RDX));
    asm_immediate(8, OP_CMP, direct(RAX), LARGEST_FRAME_BYTES);
    require(IF_NOT_ABOVE);
    enter_callee();
}

const void *transfer_code_for(const void *function)
{
    static struct {
        const void *function;
        void (*write)(void);
        const void *code;
    } routines[] = {{(void *)transfer_call, write_call, NULL},
                    {(void *)transfer_return, write_return, NULL},
                    {(void *)transfer_jump, write_jump, NULL},
                    {(void *)transfer_computed_jump, write_computed_jump, NULL}};
    size_t index = 0;
    while (index < COUNT_OF(routines) && routines[index].function != function) index++;
    if (index == COUNT_OF(routines)) return NULL;
    if (routines[index].code) return routines[index].code;
    enum part part = arena_enter(PART_ROUTINES);
    slow_way = asm_next;
    gates_go_with_state(function);
    routines[index].code = arena_align();
    asm_immediate(1, OP_CMP, at_static(&meter.simulating), 0);
    require(IF_NOT_ZERO);
    routines[index].write();
    arena_enter(part);
    return routines[index].code;
}
