#include "tool/simulate/simulate.h"

#include "tool/arch/inline_code.h"
#include "tool/calls/transfers.h"
#include "tool/options.h"
#include "tool/simulate/levels.h"
#include "tool/simulate/misses.h"

struct model model;

static struct stretch *running_loan;
static uint64_t latest_time;

/* Within a stretch, times count up from the clock. For one cache, a stretch uses either inline
 * tests or these functions, and the clock moves on far enough for the next. */
static uint64_t next_time(void)
{
    if (latest_time < meter.clock) latest_time = meter.clock;
    return latest_time += STAMPED_TICK;
}

static void default_access(struct site *site, UWord address)
{
    if (meter.simulating) misses_simulate(site, address, next_time());
}

void simulate_start(void)
{
    levels_start();
    if (!options.cache_sim) {
        for (unsigned kind = 0; kind < ACCESS_KIND_COUNT; kind++) model.functions[kind] = NULL;
    } else if (!model.functions[SITE_READ]) {
        for (unsigned kind = 0; kind < ACCESS_KIND_COUNT; kind++)
            model.functions[kind] = default_access;
    }
}

bool simulate_has_default_caches(void)
{
    return model.functions[SITE_READ] == default_access;
}

site_function *simulate_function_for(struct site_shape shape)
{
    return shape.modifies && model.modify ? model.modify : model.functions[shape.kind];
}

void simulate_rewind(void)
{
    meter_rewind();
    levels_rewind();
    latest_time = 0;
}

void simulate_stretch(struct stretch *stretch)
{
    if (!meter.simulating) return;
    if (++*stretch->pending == 0) stretch_arm(stretch);
    meter.clock += stretch->clock_step;
    /* Inline code looks for itself, and ends time slices by what it sees. */
    if (meter_needs_rewind() && !inline_code_available()) simulate_rewind();
}

void simulate_guarded(struct stretch *stretch, Addr address)
{
    struct site *site = stretch_site(stretch, 0);
    simulate_stretch(stretch);
    simulate_function_for(site->shape)(site, address);
}

void simulate_stub_stretch(const struct stretch *stretch)
{
    if (!meter.simulating) return;
    const struct call_site *caller = transfers_stub_caller();
    running_loan = stretches_lend(stretch, caller->function, caller->file_address, caller->line);
    simulate_stretch(running_loan);
}

void simulate_stub_site(const struct site *site, UWord value)
{
    if (!meter.simulating) return;
    simulate_function_for(site->shape)(stretch_site(running_loan, site_index(site)), value);
}
