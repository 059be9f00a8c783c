/* Self costs. A stretch is code of one function that runs whole or not at all, so one counter of
 * executions gives Ir, Dr and Dw for each of its instructions. Its sites count everything else.
 *
 * Generated code counts at fixed addresses, whoever pays. A stretch's first execution after a
 * change of scope arms it: only then, and only if another scope used it last, are its counts moved
 * to a tally. So a change of scope costs in proportion to the code that ran since the last one.
 *
 * Stretches outlive translations, and code that is translated again finds its old ones. */
#ifndef TOOL_COSTS_STRETCHES_H
#define TOOL_COSTS_STRETCHES_H

#include "tool/code/functions.h"
#include "tool/costs/meter.h"
#include "tool/costs/scopes.h"

struct instruction {
    int32_t offset; /* from the stretch's file address */
    struct source_line line;
};

struct site_shape {
    uint16_t size; /* in bytes */
    uint8_t instruction;
    uint8_t kind;
    bool modifies;         /* a read whose instruction writes the same bytes back */
    bool first_line_known; /* a fetch that starts in the line of the one before */
    uint8_t run_length;    /* this site and those after it that share its inline test */
    uint8_t run_offset;    /* from the lowest address of the run */
};

struct site {
    struct site_shape shape;
    struct stretch *stretch;
    void *state;         /* the model's, NULL at first */
    uint64_t counters[]; /* by columns.slot_of */
};

/* What one scope spent in a stretch, apart from what the stretch itself holds. */
struct tally {
    struct tally *next;
    const struct scope *scope;
    uint64_t executions;
    uint64_t counters[]; /* by site, then slot */
};

struct stretch_shape {
    struct function *function;
    Addr file_address;
    uint16_t instruction_count;
    uint16_t site_count;
    bool continued; /* its first instruction began, and was counted, in the stretch before */
    bool has_spin_hint;
    bool waits; /* it is part of a spin loop; features set this */
};

struct stretch {
    int64_t *pending; /* executions since it was armed, less one; so -1 while it is not armed */
    uint64_t executions;
    const struct scope *scope; /* of the counts held here; NULL if they are not collected */
    struct stretch *next_armed;
    uint64_t clock_step;
    struct stretch_shape shape;
    struct stretch *next_in_function;
    struct tally *tallies;
    uint64_t identity; /* a hash of its origin and content */
    /* The sites follow, and then the instructions. */
};

/* NULL while nothing is collected. */
extern const struct scope *stretches_scope;

/* `origin` tells apart stretches that look alike. */
struct stretch *stretches_intern(uint64_t origin, struct stretch_shape shape,
                                 const struct instruction *instructions,
                                 const struct site_shape *sites);

/* A translation has been discarded, so its code may be translated again. */
void stretches_note_discard(void);

/* A stretch that does the same, and is charged to one instruction of another function. */
struct stretch *stretches_lend(const struct stretch *stretch, struct function *function,
                               Addr file_address, struct source_line line);

static inline size_t site_bytes(void)
{
    return sizeof(struct site) + columns.site_width * sizeof(uint64_t);
}

static inline struct site *stretch_site(const struct stretch *stretch, size_t index)
{
    return (struct site *)((uintptr_t)(stretch + 1) + index * site_bytes());
}

static inline struct site *site_after(const struct site *site)
{
    return (struct site *)((uintptr_t)site + site_bytes());
}

static inline size_t site_index(const struct site *site)
{
    return ((uintptr_t)site - (uintptr_t)(site->stretch + 1)) / site_bytes();
}

static inline const struct instruction *stretch_instructions(const struct stretch *stretch)
{
    return (const struct instruction *)stretch_site(stretch, stretch->shape.site_count);
}

static inline const struct instruction *site_instruction(const struct site *site)
{
    return &stretch_instructions(site->stretch)[site->shape.instruction];
}

/* Charges an event to a site of the running stretch, and to the call graph. */
static inline void site_charge_slot(struct site *site, unsigned slot, unsigned event,
                                    uint64_t amount)
{
    site->counters[slot] += amount;
    meter.account[event] += amount & meter.collecting;
}

static inline void site_charge(struct site *site, unsigned event, uint64_t amount)
{
    site_charge_slot(site, columns.slot_of[site->shape.kind][event], event, amount);
}

/* Charges a site that ran earlier, in `scope`. This is a self cost only: no call includes it. */
void site_charge_late(struct site *site, const struct scope *scope, unsigned event,
                      uint64_t amount);

/* Lets its sites be charged just before it is counted. */
void stretch_adopt_scope(struct stretch *stretch);

/* Call when `pending` has just reached 0. */
void stretch_arm(struct stretch *stretch);

/* Only between stretches. */
void stretches_set_scope(const struct scope *scope);

/* Brings every stretch's `executions` up to date. Only between stretches. */
void stretches_settle(void);

/* One thread's counts, or those of ALL_THREADS. */
void stretches_zero(ThreadId thread);

#endif
