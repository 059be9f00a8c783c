/* The tree of calling contexts. The running code is charged to one of them, and the inclusive cost
 * of every call edge follows from the tree when a profile is written.
 *
 * A call to a function that is already on the path is a leaf, and the code runs in that ancestor.
 * So recursion does not deepen the tree, and no cost is on one function's incoming edges twice.
 *
 * The tree is bounded. When it is full, its lightest parts are credited to their edges and cut off.
 */
#ifndef TOOL_CALLS_CONTEXTS_H
#define TOOL_CALLS_CONTEXTS_H

#include "tool/base/memory.h"
#include "tool/calls/edges.h"
#include "tool/costs/columns.h"

#define CONTEXT_BUCKET_BITS 14

enum root { ROOT_START, ROOT_THREADS, ROOT_SIGNALS, ROOT_COROUTINES, ROOT_COUNT };

struct context {
    struct context *next_in_bucket;
    struct function *function;
    struct context *body; /* where the callee's code is charged: itself, or an ancestor */
    struct edge *edge;    /* NULL for a root, a stub, skipped code, or a jump back up */
    struct context *rest; /* the child that holds what was cut off */
    uint64_t path_bits;   /* a bit for each function from the root to here, to cut searches short */
    const struct guise *guise; /* NULL if it is shown as its function */
    uint32_t index;            /* in contexts_all */
    uint16_t thread;           /* ALL_THREADS, unless each has a tree of its own */
    bool is_entry;             /* the target is the function's first instruction */

    /* What a call touches lies in one line of the host's cache, from here. */
    struct context *parent __attribute__((aligned(HOST_LINE_BYTES)));
    const struct call_site *site;
    Addr target;
    uint64_t *shortcut; /* the body's costs; NULL if a transfer must do more than charge them */
    uint64_t calls;
    uint64_t costs[]; /* self */
};

/* Each starts with the context that was found there last. */
extern struct context *context_buckets[(size_t)1 << CONTEXT_BUCKET_BITS];

static inline struct context **contexts_bucket(const struct context *parent,
                                               const struct call_site *site, Addr target)
{
    uint64_t hash = hash_words((uintptr_t)parent + target, (uintptr_t)site);
    return &context_buckets[hash >> (64 - CONTEXT_BUCKET_BITS)];
}

static inline bool context_is(const struct context *context, const struct context *parent,
                              const struct call_site *site, Addr target)
{
    return context && context->parent == parent && context->site == site &&
           context->target == target;
}

static inline struct context *context_of_account(uint64_t *account)
{
    return (struct context *)((char *)account - offsetof(struct context, costs));
}

static inline bool context_is_skipped(const struct context *context)
{
    return context->guise && context->guise->site;
}

static inline struct function *context_shown(const struct context *context)
{
    return context->guise ? context->guise->shown : context->function;
}

/* For one whose function is no stub, and is not watched. */
static inline void contexts_give_shortcut(struct context *context)
{
    if (context->guise == context->parent->guise) context->shortcut = context->body->costs;
}

/* Where the profile puts a call that the context makes from this site. */
const struct call_site *contexts_shown_site(const struct context *context,
                                            const struct call_site *site);

void contexts_start(void);
struct context *contexts_root(enum root kind, ThreadId thread);

/* Finds or makes it. */
struct context *contexts_child(struct context *parent, const struct call_site *site, Addr target,
                               const struct guise *guise);

/* Pruning: once the tree is full, keep each context that is in use, at least one, then prune. */
bool contexts_full(void);
void contexts_keep(struct context *context);
void contexts_prune(void);

/* For code that is unmapped, since something else may come to lie there. */
void contexts_forget_targets(struct span span);

/* A parent comes before its children. */
struct context *const *contexts_all(size_t *count);

static inline bool context_is_of(const struct context *context, ThreadId thread)
{
    return thread == ALL_THREADS || context->thread == thread;
}

void contexts_zero(ThreadId thread);

#endif
