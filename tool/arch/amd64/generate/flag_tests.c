#include "tool/arch/amd64/generate/flag_tests.h"

#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"
#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/gates.h"

#define OP_SAHF 0x9e

/* A call of either helper. That for the carry lacks the first argument, the condition. */
struct test {
    unsigned condition; /* ALWAYS for any other call */
    unsigned operation_index;
};

static struct test test_of(const IRCallee *callee, IRExpr *const *arguments)
{
    if (VG_(strcmp)(callee->name, "amd64g_calculate_rflags_c") == 0)
        return (struct test){IF_BELOW, 0};
    if (VG_(strcmp)(callee->name, "amd64g_calculate_condition") == 0 &&
        arguments[0]->tag == Iex_Const)
        return (struct test){(unsigned)arguments[0]->Iex.Const.con->Ico.U64, 1};
    return (struct test){ALWAYS, 0};
}

static bool can_redo(int64_t operation, unsigned condition)
{
    bool needs_overflow = condition < IF_BELOW || condition >= IF_LESS; /* which sahf leaves */
    return operation == FLAGS_COPIED ? !needs_overflow : operation < FLAGS_OF_OTHERS;
}

/* With a carry, Valgrind keeps the second operand xor the carry. Of inc and dec it keeps the
 * result, and the carry that they leave alone. The first operand is not in RCX. */
static void redo(unsigned operation, const struct operand *operands)
{
    struct operand first = operands[0], second = operands[1], old_flags = operands[2];
    if (operation == FLAGS_COPIED) {
        asm_multiply(4, RAX, first, 1 << 8);
        asm_byte(OP_SAHF);
        return;
    }
    unsigned power = (operation - 1) % 4, size = 1U << power, kind = operation - power;
    if (kind == FLAGS_OF_INC || kind == FLAGS_OF_DEC) {
        asm_load(8, RAX, first);
        asm_immediate(8, kind == FLAGS_OF_INC ? OP_SUB : OP_ADD, direct(RAX), 1);
        asm_immediate(4, OP_TEST_BIT, old_flags, 0);
        asm_op(size, kind == FLAGS_OF_INC ? OP_INC : OP_DEC, 0, direct(RAX));
        return;
    }
    unsigned opcode = kind == FLAGS_OF_ADD ? OP_ADD : OP_CMP;
    if (kind == FLAGS_OF_ADC || kind == FLAGS_OF_SBB) {
        asm_load(4, RAX, old_flags);
        asm_immediate(4, OP_AND, direct(RAX), 1);
        asm_load(8, RCX, second);
        asm_op(8, OP_XOR, RCX, direct(RAX));
        asm_immediate(4, OP_TEST_BIT, direct(RAX), 0);
        opcode = kind == FLAGS_OF_ADC ? OP_ADD_WITH_CARRY : OP_SUB_WITH_CARRY;
        second = direct(RCX);
    }
    asm_load(8, RAX, first);
    if (kind == FLAGS_OF_LOGIC)
        asm_op(size, OP_TEST, RAX, direct(RAX));
    else
        asm_op(size, opcode, RAX, second);
}

static void write_result(unsigned condition, unsigned target)
{
    asm_op(4, OP_SET_IF | condition, 0, direct(RAX));
    asm_extend(1, false, target, direct(RAX));
}

static void write_in_line(struct node *node)
{
    struct operand operands[3];
    for (unsigned index = 0; index < COUNT_OF(operands); index++)
        operands[index] = anywhere(node->inputs[index]);
    redo(node->opcode, operands);
    write_result(node->condition, result_register(node));
}

struct node *flag_tests_in_line(const IRCallee *callee, IRExpr *const *arguments)
{
    struct test test = test_of(callee, arguments);
    if (test.condition >= ALWAYS) return NULL;
    arguments += test.operation_index;
    const struct node *operation = node_of(arguments[0]);
    if (operation->write || !can_redo(operation->constant, test.condition)) return NULL;
    struct node *operands[3];
    for (unsigned index = 0; index < COUNT_OF(operands); index++)
        operands[index] = as_integer(node_of(arguments[1 + index]));
    struct node *node = node_add(write_in_line, 8, operands[0], operands[1]);
    node_set_input(node, INPUT_REST, operands[2]);
    node->opcode = (uint32_t)operation->constant;
    node->condition = (uint8_t)test.condition;
    node->clean_bits = 1;
    return node;
}

struct routine {
    const void *start, *cases[FLAGS_OF_OTHERS];
};

static void write_routine(struct routine *routine, const void *helper, struct test test)
{
    const uint8_t *places = &argument_registers[test.operation_index];
    const struct operand operands[] = {direct(places[1]), direct(places[2]), direct(places[3])};
    enum part part = arena_enter(PART_ROUTINES);
    const void *by_helper = asm_next;
    gates_go_with_state(helper);
    routine->start = asm_next;
    asm_immediate(4, OP_CMP, direct(places[0]), FLAGS_OF_OTHERS);
    asm_jump(IF_NOT_BELOW, by_helper);
    asm_op(4, OP_JUMP, 0, indexed(routine->cases, places[0], sizeof *routine->cases));
    for (unsigned operation = 0; operation < FLAGS_OF_OTHERS; operation++) {
        routine->cases[operation] = by_helper;
        if (!can_redo(operation, test.condition)) continue;
        routine->cases[operation] = asm_next;
        redo(operation, operands);
        write_result(test.condition, RAX);
        asm_byte(OP_RETURN);
    }
    arena_enter(part);
}

const void *flag_tests_routine(const IRCallee *callee, IRExpr *const *arguments)
{
    static struct routine routines[2][ALWAYS];
    struct test test = test_of(callee, arguments);
    if (test.condition >= ALWAYS) return NULL;
    struct routine *routine = &routines[test.operation_index][test.condition];
    if (!routine->start) write_routine(routine, callee->addr, test);
    return routine->start;
}
