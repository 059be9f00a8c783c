/* The call graph as a profile shows it: for each calling instruction, whom it called. */
#ifndef TOOL_CALLS_EDGES_H
#define TOOL_CALLS_EDGES_H

#include "tool/code/functions.h"
#include "tool/costs/scopes.h"

/* Where a site has sent control. */
struct destination {
    Addr target;
    struct function *function; /* NULL if it is not known */
    struct edge *edge;         /* NULL for a stub */
    bool is_entry;             /* the target is the function's first instruction */
    bool is_plain;             /* it is not a stub, nor the entry of a function that is watched */
};

/* An instruction that calls or jumps. It has all that a new context needs in one host line. */
struct call_site {
    struct function *function;
    Addr address;
    Addr file_address;
    struct source_line line;
    struct destination latest;
};

/* Its counts are those of contexts that were pruned. The living ones hold the rest. */
struct edge {
    const struct call_site *site;
    struct function *callee;
    uint32_t index;  /* from 0 */
    ThreadId thread; /* ALL_THREADS, unless they are kept apart */
    uint64_t calls;
    uint64_t costs[];
};

/* For code that is mapped now. */
const struct call_site *edges_site_at(const struct extent *extent, Addr address);

/* The function's entry, for a transfer that no instruction of it made. */
const struct call_site *edges_site_of(struct function *function);

/* The same instruction, as part of another function. */
const struct call_site *edges_site_in(struct function *function, const struct call_site *site);

struct edge *edges_for(const struct call_site *site, struct function *callee, ThreadId thread);

/* Valid until the site is asked about another target. */
const struct destination *edges_destination(const struct call_site *site, Addr target);

/* For code that is unmapped, since something else may come to lie there. */
void edges_forget_targets(struct span span);

uint32_t edges_count(void);

/* Gives an edge the counts of a context that is pruned. */
void edges_credit(struct edge *edge, uint64_t calls, const uint64_t *costs);
struct edge *const *edges_credited(size_t *count);

void edges_zero(ThreadId thread);

#endif
