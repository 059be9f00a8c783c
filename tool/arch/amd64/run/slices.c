#include "tool/arch/amd64/run/slices.h"

#include "tool/arch/amd64/run/arena.h"
#include "tool/costs/meter.h"
#include "tool/simulate/crowding.h"
#include "tool/simulate/simulate.h"

/* Instructions, reads and writes that pass for one of the blocks that Valgrind counts, which are
 * those that a backward or a computed jump leads to. */
#define EVENTS_PER_BLOCK 32

static struct onward charge(const struct block_code *block, VexGuestAMD64State *state, Int blocks)
{
    int64_t left = (int64_t)(Int)state->host_EvC_COUNTER - blocks;
    state->host_EvC_COUNTER = (UInt)(left < 0 ? -1 : left);
    if (left >= 0) return (struct onward){block->entry, 0};
    state->guest_RIP = block->address;
    return (struct onward){(const void *)state->host_EvC_FAILADDR, (UWord)state};
}

/* The slice may be a short one, such as follows a spin hint. */
struct onward slices_enter(const struct block_code *block, VexGuestAMD64State *state)
{
    meter_run_out_within(((uint64_t)state->host_EvC_COUNTER + 1) * EVENTS_PER_BLOCK);
    return charge(block, state, 1);
}

/* If every block has been discarded, the slice ends, so that none is entered again. */
static struct onward rewind_and_charge(UWord block, VexGuestAMD64State *state, Int blocks)
{
    simulate_rewind();
    return charge((struct block_code *)block, state,
                  crowding_review(blocks_count()) ? INT32_MAX : blocks);
}

static struct onward clock_ran_out(UWord block, UWord second, VexGuestAMD64State *state)
{
    (void)second;
    return rewind_and_charge(block, state, CLOCK_EVENTS / EVENTS_PER_BLOCK);
}

static struct onward check_failed(UWord block, UWord second, VexGuestAMD64State *state)
{
    (void)second;
    if (meter_needs_rewind()) return rewind_and_charge(block, state, 0);
    return charge((struct block_code *)block, state, 0);
}

void slices_write_check(const struct block_code *block, bool counts_itself)
{
    if (counts_itself) {
        asm_op(4, OP_DEC, 0, in_state(offsetof(VexGuestAMD64State, host_EvC_COUNTER)));
        asm_jump(IF_SIGN, arena_next(PART_RARE));
    }
    asm_op(8, OP_TEST, CLOCK, direct(CLOCK));
    arena_branch_off(IF_SIGN);
    asm_constant(RDI, (Addr)block);
    gates_go_to(counts_itself ? check_failed : clock_ran_out);
    arena_enter(PART_USUAL);
}
