#include "tool/waiting/work_clock.h"

#include "tool/arch/idioms.h"
#include "tool/base/ir.h"
#include "tool/calls/stacks.h"
#include "tool/feature.h"

/* glibc's vector loop takes about 12 instructions for 128 bytes. */
#define WORK_FOR_BYTES(bytes) ((bytes)*3 / 32)
#define LEAST_DISCOUNTED_BYTES 256

/* A spin hint makes Valgrind end the thread's time slice within a few hundred blocks. */
#define LONGEST_SPINNING_SLICE 8000

struct thread_clock {
    uint64_t work; /* while it is not running */
    unsigned pauses;
    bool was_spinning;
};

struct work_clock work_clock;

static struct thread_clock *clocks;
static ThreadId running;
static uint64_t slice_start;

static void discount(uint64_t instructions)
{
    work_clock.process_offset += instructions;
    work_clock.thread_offset += instructions;
}

static void set_pauses(unsigned pauses)
{
    uint64_t now = meter_instructions();
    if (work_clock.pauses) discount(now - work_clock.paused_at);
    work_clock.paused_at = now;
    work_clock.pauses = pauses;
}

void work_clock_pause(bool pause)
{
    set_pauses(pause ? work_clock.pauses + 1 : work_clock.pauses - (work_clock.pauses > 0));
}

static void start(void)
{
    clocks = memory_allocate(VG_N_THREADS * sizeof *clocks);
}

static void create_thread(ThreadId parent, ThreadId thread)
{
    (void)parent;
    clocks[thread] = (struct thread_clock){0};
}

static void switch_thread(ThreadId thread)
{
    clocks[running].work = work_of_thread();
    clocks[running].pauses = work_clock.pauses;
    running = thread;
    set_pauses(clocks[thread].pauses);
    work_clock.thread_offset = work_clock_raw() - clocks[thread].work;
}

/* Code that waits is not watched. But a short slice that starts and ends in it did little else. */
static void end_slice(void)
{
    uint64_t now = meter_instructions(), length = now - slice_start;
    bool spinning = meter.account && stacks_context()->function->waits;
    if (spinning && clocks[running].was_spinning && length <= LONGEST_SPINNING_SLICE &&
        !work_clock.pauses)
        discount(length);
    clocks[running].was_spinning = spinning;
    slice_start = now;
}

static void before_repeat(UWord bytes)
{
    if (bytes < LEAST_DISCOUNTED_BYTES || !meter.collecting || work_clock.pauses) return;
    discount(bytes - WORK_FOR_BYTES(bytes));
    if (work_clock.discounted) work_clock.discounted(bytes - WORK_FOR_BYTES(bytes));
}

static IRSB *call_before(const IRSB *in, Int position, Int count_offset)
{
    IRSB *out = deepCopyIRSBExceptStmts(in);
    for (Int index = 0; index < in->stmts_used; index++) {
        if (index == position)
            IR_CALL(out, NULL, before_repeat,
                    mkIRExprVec_1(ir_value(out, IRExpr_Get(count_offset, Ity_I64))));
        addStmtToIRSB(out, in->stmts[index]);
    }
    return out;
}

/* Each further byte runs a block that starts with the instruction. The first comes at the end of
 * another block, where the whole count is in its register at the test for zero. */
static IRSB *watch_repeats(IRSB *in)
{
    const IRStmt *last = NULL;
    Int instructions = 0, test = 0;
    for (Int index = 0; index < in->stmts_used; index++) {
        const IRStmt *statement = in->stmts[index];
        if (statement->tag == Ist_IMark) last = statement, instructions++, test = 0;
        if (statement->tag == Ist_Exit && !test) test = index;
    }
    if (instructions < 2 || !test) return in;
    Int count_offset = arch_byte_repeat_count(last->Ist.IMark.addr, last->Ist.IMark.len);
    return count_offset < 0 ? in : call_before(in, test, count_offset);
}

FEATURE(work_clock) = {
    .start = start,
    .prepare_block = watch_repeats,
    .thread_created = create_thread,
    .thread_switched = switch_thread,
    .slice_ended = end_slice,
};
