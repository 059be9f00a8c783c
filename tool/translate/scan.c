#include "tool/translate/scan.h"

#include "tool/arch/arch.h"
#include "tool/base/ir.h"
#include "tool/simulate/shapes.h"
#include "tool/simulate/simulate.h"
#include "tool/translate/runs.h"

/* The stretch that is being gathered. */
static struct stretch_shape shape;
static VECTOR(struct instruction) instructions;
static VECTOR(struct site_shape) sites;
static bool may_merge; /* the latest site is a read that a write may join */
static uint64_t origin;
/* Of the latest instruction, even a stub's. A branch has them in place of a size, for predictors.
 */
static uint16_t own_address_bits;

void scan_start(struct scan *scan, const IRSB *in, Int first)
{
    scan->in = in;
    scan->next = first;
    scan->address = in->stmts[first]->Ist.IMark.addr;
    scan->extent = functions_extent_at(scan->address);
    scan->fetched_line = 0;
    origin = scan->address;
    runs_start_block(in);
}

static void begin(struct scan *scan)
{
    shape = (struct stretch_shape){
        .function = scan->extent.function,
        .file_address = scan->address - scan->extent.bias,
    };
    instructions.count = sites.count = scan->plans.count = 0;
    may_merge = false;
}

static void push_instruction(const struct scan *scan)
{
    Addr offset = scan->address - scan->extent.bias - shape.file_address;
    VECTOR_PUSH(instructions, (struct instruction){(int32_t)offset, scan->line});
}

/* Returns false if no model wants sites of that kind. */
static bool add_site(struct scan *scan, enum site_kind kind, IRExpr *value, size_t size)
{
    if (!model.functions[kind]) return false;
    if (instructions.count == 0) {
        shape.continued = true;
        push_instruction(scan);
    }
    VECTOR_PUSH(sites, (struct site_shape){.size = (uint16_t)size,
                                           .instruction = (uint8_t)(instructions.count - 1),
                                           .kind = (uint8_t)kind,
                                           .run_length = 1});
    VECTOR_PUSH(scan->plans, (struct site_plan){.statement = scan->next, .value = value});
    may_merge = kind == SITE_READ;
    return true;
}

/* A write to the bytes that the same instruction has just read is one access with that read. */
static void add_write(struct scan *scan, IRExpr *address, size_t size)
{
    if (may_merge && sites.items[sites.count - 1].size == size &&
        eqIRAtom(scan->plans.items[sites.count - 1].value, address)) {
        sites.items[sites.count - 1].modifies = true;
        may_merge = false;
        return;
    }
    add_site(scan, SITE_WRITE, address, size);
}

/* Only a fetch that enters another line can change a cache. */
static void add_fetch(struct scan *scan, Addr address, size_t length)
{
    uint64_t first = address / shapes.i1.line_bytes + 1;
    uint64_t last = (address + length - 1) / shapes.i1.line_bytes + 1;
    bool first_known = first == scan->fetched_line;
    scan->fetched_line = last;
    if (first_known && first == last && !model.every_fetch) return;
    if (add_site(scan, SITE_FETCH, ir_word(address), length))
        sites.items[sites.count - 1].first_line_known = first_known;
}

/* Returns false if the instruction is another function's. */
static bool add_instruction(struct scan *scan, Addr address, size_t length)
{
    if (scan->next < scan->first_borrowed) {
        if (!span_holds(scan->extent.span, address)) {
            struct extent extent = functions_extent_at(address);
            if (extent.function != scan->extent.function) return false;
            scan->extent = extent;
        }
        scan->address = address;
        scan->end_address = address + length;
        scan->line = sources_line_at(address);
        shape.has_spin_hint |= arch_is_spin_hint(address, length);
    }
    push_instruction(scan);
    own_address_bits = (uint16_t)address;
    may_merge = false;
    add_fetch(scan, address, length ? length : VG_MIN_INSTR_SZB); /* 0 if it is undecodable */
    return true;
}

static size_t size_of(const struct scan *scan, const IRExpr *expression)
{
    return (size_t)sizeofIRType(typeOfIRExpr(scan->in->tyenv, expression));
}

static void add_atomic(struct scan *scan, const IRCAS *swap)
{
    size_t size = size_of(scan, swap->dataLo) * (swap->dataHi ? 2 : 1);
    add_site(scan, SITE_READ, swap->addr, size);
    add_write(scan, swap->addr, size);
    add_site(scan, SITE_ATOMIC, swap->addr, size);
}

/* Such as fxsave. It counts as its start, cut to the smallest line. */
static void add_helper_effect(struct scan *scan, const IRDirty *call)
{
    size_t size = (size_t)call->mSize;
    if (size > shapes_smallest_line()) size = shapes_smallest_line();
    if (call->mFx == Ifx_Read || call->mFx == Ifx_Modify)
        add_site(scan, SITE_READ, call->mAddr, size);
    if (call->mFx == Ifx_Write || call->mFx == Ifx_Modify) add_write(scan, call->mAddr, size);
}

static void add_branch(struct scan *scan, const IRStmt *exit)
{
    IRJumpKind kind = exit->Ist.Exit.jk;
    may_merge = false;
    if (kind != Ijk_Boring && kind != Ijk_Call && kind != Ijk_Ret) return;
    if (add_site(scan, SITE_BRANCH, exit->Ist.Exit.guard, own_address_bits))
        scan->plans.items[sites.count - 1].inverted =
            exit->Ist.Exit.dst->Ico.U64 == scan->end_address;
}

/* Returns false if the stretch ends at this statement. */
static bool add_statement(struct scan *scan, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_IMark:
        scan->end = END_OF_FUNCTION;
        return add_instruction(scan, statement->Ist.IMark.addr, statement->Ist.IMark.len);
    case Ist_WrTmp: {
        const IRExpr *data = statement->Ist.WrTmp.data;
        if (data->tag == Iex_Load)
            add_site(scan, SITE_READ, data->Iex.Load.addr, size_of(scan, data));
        return true;
    }
    case Ist_Store:
        add_write(scan, statement->Ist.Store.addr, size_of(scan, statement->Ist.Store.data));
        return true;
    case Ist_CAS: add_atomic(scan, statement->Ist.CAS.details); return true;
    case Ist_Dirty: add_helper_effect(scan, statement->Ist.Dirty.details); return true;
    case Ist_LoadG:
    case Ist_StoreG: scan->end = END_AT_GUARDED; return !model.functions[SITE_READ];
    case Ist_Exit:
        scan->end = END_AT_EXIT;
        add_branch(scan, statement);
        return statement->Ist.Exit.jk == Ijk_SigSEGV; /* like any fault, it ends no stretch */
    default: return true;
    }
}

static void add_block_end(struct scan *scan)
{
    IRJumpKind kind = scan->in->jumpkind;
    scan->end = END_OF_BLOCK;
    if ((kind == Ijk_Boring || kind == Ijk_Call) && scan->in->next->tag != Iex_Const)
        add_site(scan, SITE_INDIRECT, scan->in->next, own_address_bits);
    if (kind == Ijk_Sys_syscall) add_site(scan, SITE_SYSCALL, ir_word(0), 0);
}

static void finish(struct scan *scan, bool keep_empty)
{
    scan->stretch = NULL;
    if (instructions.count == 0 && !keep_empty) return;
    shape.instruction_count = (uint16_t)instructions.count;
    shape.site_count = (uint16_t)sites.count;
    scan->stretch = stretches_intern(origin, shape, instructions.items, sites.items);
    origin = hash_words((uintptr_t)scan->stretch, 1);
}

void scan_stretch(struct scan *scan, bool keep_empty)
{
    begin(scan);
    while (scan->next < scan->in->stmts_used && add_statement(scan, scan->in->stmts[scan->next]))
        scan->next++;
    if (scan->next == scan->in->stmts_used) add_block_end(scan);
    if (scan->inline_data) runs_find(sites.items, scan->plans.items, sites.count);
    finish(scan, keep_empty);
}

IRExpr *scan_guarded(struct scan *scan)
{
    const IRStmt *statement = scan->in->stmts[scan->next];
    IRExpr *guard;
    begin(scan);
    if (statement->tag == Ist_StoreG) {
        const IRStoreG *store = statement->Ist.StoreG.details;
        add_site(scan, SITE_WRITE, store->addr, size_of(scan, store->data));
        guard = store->guard;
    } else {
        const IRLoadG *load = statement->Ist.LoadG.details;
        IRType widened;
        IRType loaded;
        typeOfIRLoadGOp(load->cvt, &widened, &loaded);
        add_site(scan, SITE_READ, load->addr, (size_t)sizeofIRType(loaded));
        guard = load->guard;
    }
    finish(scan, false);
    return guard;
}
