#include "tool/calls/edges.h"

#include "tool/base/memory.h"
#include "tool/costs/columns.h"

static struct pairs sites;        /* by function and address */
static struct pairs destinations; /* by site and target, for sites that have had several */
static struct pairs edges;        /* by site, and by callee and thread */
static VECTOR(struct edge *) credited;

static const struct call_site *add_site(struct call_site fields)
{
    struct call_site *site = memory_permanent_lines(sizeof *site);
    *site = fields;
    pairs_add(&sites, (uintptr_t)site->function, site->address, site);
    return site;
}

const struct call_site *edges_site_at(const struct extent *extent, Addr address)
{
    const struct call_site *site = pairs_find(&sites, (uintptr_t)extent->function, address);
    if (site) return site;
    return add_site((struct call_site){
        extent->function, address, address - extent->bias, sources_line_at(address), {0}});
}

const struct call_site *edges_site_of(struct function *function)
{
    const struct call_site *site = pairs_find(&sites, (uintptr_t)function, 0);
    if (site) return site;
    return add_site(
        (struct call_site){function, 0, function->file_address, function->entry_line, {0}});
}

const struct call_site *edges_site_in(struct function *function, const struct call_site *site)
{
    const struct call_site *copy = pairs_find(&sites, (uintptr_t)function, site->address);
    if (copy) return copy;
    return add_site(
        (struct call_site){function, site->address, site->file_address, site->line, {0}});
}

struct edge *edges_for(const struct call_site *site, struct function *callee, ThreadId thread)
{
    uintptr_t key = (uintptr_t)thread << 32 | callee->id;
    struct edge *edge = pairs_find(&edges, (uintptr_t)site, key);
    if (edge) return edge;
    edge = memory_permanent(sizeof *edge + costs_bytes());
    edge->site = site;
    edge->callee = callee;
    edge->thread = thread;
    edge->index = edges_count();
    pairs_add(&edges, (uintptr_t)site, key, edge);
    return edge;
}

static struct destination find_destination(const struct call_site *site, Addr target)
{
    struct extent extent = functions_extent_at(target);
    struct function *callee = extent.function;
    bool is_entry = target == extent.entry;
    return (struct destination){
        .target = target,
        .function = callee,
        .edge = callee->is_stub ? NULL : edges_for(site, callee, ALL_THREADS),
        .is_entry = is_entry,
        .is_plain = !callee->is_stub && !(is_entry && callee->watches),
    };
}

static struct destination recall_destination(const struct call_site *site, Addr target)
{
    struct destination *destination = pairs_find(&destinations, (uintptr_t)site, target);
    if (!destination) {
        destination = memory_permanent(sizeof *destination);
        pairs_add(&destinations, (uintptr_t)site, target, destination);
    }
    if (!destination->function) *destination = find_destination(site, target);
    return *destination;
}

const struct destination *edges_destination(const struct call_site *site, Addr target)
{
    struct destination *latest = (struct destination *)&site->latest;
    if (!latest->function)
        *latest = find_destination(site, target);
    else if (latest->target != target)
        *latest = recall_destination(site, target);
    return latest;
}

static void forget_if_within(struct destination *destination, struct span span)
{
    if (span_holds(span, destination->target)) destination->function = NULL;
}

void edges_forget_targets(struct span span)
{
    for (size_t index = 0; index < sites.capacity; index++) {
        struct call_site *site = sites.slots[index].value;
        if (site) forget_if_within(&site->latest, span);
    }
    for (size_t index = 0; index < destinations.capacity; index++)
        if (destinations.slots[index].value)
            forget_if_within(destinations.slots[index].value, span);
}

uint32_t edges_count(void)
{
    return (uint32_t)edges.count;
}

void edges_credit(struct edge *edge, uint64_t calls, const uint64_t *costs)
{
    if (calls == 0 && !costs_any(costs)) return;
    if (edge->calls == 0 && !costs_any(edge->costs)) VECTOR_PUSH(credited, edge);
    edge->calls += calls;
    costs_add(edge->costs, costs);
}

struct edge *const *edges_credited(size_t *count)
{
    *count = credited.count;
    return credited.items;
}

void edges_zero(ThreadId thread)
{
    size_t kept = 0;
    for (size_t index = 0; index < credited.count; index++) {
        struct edge *edge = credited.items[index];
        if (thread != ALL_THREADS && edge->thread != thread) {
            credited.items[kept++] = edge;
            continue;
        }
        edge->calls = 0;
        VG_(memset)(edge->costs, 0, costs_bytes());
    }
    credited.count = kept;
}
