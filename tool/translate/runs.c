#include "tool/translate/runs.h"

#include "tool/simulate/shapes.h"

#define MAX_RUN_BYTES 128
#define MAX_RUN_LENGTH 255
/* Leaves room for a run's offsets within a displacement. */
#define MAX_STEP ((int64_t)1 << 30)

/* A temporary, or IRTemp_INVALID for none, plus a constant. */
struct sum {
    IRTemp base;
    int64_t offset;
};

static VECTOR(struct sum) steps; /* by temporary: how it follows from the one before */

static struct sum step_of(IRTemp temporary, const IRExpr *data)
{
    struct sum itself = {temporary, 0};
    if (data->tag == Iex_RdTmp) return (struct sum){data->Iex.RdTmp.tmp, 0};
    if (data->tag != Iex_Binop) return itself;
    IROp operation = data->Iex.Binop.op;
    const IRExpr *left = data->Iex.Binop.arg1;
    const IRExpr *right = data->Iex.Binop.arg2;
    if ((operation != Iop_Add64 && operation != Iop_Sub64) || left->tag != Iex_RdTmp ||
        right->tag != Iex_Const)
        return itself;
    int64_t constant = (int64_t)right->Iex.Const.con->Ico.U64;
    if (constant <= -MAX_STEP || constant >= MAX_STEP) return itself;
    return (struct sum){left->Iex.RdTmp.tmp, operation == Iop_Add64 ? constant : -constant};
}

void runs_start_block(const IRSB *in)
{
    steps.count = 0;
    for (Int temporary = 0; temporary < in->tyenv->types_used; temporary++)
        VECTOR_PUSH(steps, (struct sum){(IRTemp)temporary, 0});
    for (Int index = 0; index < in->stmts_used; index++) {
        const IRStmt *statement = in->stmts[index];
        if (statement->tag != Ist_WrTmp) continue;
        IRTemp temporary = statement->Ist.WrTmp.tmp;
        steps.items[temporary] = step_of(temporary, statement->Ist.WrTmp.data);
    }
}

static struct sum root_of(const IRExpr *address)
{
    if (address->tag == Iex_Const)
        return (struct sum){IRTemp_INVALID, (int64_t)address->Iex.Const.con->Ico.U64};
    struct sum sum = {address->Iex.RdTmp.tmp, 0};
    while (steps.items[sum.base].base != sum.base) {
        sum.offset += steps.items[sum.base].offset;
        sum.base = steps.items[sum.base].base;
    }
    return sum;
}

static bool is_data(struct site_shape site)
{
    return site.kind == SITE_READ || site.kind == SITE_WRITE;
}

/* Makes the longest run that starts at the first site, and returns its length. */
static size_t make_run(struct site_shape *sites, struct site_plan *plans, size_t count)
{
    int64_t limit = shapes.d1.line_bytes < MAX_RUN_BYTES ? shapes.d1.line_bytes : MAX_RUN_BYTES;
    struct sum first = root_of(plans[0].value);
    int64_t low = 0;
    int64_t high = sites[0].size < limit ? sites[0].size : limit;
    size_t length = 1;
    for (; length < count && length < MAX_RUN_LENGTH && is_data(sites[length]); length++) {
        struct sum next = root_of(plans[length].value);
        int64_t start = (int64_t)((uint64_t)next.offset - (uint64_t)first.offset);
        if (next.base != first.base || start < high - limit || start > limit) break;
        int64_t end = start + sites[length].size;
        if (end > low + limit) break;
        if (start < low) low = start;
        if (end > high) high = end;
    }
    for (size_t index = 0; index < length; index++)
        sites[index].run_offset =
            (uint8_t)(root_of(plans[index].value).offset - first.offset - low);
    sites[0].run_length = (uint8_t)length;
    plans[0].span = (unsigned)(length == 1 ? sites[0].size : high - low);
    plans[0].base = plans[0].value;
    plans[0].offset = (int32_t)low;
    return length;
}

void runs_find(struct site_shape *sites, struct site_plan *plans, size_t count)
{
    for (size_t index = 0; index < count;)
        index += is_data(sites[index]) ? make_run(sites + index, plans + index, count - index) : 1;
}
