/* --growth=yes: records the work of each call of each function.
 *
 * Watching a call costs as much as simulating dozens of instructions. So once a cheap function has
 * shown its first thousands of calls one by one, it is no longer watched. Its calls and cost are
 * then read from the call graph at intervals, which keeps its means exact. */
#include "formatter/profile/write/growth_syntax.h"
#include "tool/calls/stacks.h"
#include "tool/feature.h"
#include "tool/growth/history.h"
#include "tool/growth/size_argument.h"
#include "tool/options.h"
#include "tool/output/calls.h"
#include "tool/output/dump.h"
#include "tool/process/threads.h"
#include "tool/waiting/work_clock.h"

#define CALLS_BEFORE_ANY_POLLING 500000
#define CALLS_BEFORE_POLLING 4096
#define CHEAP_CALL_INSTRUCTIONS 2000
/* A poll visits every calling context, so their number sets the least interval. Later in the run
 * the buckets are wide, and need no more than a poll or two each. */
#define POLL_INSTRUCTIONS_PER_CONTEXT 6000
#define POLLS_PER_DOUBLING 48

struct tally {
    uint64_t calls, work;
};

struct growth {
    uint64_t threads_inside; /* a bit for each, to tell recursion */
    uint64_t inner_calls;    /* recursive ones, whose cost comes with the outermost */
    struct history history;
    bool polled;
    uint64_t discount;
    struct tally at_last_poll;
    struct size_samples sizes;
};

enum { WORD_STARTED, WORD_THREAD_BIT, WORD_SAMPLED };

static flag_value enabled;
static VECTOR(struct growth *) by_function;
static uint64_t watched_calls, next_poll;

static const struct option growth_options[] = {
    {"--growth", &option_flag, &enabled, "no",
     "record how each function's cost per call changes through the run"},
};

static struct growth *growth_of(const struct function *function)
{
    return function->id < by_function.count ? by_function.items[function->id] : NULL;
}

static void enter(struct activation *activation)
{
    struct growth *growth = (struct growth *)activation->watch->data;
    uint64_t thread_bit = (uint64_t)1 << threads_running() % 64;
    watched_calls++;
    if (growth->threads_inside & thread_bit) {
        growth->inner_calls++;
        return;
    }
    /* The very first call is no sample, since it binds symbols. */
    const struct call_series *series = &growth->history.series;
    activation->words[WORD_SAMPLED] =
        series->bucket_calls == 0 && series->window.count > 0 && !growth->threads_inside;
    if (activation->words[WORD_SAMPLED]) size_samples_begin(&growth->sizes);
    growth->threads_inside |= thread_bit;
    activation->words[WORD_THREAD_BIT] = thread_bit;
    activation->words[WORD_STARTED] = work_of_thread();
}

static void leave(struct activation *activation, bool returned)
{
    struct growth *growth = (struct growth *)activation->watch->data;
    (void)returned;
    if (!activation->words[WORD_THREAD_BIT]) return;
    growth->threads_inside &= ~activation->words[WORD_THREAD_BIT];
    uint64_t work = work_between(activation->words[WORD_STARTED], work_of_thread());
    if (work == 0) return;
    if (activation->words[WORD_SAMPLED]) size_samples_end(&growth->sizes, work);
    if (growth->inner_calls)
        history_add_many(&growth->history, growth->inner_calls + 1, work);
    else
        history_add(&growth->history, work);
    growth->inner_calls = 0;
}

static const struct watcher watcher = {enter, leave, .while_skipping = false};

static void watch(struct function *function)
{
    if (!enabled || function->is_stub) return;
    while (by_function.count <= function->id) VECTOR_PUSH(by_function, (struct growth *)NULL);
    by_function.items[function->id] = memory_allocate(sizeof(struct growth));
    watches_add(function, &watcher, by_function.items[function->id]);
}

/* Calls that are under way still end, since the watch itself stays in memory. */
static void stop_watching(struct function *function)
{
    struct watch **link = &function->watches;
    while ((*link)->watcher != &watcher) link = &(*link)->next;
    *link = (*link)->next;
}

static IRSB *read_entry(IRSB *block)
{
    for (Int index = 0; enabled && index < block->stmts_used; index++) {
        if (block->stmts[index]->tag != Ist_IMark) continue;
        Addr address = block->stmts[index]->Ist.IMark.addr;
        struct extent extent = functions_extent_at(address);
        struct growth *growth = growth_of(extent.function);
        if (growth && extent.entry == address) size_samples_read_entry(&growth->sizes, block);
        break;
    }
    return block;
}

static void discount_callers(uint64_t instructions)
{
    for (const struct context *context = stacks_context(); context; context = context->parent)
        if (growth_of(context->function)) growth_of(context->function)->discount += instructions;
}

/* By function id, for VG_(free). */
static struct tally *tally_call_graph(void)
{
    meter_bill();
    calls_prepare(ALL_THREADS);
    struct tally *tallies = memory_allocate((functions_count() + 1) * sizeof *tallies);
    for (uint32_t id = 1; id <= functions_count(); id++) {
        for (const struct call_sum *call = calls_of(functions_get(id)); call;
             call = calls_next(call)) {
            const struct function *callee = call->edge->callee;
            struct tally *tally = &tallies[(callee->original ? callee->original : callee)->id];
            tally->calls += call->count;
            tally->work += call->costs[EVENT_IR];
        }
    }
    return tallies;
}

static void poll_function(struct function *function, struct growth *growth, struct tally now)
{
    now.work = work_between(growth->discount, now.work);
    if (growth->polled && now.calls <= growth->at_last_poll.calls) return;
    if (growth->polled) {
        history_add_many(&growth->history, now.calls - growth->at_last_poll.calls,
                         work_between(growth->at_last_poll.work, now.work));
    } else if (now.calls >= CALLS_BEFORE_POLLING &&
               now.work / now.calls < CHEAP_CALL_INSTRUCTIONS) {
        growth->polled = true;
        stop_watching(function);
    }
    growth->at_last_poll = now;
}

static void poll(void)
{
    if (watched_calls < CALLS_BEFORE_ANY_POLLING) return;
    struct tally *tallies = tally_call_graph();
    for (uint32_t id = 1; id < by_function.count; id++)
        if (by_function.items[id])
            poll_function(functions_get(id), by_function.items[id], tallies[id]);
    VG_(free)(tallies);
    size_t context_count;
    contexts_all(&context_count);
    uint64_t now = meter_instructions();
    next_poll =
        now + VG_MAX(context_count * POLL_INSTRUCTIONS_PER_CONTEXT, now / POLLS_PER_DOUBLING);
}

static void poll_if_due(void)
{
    if (enabled && meter_instructions() >= next_poll) poll();
}

static void start(void)
{
    if (enabled) work_clock.discounted = discount_callers;
}

static void zero(void)
{
    for (size_t id = 0; id < by_function.count; id++) {
        struct growth *growth = by_function.items[id];
        if (!growth) continue;
        history_clear(&growth->history);
        growth->at_last_poll = (struct tally){0};
        growth->discount = 0;
    }
}

static void write_records(struct writer *writer)
{
    if (!enabled) return;
    writer_record(writer, RECORD_GROWTH);
    writer_record_end(writer);
    for (uint32_t id = 1; id < by_function.count; id++) {
        const struct growth *growth = by_function.items[id];
        if (growth && history_is_worth_writing(&growth->history))
            history_write(&growth->history, writer, RECORD_FUNCTION_SERIES,
                          dump_function_id(writer, functions_get(id)),
                          size_samples_explain_cost(&growth->sizes));
    }
}

FEATURE(function_growth) = {
    .options = growth_options,
    .option_count = COUNT_OF(growth_options),
    .start = start,
    .function_found = watch,
    .prepare_block = read_entry,
    .slice_ended = poll_if_due,
    .zero = zero,
    .before_dump = poll,
    .write_records = write_records,
};
