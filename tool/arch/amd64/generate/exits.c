#include "tool/arch/amd64/generate/exits.h"

#include "tool/arch/amd64/generate/conditions.h"
#include "tool/arch/amd64/generate/flags.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"
#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/blocks.h"
#include "tool/arch/amd64/run/returns.h"

enum { INPUT_TARGET = INPUT_REST };

struct exit_rules exit_rules;

static bool is_backward(Addr target)
{
    return target <= exit_rules.start;
}

/* Code that only moves forward within a page cannot take the clock far. Other ways past a block's
 * own check make it here. */
static void write_branch(enum condition condition, Addr target, bool warm)
{
    if (!warm || (!is_backward(target) && VG_PGROUNDDN(target) == VG_PGROUNDDN(exit_rules.start))) {
        blocks_branch_to(condition, target, warm);
        return;
    }
    uint8_t *skip = condition == ALWAYS ? NULL : asm_skip(condition ^ 1);
    asm_op(8, OP_TEST, CLOCK, direct(CLOCK));
    blocks_branch_to(IF_NOT_SIGN, target, true);
    blocks_branch_to(ALWAYS, target, false);
    if (skip) asm_land(skip);
}

/* Its constant tells whether the target is warm. A loop's branch goes first, so that its usual
 * path takes only one. */
static void write_link(struct node *node)
{
    enum condition condition = node->condition == ALWAYS ? ALWAYS : conditions_write(node);
    struct node *last = node->next;
    if (last && last->write == write_link && last->condition == ALWAYS && !last->constant &&
        is_backward((Addr)last->inputs[INPUT_TARGET]->constant)) {
        write_branch(condition ^ 1, (Addr)last->inputs[INPUT_TARGET]->constant, false);
        node->next = NULL;
        condition = ALWAYS;
    }
    write_branch(condition, (Addr)node->inputs[INPUT_TARGET]->constant, node->constant);
}

static void write_computed_jump(struct node *node)
{
    copy_to(RCX, node->inputs[INPUT_TARGET]);
    if (node->constant == Ijk_Ret)
        returns_write_return();
    else
        blocks_jump(OP_JUMP);
}

static void write_call(struct node *node)
{
    const struct node *target = node->inputs[INPUT_TARGET];
    if (target->write) copy_to(RCX, target);
    returns_write_before_call(nodes.next_instruction);
    if (target->write)
        blocks_jump(OP_CALL);
    else
        blocks_call((Addr)target->constant);
    returns_write_after_call(nodes.next_instruction);
}

/* Its constant is the kind of jump. */
static void write_exit(struct node *node)
{
    arena_branch_off(node->condition == ALWAYS ? ALWAYS : conditions_write(node));
    copy_to(RDI, node->inputs[INPUT_TARGET]);
    blocks_exit((IRJumpKind)node->constant);
    arena_enter(PART_USUAL);
}

void exits_add(const IRExpr *guard, const IRExpr *target, IRJumpKind kind)
{
    struct node *address = as_integer(node_of(target));
    bool ordinary =
        exit_rules.linked && (kind == Ijk_Boring || kind == Ijk_Call || kind == Ijk_Ret);
    node_writer *write = !ordinary ? write_exit : address->write ? write_computed_jump : write_link;
    if (ordinary && !guard && kind == Ijk_Call) write = write_call;
    struct node *node =
        guard ? conditions_add(write, node_of(guard)) : node_add(write, 0, NULL, NULL);
    node_set_input(node_effect(node, ALL_SLOTS), INPUT_TARGET, address);
    node->constant = kind;
    if (write == write_link) node->constant = span_holds(exit_rules.warm, (Addr)address->constant);
    if (ordinary && !address->write && exit_rules.may_drop_flags &&
        flags_dead_at((Addr)address->constant, exit_rules.start))
        node->reads &= ~SLOTS(CC_OP, CC_NDEP);
}
