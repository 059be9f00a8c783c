#include "tool/translate/instrument.h"

#include "tool/arch/inline_code.h"
#include "tool/base/ir.h"
#include "tool/calls/watches.h"
#include "tool/feature.h"
#include "tool/simulate/levels.h"
#include "tool/simulate/simulate.h"
#include "tool/translate/control.h"

/* What the block that is being instrumented may do inline. */
static struct {
    bool stretches, fetches;
} inlines;

static bool expects_skipping;

static void emit_entry(struct block *block, struct stretch *stretch)
{
    if (stretch->shape.function->is_stub)
        IR_CALL(block->out, NULL, simulate_stub_stretch, mkIRExprVec_1(ir_pointer(stretch)));
    else if (inlines.stretches)
        inline_stretch(block->out, stretch);
    else
        IR_CALL(block->out, NULL, simulate_stretch, mkIRExprVec_1(ir_pointer(stretch)));
}

static void emit_site_call(IRSB *out, struct site *site, const struct site_plan *plan)
{
    IRExpr *value = plan->value;
    if (site->shape.kind == SITE_BRANCH) {
        if (plan->inverted) value = ir_value(out, IRExpr_Unop(Iop_Not1, value));
        value = ir_value(out, IRExpr_Unop(Iop_1Uto64, value));
    }
    void *function = site->stretch->shape.function->is_stub
                         ? (void *)simulate_stub_site
                         : (void *)simulate_function_for(site->shape);
    ir_call_lightly(out, NULL, "simulate", function, mkIRExprVec_2(ir_pointer(site), value));
}

/* Returns how many sites it has dealt with. */
static size_t emit_site(struct block *block, size_t index)
{
    struct site *site = stretch_site(block->scan.stretch, index);
    const struct site_plan *plan = &block->scan.plans.items[index];
    if (plan->base)
        inline_data_run(block->out, site, plan->base, plan->offset, plan->span);
    else if (site->shape.kind == SITE_FETCH && inlines.fetches)
        inline_fetch(block->out, site, plan->value->Iex.Const.con->Ico.U64);
    else
        emit_site_call(block->out, site, plan);
    return site->shape.run_length;
}

static void copy_statement(struct block *block, Int index)
{
    IRStmt *statement = block->scan.in->stmts[index];
    block->stores |= statement->tag == Ist_Store;
    if (statement->tag != Ist_IMark || index < block->scan.first_borrowed)
        addStmtToIRSB(block->out, statement);
}

static void emit_stretch(struct block *block)
{
    struct scan *scan = &block->scan;
    bool may_inline = inline_code_available() && !scan->extent.function->is_stub;
    bool inline_tests = may_inline && simulate_has_default_caches();
    inlines.stretches = may_inline;
    inlines.fetches = inline_tests && levels.is_stamped[SIDE_CODE];
    scan->inline_data = inline_tests && levels.is_stamped[SIDE_DATA];

    Int index = scan->next;
    scan_stretch(scan, block->before_exit != NULL);
    control_stretch_scanned(block);
    /* A debugger stops at the IMark, before the stretch is counted. */
    if (index < scan->next && scan->in->stmts[index]->tag == Ist_IMark)
        copy_statement(block, index++);
    if (scan->stretch) emit_entry(block, scan->stretch);
    for (size_t site = 0;; index++) {
        while (site < scan->plans.count && scan->plans.items[site].statement <= index)
            site += emit_site(block, site);
        if (index == scan->next) return;
        copy_statement(block, index);
    }
}

static void emit_guarded(struct block *block)
{
    struct scan *scan = &block->scan;
    IRExpr *guard = scan_guarded(scan);
    IRExpr *address = scan->plans.items[0].value;
    if (scan->inline_data)
        inline_guarded(block->out, stretch_site(scan->stretch, 0), guard, address);
    else
        IR_CALL(block->out, guard, simulate_guarded,
                mkIRExprVec_2(ir_pointer(scan->stretch), address));
}

/* Deals with what ended a stretch. Returns false at the end of the block. */
static bool emit_stretch_end(struct block *block)
{
    struct scan *scan = &block->scan;
    if (scan->end == END_OF_BLOCK) {
        control_end_block(block);
        return false;
    }
    const IRStmt *statement = scan->in->stmts[scan->next];
    if (scan->end == END_OF_FUNCTION) {
        control_fall_through(block, statement->Ist.IMark.addr);
        return true;
    }
    if (scan->end == END_AT_EXIT) {
        control_side_exit(block, statement);
    } else {
        emit_guarded(block);
    }
    copy_statement(block, scan->next++);
    return true;
}

/* Skipped code runs bare, but for the starts and returns of functions that are watched even so. */
static bool may_run_bare(const IRSB *in, Addr start)
{
    if (meter.simulating || !inline_code_available()) return false;
    struct extent extent = functions_extent_at(start);
    return !watches_any_while_skipping(extent.function) ||
           (start != extent.entry && in->jumpkind != Ijk_Ret);
}

void instrument_after_request(void)
{
    if (meter.simulating || expects_skipping) return;
    expects_skipping = true;
    discard_all_translations();
}

IRSB *instrument_block(VgCallbackClosure *closure, IRSB *in, const VexGuestLayout *layout)
{
    static struct scan scan; /* its arrays are used again */
    for (const struct feature *feature = features_begin; feature != features_end; feature++)
        if (feature->prepare_block) in = feature->prepare_block(in);
    expects_skipping |= !meter.simulating;
    scan.first_borrowed = in->stmts_used;
    control_absorb_stub(in);

    struct block block = {.out = deepCopyIRSBExceptStmts(in),
                          .stack_pointer_offset = layout->offset_SP,
                          .scan = scan};
    block.scan.in = in;
    Int first = 0;
    if (may_run_bare(in, closure->readdr)) {
        inline_expire_when_simulating(block.out, closure->readdr);
        while (first < in->stmts_used) copy_statement(&block, first++);
        return block.out;
    }
    /* Valgrind's own checks come before the first instruction, and are not the program's. */
    while (in->stmts[first]->tag != Ist_IMark) copy_statement(&block, first++);
    scan_start(&block.scan, in, first);
    control_enter_block(&block, closure->nraddr);
    if (expects_skipping && inline_code_available()) inline_bypass_when_skipping(block.out);
    do emit_stretch(&block);
    while (emit_stretch_end(&block));
    scan = block.scan;
    return block.out;
}
