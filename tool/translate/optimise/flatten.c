#include "tool/translate/optimise/flatten.h"

#include "tool/translate/optimise/plain.h"

static IRSB *out;
static bool is_plain;
static IRExpr **copies; /* by temporary of the input: the atom that stands for it, or NULL */

static struct piece_set known;
static IRExpr *known_values[STATE_WORDS][PIECES_PER_WORD];

static void begin(const IRSB *in, Int capacity)
{
    out = block_like(in, capacity);
    is_plain = true;
    SizeT bytes = (SizeT)in->tyenv->types_used * sizeof(IRExpr *);
    copies = VG_(memset)(LibVEX_Alloc(bytes), 0, bytes);
    known = (struct piece_set){0};
}

static void learn(struct piece piece, IRExpr *atom)
{
    pieces_add(&known, piece);
    known_values[piece.word][piece.number] = atom;
}

static void assign(IRTemp temporary, IRExpr *flat)
{
    is_plain &= is_plain_type(out->tyenv->types[temporary]);
    if (is_plain && flat->tag == Iex_Get)
        learn(piece_at(flat->Iex.Get.offset, flat->Iex.Get.ty), IRExpr_RdTmp(temporary));
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, flat));
}

static IRExpr *flat_form(IRExpr *expression);

static IRExpr *atom_for_tree(IRExpr *expression)
{
    IRExpr *flat = flat_form(expression);
    if (isIRAtom(flat)) return flat;
    IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, flat));
    assign(temporary, flat);
    return IRExpr_RdTmp(temporary);
}

static inline IRExpr *atom_for(IRExpr *expression)
{
    if (expression->tag == Iex_RdTmp) {
        IRExpr *copy = copies[expression->Iex.RdTmp.tmp];
        return copy ? copy : expression;
    }
    if (expression->tag != Iex_Const) return atom_for_tree(expression);
    is_plain &= expression->Iex.Const.con->tag <= Ico_U64;
    return expression;
}

static IRExpr *flat_read(IRExpr *get)
{
    is_plain &= is_piece(get->Iex.Get.offset, get->Iex.Get.ty);
    if (!is_plain) return get;
    struct piece piece = piece_at(get->Iex.Get.offset, get->Iex.Get.ty);
    return pieces_have(&known, piece) ? known_values[piece.word][piece.number] : get;
}

static IRExpr *flat_call(const IRExpr *call)
{
    IRExpr **arguments = shallowCopyIRExprVec(call->Iex.CCall.args);
    for (IRExpr **argument = arguments; *argument; argument++) *argument = atom_for(*argument);
    return IRExpr_CCall(call->Iex.CCall.cee, call->Iex.CCall.retty, arguments);
}

/* An atom, or one operation on atoms. As in Valgrind, an operator's last operand comes first. */
static IRExpr *flat_form(IRExpr *expression)
{
    switch (expression->tag) {
    case Iex_RdTmp:
    case Iex_Const: return atom_for(expression);
    case Iex_Get: return flat_read(expression);
    case Iex_CCall: return flat_call(expression);
    case Iex_Load:
        return IRExpr_Load(expression->Iex.Load.end, expression->Iex.Load.ty,
                           atom_for(expression->Iex.Load.addr));
    case Iex_Unop: return IRExpr_Unop(expression->Iex.Unop.op, atom_for(expression->Iex.Unop.arg));
    case Iex_Binop: {
        IRExpr *right = atom_for(expression->Iex.Binop.arg2);
        return IRExpr_Binop(expression->Iex.Binop.op, atom_for(expression->Iex.Binop.arg1), right);
    }
    case Iex_ITE: {
        IRExpr *if_false = atom_for(expression->Iex.ITE.iffalse);
        IRExpr *if_true = atom_for(expression->Iex.ITE.iftrue);
        return IRExpr_ITE(atom_for(expression->Iex.ITE.cond), if_true, if_false);
    }
    default: is_plain = false; return expression;
    }
}

static void add_assignment(IRTemp temporary, IRExpr *expression)
{
    IRExpr *flat = flat_form(expression);
    if (isIRAtom(flat))
        copies[temporary] = flat;
    else
        assign(temporary, flat);
}

static void add_write(Int offset, IRExpr *atom)
{
    IRType type = ir_type_of_atom(out->tyenv, atom);
    is_plain &= is_piece(offset, type);
    if (!is_plain) return;
    pieces_remove_overlapping(&known, piece_at(offset, type));
    learn(piece_at(offset, type), atom);
    addStmtToIRSB(out, IRStmt_Put(offset, atom));
}

static void add_statement(IRStmt *statement)
{
    IRExpr *first;
    switch (statement->tag) {
    case Ist_WrTmp: add_assignment(statement->Ist.WrTmp.tmp, statement->Ist.WrTmp.data); return;
    case Ist_Put: add_write(statement->Ist.Put.offset, atom_for(statement->Ist.Put.data)); return;
    case Ist_Store:
        first = atom_for(statement->Ist.Store.addr);
        statement =
            IRStmt_Store(statement->Ist.Store.end, first, atom_for(statement->Ist.Store.data));
        break;
    case Ist_AbiHint:
        first = atom_for(statement->Ist.AbiHint.base);
        statement =
            IRStmt_AbiHint(first, statement->Ist.AbiHint.len, atom_for(statement->Ist.AbiHint.nia));
        break;
    case Ist_Exit:
        first = atom_for(statement->Ist.Exit.guard);
        is_plain &= first->tag != Iex_Const;
        statement = IRStmt_Exit(first, statement->Ist.Exit.jk, statement->Ist.Exit.dst,
                                statement->Ist.Exit.offsIP);
        break;
    case Ist_NoOp: /* Valgrind may yet put a check of the code's bytes in its place. */
    case Ist_IMark: break;
    default: is_plain = false;
    }
    addStmtToIRSB(out, statement);
}

/* The block's end sets the instruction pointer by itself. */
static void drop_last_jump(void)
{
    const IRStmt *last = out->stmts[out->stmts_used - 1];
    if (last->tag == Ist_Put && last->Ist.Put.offset == out->offsIP &&
        eqIRAtom(last->Ist.Put.data, out->next))
        out->stmts_used--;
}

IRSB *flatten_block(const IRSB *in)
{
    begin(in, 2 * in->stmts_used);
    for (Int index = 0; index < in->stmts_used && is_plain; index++)
        add_statement(in->stmts[index]);
    out->next = atom_for(in->next);
    if (!is_plain) return NULL;
    drop_last_jump();
    return out;
}

IRSB *flatten_helpers(const IRSB *in, helper_specialiser *specialise)
{
    begin(in, 2 * in->stmts_used);
    for (Int index = 0; index < in->stmts_used; index++) {
        IRStmt *statement = in->stmts[index];
        IRExpr *cheaper = NULL;
        if (statement->tag == Ist_WrTmp && statement->Ist.WrTmp.data->tag == Iex_CCall) {
            const IRExpr *call = statement->Ist.WrTmp.data;
            cheaper = specialise(call->Iex.CCall.cee->name, call->Iex.CCall.args, in->stmts, index);
        }
        if (statement->tag == Ist_Exit) is_plain &= statement->Ist.Exit.guard->tag != Iex_Const;
        if (cheaper)
            assign(statement->Ist.WrTmp.tmp, flat_form(cheaper));
        else
            addStmtToIRSB(out, statement);
    }
    return is_plain ? out : NULL;
}
