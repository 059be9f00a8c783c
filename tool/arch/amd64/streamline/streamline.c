#include "tool/arch/streamline.h"

#include <libvex_guest_amd64.h>

#include "tool/arch/amd64/streamline/vector_lanes.h"
#include "tool/arch/inline_code.h"

#define OFFSET(name) ((Int)offsetof(VexGuestAMD64State, guest_##name))

/* Valgrind does not compute flags. It keeps the number of the latest operation, and three operands.
 * These operations, in their four sizes, do not use the last one or two. */
enum { FIRST_ADD = 1, LAST_SUBTRACT = 8, FIRST_LOGIC = 17, LAST_LOGIC = 20 };

static bool writes(const IRStmt *statement, Int first, Int last)
{
    return statement->tag == Ist_Put && statement->Ist.Put.offset >= first &&
           statement->Ist.Put.offset <= last;
}

/* Valgrind zeroes unused operands for Memcheck's sake. */
static void drop_unused_operands(IRSB *block)
{
    Int first_unused = OFFSET(CC_NDEP) + 1;
    for (Int index = 0; index < block->stmts_used; index++) {
        const IRStmt *statement = block->stmts[index];
        if (statement->tag == Ist_IMark) first_unused = OFFSET(CC_NDEP) + 1;
        if (statement->tag != Ist_Put || statement->Ist.Put.data->tag != Iex_Const) continue;
        uint64_t value = statement->Ist.Put.data->Iex.Const.con->Ico.U64;
        if (writes(statement, first_unused, OFFSET(CC_NDEP))) block->stmts[index] = IRStmt_NoOp();
        if (statement->Ist.Put.offset != OFFSET(CC_OP)) continue;
        if (value >= FIRST_ADD && value <= LAST_SUBTRACT) first_unused = OFFSET(CC_NDEP);
        if (value >= FIRST_LOGIC && value <= LAST_LOGIC) first_unused = OFFSET(CC_DEP2);
    }
}

IRSB *streamline_block(IRSB *block, bool registers_may_lag)
{
    if (!inline_code_available() || !registers_may_lag) return block;
    drop_unused_operands(block);
    return vector_lanes_rewrite(block);
}
