#include "tool/process/threads.h"

#include "tool/base/messages.h"
#include "tool/calls/guises.h"
#include "tool/calls/stacks.h"
#include "tool/calls/transfers.h"
#include "tool/costs/stretches.h"
#include "tool/feature.h"
#include "tool/options.h"
#include "tool/regions/regions.h"
#include "tool/simulate/levels.h"

struct thread {
    struct stack *stack; /* out of date while the thread runs */
    bool collecting;
    bool has_run;
    unsigned waits;
};

static struct thread *threads; /* by id */
static ThreadId running, main_thread = 1;
static bool instrumenting, in_forked_child;

ThreadId threads_running(void)
{
    return running;
}

ThreadId threads_main(void)
{
    return main_thread;
}

bool threads_in_forked_child(void)
{
    return in_forked_child;
}

bool threads_has_run(ThreadId id)
{
    return threads[id].has_run;
}

static void note_skipping(void)
{
    static bool noted;
    if (!noted && options.cache_sim)
        message_note("Part of the run was skipped, and did not warm the caches for the rest.");
    noted = true;
    transfers_mark_skipped();
}

void threads_refresh(void)
{
    const struct thread *thread = &threads[running];
    const struct region *region = regions_current(running);
    bool simulating = instrumenting && region->selected;
    bool collecting = simulating && thread->collecting;
    if (!simulating) note_skipping();
    if (simulating != meter.simulating || collecting != (meter.collecting != 0))
        meter_set(simulating, collecting);
    if (simulating) levels_select(running);
    const struct scope *scope =
        collecting ? scopes_for(running, region->id, thread->waits > 0) : NULL;
    stretches_set_scope(guises_in_use ? scopes_in_guise(scope, stacks_context()->guise) : scope);
}

void threads_switch_to(ThreadId id)
{
    if (id == running || id == VG_INVALID_THREADID) return;
    threads[running].stack = stacks_run(threads[id].stack);
    running = id;
    threads_refresh();
    FEATURES_CALL(thread_switched, id);
}

void threads_set_instrumenting(bool on)
{
    instrumenting = on;
    threads_refresh();
}

bool threads_instrumenting(void)
{
    return instrumenting;
}

void threads_toggle_collecting(void)
{
    threads[running].collecting = !threads[running].collecting;
    threads_refresh();
}

void threads_set_waiting(bool waiting)
{
    unsigned *waits = &threads[running].waits;
    *waits = waiting ? *waits + 1 : *waits - (*waits > 0);
    threads_refresh();
}

void threads_forked(ThreadId id)
{
    threads_switch_to(id);
    for (ThreadId other = 1; other < VG_N_THREADS; other++) threads[other].has_run = other == id;
    main_thread = id;
    in_forked_child = true;
}

static void create_thread(ThreadId parent, ThreadId id)
{
    threads_switch_to(parent);
    if (threads[id].stack) stacks_free(threads[id].stack);
    threads[id] = (struct thread){
        .stack = stacks_new(parent == VG_INVALID_THREADID ? ROOT_START : ROOT_THREADS,
                            options.separate_threads ? id : ALL_THREADS),
        .collecting = options.collect_atstart,
        .has_run = true,
    };
    levels_clear(id);
    FEATURES_CALL(thread_created, parent, id);
}

/* Its stack stays until the id is used again, since some stack must be the running one. */
static void exit_thread(ThreadId id)
{
    threads_switch_to(id);
    stacks_deactivate((Addr)-1, false);
    FEATURES_CALL(thread_exited, id);
}

static void start_slice(ThreadId id, ULong blocks)
{
    (void)blocks;
    threads_switch_to(id);
    if (running_stack.adrift) transfers_locate(VG_(get_IP)(id), VG_(get_SP)(id));
}

static void end_slice(ThreadId id, ULong blocks)
{
    (void)id, (void)blocks;
    FEATURES_CALL(slice_ended);
}

static void before_handler(ThreadId id, Int signal, Bool on_alternate_stack)
{
    (void)signal, (void)on_alternate_stack;
    threads_switch_to(id);
    transfers_interrupt(VG_(get_IP)(id), VG_(get_SP)(id));
}

static void after_handler(ThreadId id, Int signal)
{
    threads_switch_to(id);
    transfer_adrift();
    FEATURES_CALL(handler_returned, signal);
}

void threads_register(void)
{
    VG_(track_pre_thread_ll_create)(create_thread);
    VG_(track_pre_thread_ll_exit)(exit_thread);
    VG_(track_start_client_code)(start_slice);
    VG_(track_stop_client_code)(end_slice);
    VG_(track_pre_deliver_signal)(before_handler);
    VG_(track_post_deliver_signal)(after_handler);
}

void threads_start(void)
{
    threads = memory_allocate(VG_N_THREADS * sizeof *threads);
    instrumenting = options.instr_atstart;
    scopes_for(main_thread, 0, false);
}
