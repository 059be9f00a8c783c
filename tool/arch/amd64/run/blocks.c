#include "tool/arch/amd64/run/blocks.h"

#include <libvex_trc_values.h>

#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/faults.h"
#include "tool/arch/amd64/run/slices.h"
#include "tool/arch/inline_code.h"

#define RECENT_BITS 14
#define RECENT_FACTOR 0x61c88647
/* Discarded code is not reused. All is thrown away once it is this much, and most of the whole. */
#define MANY_DISCARDED 16384
#define DISCARDED_PER_LISTED 3

/* A branch that is not linked leads to a call of `link_gate`, which this follows. All code is below
 * 2 GiB. */
#define CALL_BYTES 5
struct __attribute__((packed)) link {
    Addr target;
    uint32_t branch_end, next;
    bool warm;
};

/* The targets of computed jumps. An empty place names address 0, and `search_gate`. */
static struct recent {
    Addr address;
    const void *entry;
} recents[1 << RECENT_BITS];

static VgHashTable *table;
static size_t discarded;
static const void *link_gate, *search_gate, *dispatcher_search, *dispatcher_exit;

static struct recent *recent_for(Addr address)
{
    return &recents[(uint32_t)address * RECENT_FACTOR >> (32 - RECENT_BITS)];
}

static struct onward have_translated(Addr address, VexGuestAMD64State *state)
{
    state->guest_RIP = address;
    return (struct onward){dispatcher_search, (UWord)state};
}

static const void *join(struct link *link, struct block_code *block)
{
    const void *entry = link->warm ? block->warm_entry : block->entry;
    asm_aim((uint8_t *)(Addr)link->branch_end, entry);
    link->next = (uint32_t)(Addr)block->links;
    block->links = link;
    return entry;
}

static struct onward follow_link(UWord first, UWord second, VexGuestAMD64State *state)
{
    (void)second;
    struct link *link = (struct link *)first;
    struct block_code *block = VG_(HT_lookup)(table, link->target);
    return block ? (struct onward){join(link, block), 0} : have_translated(link->target, state);
}

static struct onward search(UWord address, UWord second, VexGuestAMD64State *state)
{
    (void)second;
    const struct block_code *block = VG_(HT_lookup)(table, address);
    if (!block) return have_translated(address, state);
    *recent_for(address) = (struct recent){address, block->entry};
    return (struct onward){block->entry, 0};
}

static struct onward leave(UWord address, UWord reason, VexGuestAMD64State *state)
{
    state->guest_RIP = address;
    return (struct onward){dispatcher_exit, reason};
}

void inline_code_discard(Addr address)
{
    struct block_code *block = table ? VG_(HT_remove)(table, address) : NULL;
    if (!block) return;
    for (struct link *link = block->links; link; link = (struct link *)(Addr)link->next)
        asm_aim((uint8_t *)(Addr)link->branch_end, (uint8_t *)link - CALL_BYTES);
    if (recent_for(address)->address == address)
        *recent_for(address) = (struct recent){0, search_gate};
    discarded++;
}

/* A block is listed only when it is entered, since Valgrind also translates just to print. */
static struct onward enter(UWord first, UWord linked, VexGuestAMD64State *state)
{
    struct block_code *block = (struct block_code *)first;
    if (!linked) return (struct onward){block->entry, 0};
    if (!block->is_listed) VG_(HT_add_node)(table, block);
    block->is_listed = true;
    return slices_enter(block, state);
}

void blocks_start(const VexTranslateArgs *translation)
{
    table = VG_(HT_construct)("beachcache");
    dispatcher_search = translation->disp_cp_xindir;
    dispatcher_exit = translation->disp_cp_xassisted;
    enum part part = arena_enter(PART_ROUTINES);
    link_gate = asm_next;
    asm_stack(OP_POP, RDI);
    gates_go_to(follow_link);
    recent_for(0)->entry = search_gate = asm_next;
    asm_load(8, RDI, direct(RCX));
    gates_go_to(search);
    arena_enter(part);
}

size_t blocks_count(void)
{
    return VG_(HT_count_nodes)(table);
}

struct block_code *blocks_new(Addr address)
{
    if (arena_is_full() || discarded > MANY_DISCARDED + DISCARDED_PER_LISTED * blocks_count()) {
        discard_all_translations();
        tl_assert(blocks_count() == 0);
        arena_empty();
        faults_forget();
        discarded = 0;
    }
    enum part part = arena_enter(PART_RARE);
    struct block_code *block = (struct block_code *)VG_ROUNDUP(asm_next, sizeof(Addr));
    *block = (struct block_code){.address = address};
    asm_next = (uint8_t *)(block + 1);
    arena_enter(part);
    return block;
}

void blocks_write_stub(struct block_code *block, bool linked, VexTranslateArgs *translation)
{
    uint8_t *next = asm_next;
    asm_next = translation->host_bytes;
    asm_constant(RDI, (Addr)block);
    asm_constant(RSI, linked);
    asm_constant(RAX, (Addr)enter);
    asm_constant(RCX, (Addr)gates.from_dispatcher);
    asm_op(4, OP_JUMP, 0, direct(RCX));
    *translation->host_bytes_used = (Int)(asm_next - translation->host_bytes);
    asm_next = next;
}

static void add_link(uint8_t *branch_end, Addr target, bool warm)
{
    enum part part = arena_enter(PART_RARE);
    asm_aim(branch_end, asm_next);
    struct link *link = (struct link *)asm_call(link_gate);
    *link = (struct link){target, (uint32_t)(Addr)branch_end, 0, warm};
    asm_next = (uint8_t *)(link + 1);
    arena_enter(part);
    struct block_code *block = VG_(HT_lookup)(table, target);
    if (block) join(link, block);
}

void blocks_branch_to(enum condition condition, Addr target, bool warm)
{
    add_link(asm_jump(condition, NULL), target, warm);
}

void blocks_call(Addr target)
{
    add_link(asm_call(NULL), target, false);
}

/* Each has its own look-up, so that the host predicts it on its own. */
void blocks_jump(unsigned opcode)
{
    struct operand place = indexed(recents, RAX, sizeof *recents / 2);
    asm_multiply(4, RAX, direct(RCX), RECENT_FACTOR);
    asm_immediate(4, OP_SHR, direct(RAX), 32 - RECENT_BITS);
    asm_op(4, OP_ADD, RAX, direct(RAX));
    asm_op(8, OP_CMP, RCX, place);
    place.offset += (int32_t)offsetof(struct recent, entry);
    asm_load(8, RAX, place);
    asm_op(8, OP_MOVE_IF | IF_NOT_ZERO, RAX, at_static(&search_gate));
    asm_op(4, opcode, 0, direct(RAX));
}

static unsigned reason_for(IRJumpKind kind)
{
    switch (kind) {
    case Ijk_Boring:
    case Ijk_Call:
    case Ijk_Ret: return VEX_TRC_JMP_BORING;
    case Ijk_ClientReq: return VEX_TRC_JMP_CLIENTREQ;
    case Ijk_Yield: return VEX_TRC_JMP_YIELD;
    case Ijk_EmWarn: return VEX_TRC_JMP_EMWARN;
    case Ijk_EmFail: return VEX_TRC_JMP_EMFAIL;
    case Ijk_NoDecode: return VEX_TRC_JMP_NODECODE;
    case Ijk_MapFail: return VEX_TRC_JMP_MAPFAIL;
    case Ijk_InvalICache: return VEX_TRC_JMP_INVALICACHE;
    case Ijk_NoRedir: return VEX_TRC_JMP_NOREDIR;
    case Ijk_SigILL: return VEX_TRC_JMP_SIGILL;
    case Ijk_SigTRAP: return VEX_TRC_JMP_SIGTRAP;
    case Ijk_SigSEGV: return VEX_TRC_JMP_SIGSEGV;
    case Ijk_SigBUS: return VEX_TRC_JMP_SIGBUS;
    case Ijk_Sys_syscall: return VEX_TRC_JMP_SYS_SYSCALL;
    case Ijk_Sys_int32: return VEX_TRC_JMP_SYS_INT32;
    case Ijk_Sys_int210: return VEX_TRC_JMP_SYS_INT210;
    default: VG_(tool_panic)("an unknown kind of jump; run with --inline-code=no");
    }
}

void blocks_exit(IRJumpKind kind)
{
    asm_constant(RSI, reason_for(kind));
    gates_go_to(leave);
}
