#include "tool/costs/meter.h"

static uint64_t no_account[MAX_EVENTS];

struct meter meter __attribute__((aligned(64))) = {
    .clock = CLOCK_START,
    .billed_clock = CLOCK_START,
    .totalled_clock = CLOCK_START,
    .account = no_account,
};

static void settle(void)
{
    meter_bill();
    meter_instructions();
}

void meter_rewind(void)
{
    settle();
    meter.clock = meter.billed_clock = meter.totalled_clock = CLOCK_START;
}

void meter_run_out_within(uint64_t events)
{
    if (events >= CLOCK_EVENTS) return;
    uint64_t earliest = clock_step(CLOCK_EVENTS - events, 0, 0);
    if (meter.clock >= earliest) return;
    uint64_t skipped = earliest - meter.clock;
    meter.clock += skipped;
    meter.billed_clock += skipped;
    meter.totalled_clock += skipped;
}

void meter_set(bool simulating, bool collecting)
{
    settle();
    meter.simulating = simulating;
    meter.collecting = collecting ? UINT64_MAX : 0;
}
