/* Shorthand for writing flat IR. */
#ifndef TOOL_BASE_IR_H
#define TOOL_BASE_IR_H

#include "tool/arch/arch.h"

static inline IRExpr *ir_word(UWord value)
{
    return mkIRExpr_HWord(value);
}

static inline IRExpr *ir_pointer(const void *pointer)
{
    return mkIRExpr_HWord((HWord)pointer);
}

/* As typeOfIRExpr(), and much faster. */
static inline IRType ir_type_of_atom(const IRTypeEnv *types, const IRExpr *atom)
{
    return atom->tag == Iex_RdTmp ? types->types[atom->Iex.RdTmp.tmp]
                                  : typeOfIRConst(atom->Iex.Const.con);
}

/* Evaluates an expression into a new temporary. */
static inline IRExpr *ir_value(IRSB *out, IRExpr *expression)
{
    IRTemp temporary = newIRTemp(out->tyenv, typeOfIRExpr(out->tyenv, expression));
    addStmtToIRSB(out, IRStmt_WrTmp(temporary, expression));
    return IRExpr_RdTmp(temporary);
}

/* Calls a C function that does not look at the program's registers, if the guard holds. NULL is a
 * guard that always does. */
static inline IRDirty *ir_call_lightly(IRSB *out, IRExpr *guard, const char *name, void *function,
                                       IRExpr **arguments)
{
    IRDirty *call = unsafeIRDirty_0_N(0, name, VG_(fnptr_to_fnentry)(function), arguments);
    if (guard) call->guard = guard;
    addStmtToIRSB(out, IRStmt_Dirty(call));
    return call;
}

static inline void ir_may_read_registers(IRDirty *call)
{
    call->nFxState = 1;
    call->fxState[0] = (__typeof__(call->fxState[0])){Ifx_Read, arch_integer_registers.offset,
                                                      arch_integer_registers.size, 0, 0};
}

/* The function may read the program's integer registers. */
#define IR_CALL(out, guard, function, arguments)                                                   \
    ir_may_read_registers(ir_call_lightly(out, guard, #function, (void *)(function), arguments))

#endif
