#include "tool/costs/stretches.h"

#include "tool/base/memory.h"

#define COUNTERS_PER_BATCH 512
/* Many programs have a few, and a stretch that is made twice only takes room. */
#define MANY_DISCARDS 256

const struct scope *stretches_scope;

static struct pairs by_identity; /* only once code is being translated again */
static size_t discards;
static struct pairs loans;   /* by the stretch lent and the borrower's address */
static struct pairs tallies; /* by stretch and scope */
static struct stretch *armed;

/* These are what generated code touches, so they lie close together. */
static int64_t *new_pending_counter(void)
{
    static int64_t *next;
    static int64_t *end;
    if (next == end) {
        next = memory_permanent(COUNTERS_PER_BATCH * sizeof *next);
        end = next + COUNTERS_PER_BATCH;
    }
    *next = -1;
    return next++;
}

static struct stretch *new_stretch(struct stretch_shape shape)
{
    struct stretch *stretch =
        memory_permanent(sizeof *stretch + shape.site_count * site_bytes() +
                         shape.instruction_count * sizeof(struct instruction));
    stretch->pending = new_pending_counter();
    stretch->shape = shape;
    stretch->next_in_function = shape.function->stretches;
    shape.function->stretches = stretch;
    for (size_t index = 0; index < shape.site_count; index++)
        stretch_site(stretch, index)->stretch = stretch;
    return stretch;
}

static void remember(struct stretch *stretch)
{
    uintptr_t function = (uintptr_t)stretch->shape.function;
    if (!pairs_find(&by_identity, stretch->identity, function))
        pairs_add(&by_identity, stretch->identity, function, stretch);
}

void stretches_note_discard(void)
{
    if (++discards != MANY_DISCARDS) return;
    for (uint32_t id = 1; id <= functions_count(); id++)
        for (struct stretch *each = functions_get(id)->stretches; each;
             each = each->next_in_function)
            remember(each);
}

struct stretch *stretches_intern(uint64_t origin, struct stretch_shape shape,
                                 const struct instruction *instructions,
                                 const struct site_shape *sites)
{
    size_t instruction_bytes = shape.instruction_count * sizeof *instructions;
    uint64_t content = hash_words(hash_bytes(instructions, instruction_bytes),
                                  hash_bytes(sites, shape.site_count * sizeof *sites));
    uint64_t identity = hash_words(origin, content);
    struct stretch *stretch = pairs_find(&by_identity, identity, (uintptr_t)shape.function);
    if (stretch) return stretch;

    stretch = new_stretch(shape);
    stretch->identity = identity;
    if (discards >= MANY_DISCARDS) remember(stretch);
    VG_(memcpy)((void *)stretch_instructions(stretch), instructions, instruction_bytes);
    uint64_t counts[SITE_KIND_COUNT] = {0};
    for (size_t index = 0; index < shape.site_count; index++) {
        stretch_site(stretch, index)->shape = sites[index];
        counts[sites[index].kind]++;
    }
    stretch->clock_step = clock_step(shape.instruction_count - shape.continued, counts[SITE_READ],
                                     counts[SITE_WRITE]);
    return stretch;
}

struct stretch *stretches_lend(const struct stretch *stretch, struct function *function,
                               Addr file_address, struct source_line line)
{
    uint64_t borrower = hash_words((uintptr_t)function, file_address);
    struct stretch *loan = pairs_find(&loans, (uintptr_t)stretch, borrower);
    if (loan) return loan;

    struct stretch_shape shape = stretch->shape;
    shape.function = function;
    shape.file_address = file_address;
    loan = new_stretch(shape);
    pairs_add(&loans, (uintptr_t)stretch, borrower, loan);
    loan->clock_step = stretch->clock_step;
    for (size_t index = 0; index < shape.site_count; index++)
        stretch_site(loan, index)->shape = stretch_site(stretch, index)->shape;
    for (size_t index = 0; index < shape.instruction_count; index++)
        ((struct instruction *)stretch_instructions(loan))[index].line = line;
    return loan;
}

static size_t tally_counter_bytes(const struct stretch *stretch)
{
    return (size_t)stretch->shape.site_count * columns.site_width * sizeof(uint64_t);
}

static struct tally *tally_for(struct stretch *stretch, const struct scope *scope)
{
    struct tally *tally = pairs_find(&tallies, (uintptr_t)stretch, (uintptr_t)scope);
    if (tally) return tally;
    tally = memory_permanent(sizeof *tally + tally_counter_bytes(stretch));
    tally->scope = scope;
    tally->next = stretch->tallies;
    stretch->tallies = tally;
    pairs_add(&tallies, (uintptr_t)stretch, (uintptr_t)scope, tally);
    return tally;
}

/* Empties a stretch that is not armed, into a tally or into nothing. */
static void move_counts(struct stretch *stretch, struct tally *tally)
{
    if (tally) tally->executions += stretch->executions;
    stretch->executions = 0;
    for (size_t index = 0; index < stretch->shape.site_count; index++) {
        uint64_t *counters = stretch_site(stretch, index)->counters;
        for (size_t slot = 0; slot < columns.site_width; slot++) {
            if (!counters[slot]) continue;
            if (tally) tally->counters[index * columns.site_width + slot] += counters[slot];
            counters[slot] = 0;
        }
    }
}

void stretch_adopt_scope(struct stretch *stretch)
{
    if (stretch->scope == stretches_scope) return;
    if (stretch->executions)
        move_counts(stretch, stretch->scope ? tally_for(stretch, stretch->scope) : NULL);
    stretch->scope = stretches_scope;
}

void stretch_arm(struct stretch *stretch)
{
    stretch_adopt_scope(stretch);
    stretch->shape.function->has_counts = true;
    stretch->next_armed = armed;
    armed = stretch;
}

void site_charge_late(struct site *site, const struct scope *scope, unsigned event, uint64_t amount)
{
    if (!scope) return;
    size_t counter =
        site_index(site) * columns.site_width + columns.slot_of[site->shape.kind][event];
    site->stretch->shape.function->has_counts = true;
    tally_for(site->stretch, scope)->counters[counter] += amount;
}

void stretches_settle(void)
{
    for (; armed; armed = armed->next_armed) {
        armed->executions += (uint64_t)*armed->pending + 1;
        *armed->pending = -1;
    }
}

void stretches_set_scope(const struct scope *scope)
{
    if (scope != stretches_scope) stretches_settle();
    stretches_scope = scope;
}

static void zero_stretch(struct stretch *stretch, ThreadId thread)
{
    /* Cheaper than clearing: counts without a scope are dropped when it is next armed. */
    if (scope_is_of(stretch->scope, thread)) stretch->scope = NULL;
    for (struct tally *tally = stretch->tallies; tally; tally = tally->next) {
        if (!scope_is_of(tally->scope, thread)) continue;
        tally->executions = 0;
        VG_(memset)(tally->counters, 0, tally_counter_bytes(stretch));
    }
}

void stretches_zero(ThreadId thread)
{
    stretches_settle();
    for (uint32_t id = 1; id <= functions_count(); id++) {
        struct function *function = functions_get(id);
        struct stretch *stretch = function->has_counts ? function->stretches : NULL;
        for (; stretch; stretch = stretch->next_in_function) zero_stretch(stretch, thread);
        function->has_counts &= thread != ALL_THREADS;
    }
}
