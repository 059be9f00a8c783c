#include "tool/translate/optimise/sweep.h"

#include "tool/translate/optimise/plain.h"

static bool *is_used;                /* by temporary */
static struct piece_set overwritten; /* later in the block, before anything can see them */
static struct piece_set may_lag;     /* when memory is accessed */

static void find_lagging(precision_test *must_be_current, VexRegisterUpdates updates)
{
    may_lag = (struct piece_set){0};
    if (updates == VexRegUpdAllregsAtMemAccess) return;
    for (IRType type = Ity_I8; type <= Ity_I64; type++) {
        Int bytes = sizeofIRType(type);
        for (Int offset = 0; is_piece(offset, type); offset += bytes)
            if (!must_be_current(offset, offset + bytes - 1, updates))
                pieces_add(&may_lag, piece_at(offset, type));
    }
}

static void note_access(void)
{
    for (size_t word = 0; word < STATE_WORDS; word++)
        overwritten.words[word] &= may_lag.words[word];
}

/* As in Valgrind, a read or a load protects earlier writes even if its value is not used. */
static bool is_overwritten(const IRSB *in, const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_Put: {
        struct piece piece = piece_at(statement->Ist.Put.offset,
                                      ir_type_of_atom(in->tyenv, statement->Ist.Put.data));
        if (pieces_have(&overwritten, piece)) return true;
        pieces_add(&overwritten, piece);
        break;
    }
    case Ist_WrTmp: {
        const IRExpr *data = statement->Ist.WrTmp.data;
        if (data->tag == Iex_Load) note_access();
        if (data->tag == Iex_Get)
            pieces_remove_overlapping(&overwritten,
                                      piece_at(data->Iex.Get.offset, data->Iex.Get.ty));
        break;
    }
    case Ist_Store: note_access(); break;
    case Ist_Exit:
    case Ist_AbiHint: overwritten = (struct piece_set){0}; break;
    default: break;
    }
    return false;
}

static inline void use(const IRExpr *atom)
{
    if (atom->tag == Iex_RdTmp) is_used[atom->Iex.RdTmp.tmp] = true;
}

static void use_operands(const IRExpr *flat)
{
    switch (flat->tag) {
    case Iex_Load: use(flat->Iex.Load.addr); break;
    case Iex_Unop: use(flat->Iex.Unop.arg); break;
    case Iex_Binop: use(flat->Iex.Binop.arg1), use(flat->Iex.Binop.arg2); break;
    case Iex_ITE:
        use(flat->Iex.ITE.cond), use(flat->Iex.ITE.iftrue), use(flat->Iex.ITE.iffalse);
        break;
    case Iex_CCall:
        for (IRExpr **argument = flat->Iex.CCall.args; *argument; argument++) use(*argument);
        break;
    default: use(flat);
    }
}

/* If it is, so are its operands. */
static bool is_needed(const IRStmt *statement)
{
    switch (statement->tag) {
    case Ist_WrTmp:
        if (!is_used[statement->Ist.WrTmp.tmp]) return false;
        use_operands(statement->Ist.WrTmp.data);
        return true;
    case Ist_Put: use(statement->Ist.Put.data); return true;
    case Ist_Store: use(statement->Ist.Store.addr), use(statement->Ist.Store.data); return true;
    case Ist_AbiHint:
        use(statement->Ist.AbiHint.base), use(statement->Ist.AbiHint.nia);
        return true;
    case Ist_Exit: use(statement->Ist.Exit.guard); return true;
    default: return statement->tag != Ist_NoOp;
    }
}

static inline IRSB *sweep(const IRSB *in, bool drops_writes)
{
    SizeT bytes = (SizeT)in->tyenv->types_used * sizeof *is_used;
    is_used = VG_(memset)(LibVEX_Alloc(bytes), 0, bytes);
    use(in->next);
    IRSB *out = block_like(in, in->stmts_used);
    Int first = in->stmts_used;
    for (Int index = in->stmts_used; index-- > 0;) {
        IRStmt *statement = in->stmts[index];
        if (!(drops_writes && is_overwritten(in, statement)) && is_needed(statement))
            out->stmts[--first] = statement;
    }
    out->stmts += first;
    out->stmts_size = out->stmts_used = in->stmts_used - first;
    return out;
}

IRSB *sweep_temporaries(const IRSB *in)
{
    return sweep(in, false);
}

IRSB *sweep_writes(const IRSB *in, precision_test *must_be_current, VexRegisterUpdates updates)
{
    static VexRegisterUpdates latest = VexRegUpd_INVALID;
    if (updates != latest) find_lagging(must_be_current, latest = updates);
    overwritten = (struct piece_set){0};
    pieces_add(&overwritten, piece_at(in->offsIP, ir_type_of_atom(in->tyenv, in->next)));
    return sweep(in, true);
}
