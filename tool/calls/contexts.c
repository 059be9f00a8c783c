#include "tool/calls/contexts.h"

#include "formatter/profile/write/syntax.h"
#include "tool/base/memory.h"

#define USUAL_LIMIT ((size_t)1 << (CONTEXT_BUCKET_BITS - 1))
#define KEPT_WEIGHT ((uint64_t)1 << 63)
#define NO_TARGET ((Addr)-1)
#define LOOKAHEAD ((size_t)16)
#define CONTEXTS_PER_BATCH 256

struct context *context_buckets[(size_t)1 << CONTEXT_BUCKET_BITS];

static VECTOR(struct context *) living;
static struct context *unused;
/* By index, so that weighing needs only one line of each context. A root is its own parent. */
static VECTOR(uint32_t) parents;
static uint64_t *weights; /* while pruning */

static struct function *root_functions[ROOT_COUNT];
static struct pairs roots; /* by kind and thread */
static struct function *other_calls;
static size_t limit = USUAL_LIMIT;

static size_t context_bytes(void)
{
    return VG_ROUNDUP(offsetof(struct context, costs) + costs_bytes(), _Alignof(struct context));
}

/* A large program makes millions of contexts, and pushes them out of the host's caches. */
static inline void prefetch(const void *record)
{
    for (size_t line = 0; line < 3; line++)
        __builtin_prefetch((const char *)record + line * HOST_LINE_BYTES);
}

static void release(struct context *context)
{
    context->next_in_bucket = unused;
    unused = context;
}

static void enlist(struct context *context)
{
    context->index = (uint32_t)living.count;
    VECTOR_PUSH(living, context);
    VECTOR_PUSH(parents, context->parent ? context->parent->index : context->index);
}

static struct context *add_context(struct context *parent, struct function *function)
{
    if (!unused) {
        char *batch = memory_permanent_lines(CONTEXTS_PER_BATCH * context_bytes());
        for (size_t index = CONTEXTS_PER_BATCH; index-- > 0;)
            release((struct context *)(batch + index * context_bytes()));
    }
    struct context *context = unused;
    unused = context->next_in_bucket;
    prefetch(unused);
    /* Field by field, since clearing the whole compiles to a slow string instruction. */
    context->next_in_bucket = context->rest = NULL;
    context->function = function;
    context->body = context;
    context->edge = NULL;
    context->path_bits = 0;
    context->guise = NULL;
    context->thread = parent ? parent->thread : ALL_THREADS;
    context->is_entry = false;
    context->parent = parent;
    context->site = NULL;
    context->target = 0;
    context->shortcut = NULL;
    context->calls = 0;
    costs_clear(context->costs);
    enlist(context);
    return context;
}

void contexts_start(void)
{
    static const char *const names[ROOT_COUNT] = {PSEUDO_START, PSEUDO_THREADS, PSEUDO_SIGNALS,
                                                  PSEUDO_COROUTINES};
    for (unsigned root = 0; root < ROOT_COUNT; root++)
        root_functions[root] = functions_invent(PSEUDO_ROOTS_OBJECT, names[root]);
    other_calls = functions_invent(PSEUDO_ROOTS_OBJECT, PSEUDO_OTHER_CALLS);
}

struct context *contexts_root(enum root kind, ThreadId thread)
{
    struct context *root = pairs_find(&roots, kind, thread);
    if (root) return root;
    root = add_context(NULL, root_functions[kind]);
    root->thread = (uint16_t)thread;
    pairs_add(&roots, kind, thread, root);
    return root;
}

const struct call_site *contexts_shown_site(const struct context *context,
                                            const struct call_site *site)
{
    const struct guise *guise = context->guise;
    if (!guise) return site;
    return guise->site ? guise->site : edges_site_in(guise->shown, site);
}

static struct edge *edge_into(const struct context *child, struct edge *plain)
{
    if (!child->guise && !child->parent->guise && child->thread == ALL_THREADS) return plain;
    if (context_is_skipped(child)) return NULL;
    return edges_for(contexts_shown_site(child->parent, child->site), context_shown(child),
                     child->thread);
}

static struct context *make_child(struct context *parent, const struct call_site *site, Addr target,
                                  const struct guise *guise)
{
    const struct destination *callee = edges_destination(site, target);
    struct context *child = add_context(parent, callee->function);
    child->site = site;
    child->target = target;
    child->guise = guise;
    child->is_entry = callee->is_entry;
    uint64_t bit = (uint64_t)1 << (hash_words((uintptr_t)callee->function, 0) >> 58);
    child->path_bits = parent->path_bits | bit;
    if (!callee->edge) {
        child->body = parent;
        return child;
    }
    struct context *ancestor = parent;
    while (ancestor->path_bits & bit &&
           (ancestor->function != callee->function || ancestor->guise != guise))
        ancestor = ancestor->parent;
    if (ancestor->path_bits & bit) child->body = ancestor;
    if (child->body == child || child->is_entry) child->edge = edge_into(child, callee->edge);
    if (callee->is_plain) contexts_give_shortcut(child);
    return child;
}

static void link_first(struct context *context)
{
    struct context **bucket = contexts_bucket(context->parent, context->site, context->target);
    context->next_in_bucket = *bucket;
    *bucket = context;
}

struct context *contexts_child(struct context *parent, const struct call_site *site, Addr target,
                               const struct guise *guise)
{
    struct context **link = contexts_bucket(parent, site, target);
    while (*link && !(context_is(*link, parent, site, target) && (*link)->guise == guise))
        link = &(*link)->next_in_bucket;
    struct context *child = *link;
    if (child)
        *link = child->next_in_bucket;
    else
        child = make_child(parent, site, target, guise);
    link_first(child);
    return child;
}

bool contexts_full(void)
{
    return living.count >= limit;
}

void contexts_keep(struct context *context)
{
    if (!weights) weights = memory_allocate(living.count * sizeof *weights);
    weights[context->index] = KEPT_WEIGHT;
}

/* Weighs each subtree by its instructions. Returns the least weight, a power of two, that leaves no
 * more than a quarter of the tree. A parent is never lighter than its child. */
static uint64_t weigh(void)
{
    size_t by_magnitude[64] = {0};
    for (size_t index = living.count; index-- > 0;) {
        if (index >= 2 * LOOKAHEAD) __builtin_prefetch(living.items[index - 2 * LOOKAHEAD]->costs);
        uint64_t weight = weights[index] += living.items[index]->costs[EVENT_IR];
        by_magnitude[63 - __builtin_clzl(weight | 1)]++;
        size_t parent = parents.items[index];
        if (parent != index)
            weights[parent] = (weights[parent] + (weight & ~KEPT_WEIGHT)) | (weight & KEPT_WEIGHT);
    }
    unsigned magnitude = 63;
    size_t kept = by_magnitude[magnitude];
    while (magnitude > 1 && kept + by_magnitude[magnitude - 1] <= living.count / 4)
        kept += by_magnitude[--magnitude];
    return (uint64_t)1 << magnitude;
}

static bool survives(const struct context *context, uint64_t least_weight)
{
    if (context->parent && context->function == other_calls) context = context->parent;
    return !context->parent || weights[context->index] >= least_weight;
}

/* Its children are cut off already, so its costs are inclusive. */
static void cut_off(struct context *context, uint64_t least_weight)
{
    struct context *heir = context->parent;
    if (context->edge) edges_credit(context->edge, context->calls, context->costs);
    if (!costs_any(context->costs)) return;
    if (survives(heir, least_weight)) {
        if (!heir->rest) heir->rest = add_context(heir, other_calls);
        heir = heir->rest;
    }
    costs_add(heir->costs, context->costs);
}

void contexts_prune(void)
{
    uint64_t least_weight = weigh();
    for (size_t index = living.count; index-- > 0;) {
        struct context *context = living.items[index];
        if (index >= 2 * LOOKAHEAD) {
            prefetch(living.items[index - 2 * LOOKAHEAD]);
            prefetch(living.items[index - LOOKAHEAD]->edge);
        }
        if (survives(context, least_weight)) continue;
        cut_off(context, least_weight);
        living.items[index] = NULL;
        release(context);
    }
    VG_(free)(weights);
    weights = NULL;
    VG_(memset)(context_buckets, 0, sizeof context_buckets);
    size_t count = living.count;
    living.count = parents.count = 0;
    for (size_t index = 0; index < count; index++) {
        struct context *context = living.items[index];
        if (!context) continue;
        enlist(context);
        if (context->site) link_first(context);
    }
    /* Contexts in use cannot go, and a host of coroutines may use many. */
    limit = living.count * 3 / 2 > USUAL_LIMIT ? living.count * 3 / 2 : USUAL_LIMIT;
}

void contexts_forget_targets(struct span span)
{
    for (size_t index = 0; index < living.count; index++)
        if (span_holds(span, living.items[index]->target)) living.items[index]->target = NO_TARGET;
    edges_forget_targets(span);
}

struct context *const *contexts_all(size_t *count)
{
    *count = living.count;
    return living.items;
}

void contexts_zero(ThreadId thread)
{
    for (size_t index = 0; index < living.count; index++) {
        struct context *context = living.items[index];
        if (!context_is_of(context, thread)) continue;
        context->calls = 0;
        for (unsigned event = 0; event < columns.count; event++) context->costs[event] = 0;
    }
    edges_zero(thread);
}
