#include "tool/arch/amd64/model/requests.h"

#include "tool/arch/amd64/generate/exits.h"
#include "tool/arch/amd64/generate/integers.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"
#include "tool/arch/amd64/model/hit_tests.h"
#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/inline_code.h"
#include "tool/base/memory.h"
#include "tool/simulate/levels.h"
#include "tool/simulate/simulate.h"

/* In place of the address of a guarded access that is not made. */
#define NO_ACCESS (-1)

struct request {
    enum { STRETCH, FETCH, DATA, GUARDED, BYPASS, EXPIRY } kind;
    void *subject; /* a stretch or a site */
    Addr address;  /* or the offset from the operand */
    unsigned span;
};

static VECTOR(struct request) requests;
static bool may_skip;
static struct block_code *present_block;
static uint8_t *bypass_end;
static struct node *first_stretch; /* if the block starts with it */
static struct node *warm_start;    /* that, if a fetch has been moved before it */
static int32_t ticks[SIDE_COUNT];  /* since the stretch began */

static void count_stretch(const struct stretch *stretch)
{
    static const void *arming_gates[2];
    bool vectors = registers_temporaries() & VECTOR_TEMPORARIES;
    if (!arming_gates[vectors]) arming_gates[vectors] = gates_keeping((void *)stretch_arm, vectors);
    if (stretch->clock_step) {
        asm_constant(RAX, stretch->clock_step);
        asm_op(8, OP_ADD, CLOCK, direct(RAX));
    }
    /* Through a register, recent hosts pass a stored value on to the next load at no cost. */
    asm_constant(RAX, (Addr)stretch->pending);
    asm_op(8, OP_INC, 0, at(RAX, 0));
    arena_branch_off(IF_ZERO);
    asm_constant(RAX, (Addr)stretch);
    asm_call(arming_gates[vectors]);
    arena_rejoin();
}

static void write_stretch(struct node *node)
{
    if (node == warm_start) present_block->warm_entry = asm_next;
    count_stretch(node->subject);
}

static void write_guarded(struct node *node)
{
    struct operand address = address_in(node);
    asm_immediate(8, OP_CMP, direct(address.base), NO_ACCESS);
    uint8_t *skip = asm_jump(IF_ZERO, NULL);
    count_stretch(((struct site *)node->subject)->stretch);
    hit_tests_write_data(node, address);
    asm_aim(skip, asm_next);
}

static void test_simulating(void)
{
    asm_immediate(1, OP_CMP, at_static(&meter.simulating), 0);
}

static void write_bypass(struct node *node)
{
    (void)node;
    test_simulating();
    bypass_end = asm_jump(IF_ZERO, NULL);
}

static void write_expiry(struct node *node)
{
    test_simulating();
    arena_branch_off(IF_NOT_ZERO);
    asm_constant(RAX, (uint64_t)node->constant);
    asm_store(8, in_state(STATE_OFFSET(CMSTART)), RAX);
    asm_immediate(8, OP_STORE, in_state(STATE_OFFSET(CMLEN)), 1);
    asm_constant(RDI, present_block->address);
    blocks_exit(Ijk_InvalICache);
    arena_enter(PART_USUAL);
}

/* A block's first fetch goes before its stretch, so that a block that has just fetched the same
 * line can enter past it. */
static void add_fetch(const struct request *request)
{
    struct site *site = request->subject;
    Addr line_bytes = (Addr)1 << levels.first[SIDE_CODE].stamped.map.line_bits;
    Addr last_line = (request->address + site->shape.size - 1) & -line_bytes;
    bool leads = first_stretch == nodes.last && request->address == present_block->address &&
                 request->address >= last_line && !may_skip;
    struct node *node =
        hit_tests_fetch(site, request->address, leads ? LEADING_FETCH : ticks[SIDE_CODE]++);
    if (leads) {
        node_move_after(node, nodes.first);
        warm_start = first_stretch;
    }
    if (!may_skip) exit_rules.warm = (struct span){last_line, last_line + line_bytes};
}

bool requests_add(const IRStmt *statement)
{
    const struct request *request = &requests.items[statement->Ist.Put.offset - PLACEHOLDER_BASE];
    struct node *node;
    switch (request->kind) {
    case STRETCH:
        node = node_effect(node_add(write_stretch, 0, NULL, NULL), 0);
        node->subject = request->subject;
        first_stretch = node->previous == nodes.first ? node : NULL;
        ticks[SIDE_CODE] = ticks[SIDE_DATA] = 0;
        break;
    case FETCH: add_fetch(request); break;
    case DATA:
        hit_tests_data(request->subject, node_of(statement->Ist.Put.data),
                       (int32_t)request->address, request->span, ticks[SIDE_DATA]++);
        break;
    case GUARDED:
        node = node_add(write_guarded, 0, as_integer(node_of(statement->Ist.Put.data)), NULL);
        node_effect(node, 0)->subject = request->subject;
        node->span = ((struct site *)node->subject)->shape.size;
        break;
    case BYPASS: node_effect(node_add(write_bypass, 0, NULL, NULL), ALL_SLOTS); return true;
    case EXPIRY:
        node = node_effect(node_add(write_expiry, 0, NULL, NULL), ALL_SLOTS);
        node->constant = (int64_t)request->address;
    }
    return false;
}

void requests_clear(void)
{
    requests.count = 0;
    may_skip = false;
}

/* What threads do to each other's lines in other models depends on Valgrind's own slices. */
bool requests_may_leave_clock(void)
{
    return may_skip || !simulate_has_default_caches();
}

void requests_start_block(struct block_code *block)
{
    present_block = block;
    warm_start = NULL;
}

void requests_start_twin(void)
{
    asm_aim(bypass_end, asm_next);
}

static void add_placeholder(IRSB *out, struct request request, IRExpr *operand)
{
    Int offset = PLACEHOLDER_BASE + (Int)requests.count;
    addStmtToIRSB(out, IRStmt_Put(offset, operand ? operand : mkIRExpr_HWord(0)));
    VECTOR_PUSH(requests, request);
    may_skip |= request.kind == BYPASS || request.kind == EXPIRY;
}

void inline_stretch(IRSB *out, struct stretch *stretch)
{
    add_placeholder(out, (struct request){STRETCH, stretch, 0, 0}, NULL);
}

void inline_fetch(IRSB *out, struct site *site, Addr address)
{
    add_placeholder(out, (struct request){FETCH, site, address, 0}, NULL);
}

void inline_data_run(IRSB *out, struct site *site, IRExpr *base, int32_t offset, unsigned span)
{
    add_placeholder(out, (struct request){DATA, site, (Addr)(Word)offset, span}, base);
}

void inline_guarded(IRSB *out, struct site *site, IRExpr *guard, IRExpr *address)
{
    add_placeholder(out, (struct request){GUARDED, site, 0, 0},
                    ir_value(out, IRExpr_ITE(guard, address, ir_word((UWord)NO_ACCESS))));
}

void inline_bypass_when_skipping(IRSB *out)
{
    add_placeholder(out, (struct request){.kind = BYPASS}, NULL);
}

void inline_expire_when_simulating(IRSB *out, Addr code_address)
{
    add_placeholder(out, (struct request){.kind = EXPIRY, .address = code_address}, NULL);
}
