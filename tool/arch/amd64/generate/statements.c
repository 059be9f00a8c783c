#include "tool/arch/amd64/generate/statements.h"

#include "tool/arch/amd64/generate/borrowed.h"
#include "tool/arch/amd64/generate/calls.h"
#include "tool/arch/amd64/generate/conditions.h"
#include "tool/arch/amd64/generate/exits.h"
#include "tool/arch/amd64/generate/memory.h"
#include "tool/arch/amd64/generate/scalar_operations.h"
#include "tool/arch/amd64/generate/state.h"
#include "tool/arch/amd64/generate/vector_operations.h"
#include "tool/arch/amd64/generate/vectors.h"

static struct node *operation_on(IROp operation, IRExpr *const *operands, unsigned count,
                                 IRType type)
{
    struct node *values[4] = {NULL};
    bool scalar = !vectors_hold(type);
    for (unsigned index = 0; index < count; index++) {
        values[index] = vectors_value(operands[index]);
        scalar &= !vectors_hold(type_of(operands[index]));
    }
    struct node *node = vectors_move(operation, values);
    if (node) return node;
    if (scalar && count <= 2) {
        struct node *left = as_integer(values[0]);
        node = scalar_operation(operation, left, values[1] ? as_integer(values[1]) : NULL);
    } else {
        node = vector_operation(operation, operands, count, type);
    }
    return node ? node : borrowed_operation(operation, operands, count, type);
}

static struct node *choice(const IRExpr *expression)
{
    struct node *if_true = vectors_typed_value(expression->Iex.ITE.iftrue);
    struct node *if_false = vectors_typed_value(expression->Iex.ITE.iffalse);
    return conditions_choose(node_of(expression->Iex.ITE.cond), if_true, if_false);
}

static struct node *value_of(const IRExpr *expression, IRType type)
{
    const __typeof__(expression->Iex) *parts = &expression->Iex;
    switch (expression->tag) {
    case Iex_Get: return state_get(parts->Get.offset, type);
    case Iex_GetI:
        return state_get_element(parts->GetI.descr, node_of(parts->GetI.ix), parts->GetI.bias);
    case Iex_Load: return memory_load(node_of(parts->Load.addr), type);
    case Iex_ITE: return choice(expression);
    case Iex_CCall: return calls_pure(parts->CCall.cee, parts->CCall.args);
    case Iex_Unop: return operation_on(parts->Unop.op, &parts->Unop.arg, 1, type);
    case Iex_Binop:
        return operation_on(parts->Binop.op, (IRExpr *[]){parts->Binop.arg1, parts->Binop.arg2}, 2,
                            type);
    case Iex_Triop: {
        const IRTriop *three = parts->Triop.details;
        return operation_on(three->op, (IRExpr *[]){three->arg1, three->arg2, three->arg3}, 3,
                            type);
    }
    case Iex_Qop: {
        const IRQop *four = parts->Qop.details;
        return operation_on(four->op, (IRExpr *[]){four->arg1, four->arg2, four->arg3, four->arg4},
                            4, type);
    }
    default: return vectors_value(expression);
    }
}

void statements_add(const IRStmt *statement)
{
    const __typeof__(statement->Ist) *parts = &statement->Ist;
    switch (statement->tag) {
    case Ist_NoOp:
    case Ist_AbiHint: break;
    case Ist_IMark: state_start_instruction(parts->IMark.addr, parts->IMark.len); break;
    case Ist_WrTmp:
        nodes.values[parts->WrTmp.tmp] =
            value_of(parts->WrTmp.data, nodes.types->types[parts->WrTmp.tmp]);
        break;
    case Ist_Put:
        state_put(parts->Put.offset, vectors_value(parts->Put.data), type_of(parts->Put.data));
        break;
    case Ist_PutI: {
        const IRPutI *put = parts->PutI.details;
        state_put_element(put->descr, node_of(put->ix), put->bias, vectors_value(put->data));
        break;
    }
    case Ist_Store:
        memory_store(node_of(parts->Store.addr), vectors_value(parts->Store.data),
                     type_of(parts->Store.data));
        break;
    case Ist_LoadG: memory_load_if(parts->LoadG.details); break;
    case Ist_StoreG: memory_store_if(parts->StoreG.details); break;
    case Ist_CAS: memory_compare_and_swap(parts->CAS.details); break;
    case Ist_MBE: memory_fence(); break;
    case Ist_Dirty:
        calls_dirty(parts->Dirty.details);
        exit_rules.warm = (struct span){0}; /* it may change the caches */
        break;
    case Ist_Exit:
        exits_add(parts->Exit.guard, IRExpr_Const(parts->Exit.dst), parts->Exit.jk);
        break;
    default: VG_(tool_panic)("an unknown kind of statement; run with --inline-code=no");
    }
}
