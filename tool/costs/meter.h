/* The running counts.
 *
 * Instructions, reads and writes are packed into one word, the clock, so that a stretch of code
 * counts all three with one addition. From the top its fields are their sum, the reads and the
 * writes. The sum makes the clock rise with every stretch, so it also stamps cache lines. It is
 * rewound soon after it reaches the sign bit, which is halfway to any field's overflow. */
#ifndef TOOL_COSTS_METER_H
#define TOOL_COSTS_METER_H

#include "tool/costs/columns.h"

#define CLOCK_FIELD_BITS 20
#define CLOCK_SPARE_BITS 4                         /* the lowest, which a stamp needs clear */
#define CLOCK_EVENTS (1 << (CLOCK_FIELD_BITS - 1)) /* from one rewind to the next */
#define CLOCK_START ((uint64_t)1 << 32)

struct meter {
    uint64_t clock;
    uint64_t billed_clock; /* what lies before it has been added to a calling context */
    uint64_t collecting;   /* all ones or zero, to mask what is counted */
    uint64_t *account;     /* the costs of the running calling context */
    bool simulating;       /* false while code is skipped */
    uint64_t totalled_clock;
    uint64_t totals[EVENT_DW + 1];
};

extern struct meter meter;

static inline uint64_t clock_step(uint64_t instructions, uint64_t reads, uint64_t writes)
{
    uint64_t sum = instructions + reads + writes;
    return ((sum << CLOCK_FIELD_BITS | reads) << CLOCK_FIELD_BITS | writes) << CLOCK_SPARE_BITS;
}

static inline void clock_unpack_into(uint64_t *costs, uint64_t elapsed)
{
    const uint64_t field = ((uint64_t)1 << CLOCK_FIELD_BITS) - 1;
    elapsed >>= CLOCK_SPARE_BITS;
    uint64_t reads = elapsed >> CLOCK_FIELD_BITS & field;
    uint64_t writes = elapsed & field;
    costs[EVENT_IR] += (elapsed >> 2 * CLOCK_FIELD_BITS) - reads - writes;
    costs[EVENT_DR] += reads;
    costs[EVENT_DW] += writes;
}

/* Brings the account up to date. Do this before changing it. */
static inline void meter_bill(void)
{
    uint64_t elapsed = (meter.clock - meter.billed_clock) & meter.collecting;
    meter.billed_clock = meter.clock;
    clock_unpack_into(meter.account, elapsed);
}

/* Those collected so far in all threads. Zeroing the profile leaves the count as it is. */
static inline uint64_t meter_instructions(void)
{
    clock_unpack_into(meter.totals, (meter.clock - meter.totalled_clock) & meter.collecting);
    meter.totalled_clock = meter.clock;
    return meter.totals[EVENT_IR];
}

static inline bool meter_needs_rewind(void)
{
    return (int64_t)meter.clock < 0;
}

void meter_rewind(void);

/* Moves the clock on without counting anything, if it would last for more events than this. */
void meter_run_out_within(uint64_t events);

void meter_set(bool simulating, bool collecting);

#endif
