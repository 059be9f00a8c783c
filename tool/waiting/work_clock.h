/* Instructions as a measure of work, for comparing one call with another.
 *
 * Busy waiting is left out. A byte that `rep movsb` or `rep stosb` handles counts as it would in a
 * vector loop, since memcpy changes from one to the other at some size. Only differences between
 * readings mean anything. */
#ifndef TOOL_WAITING_WORK_CLOCK_H
#define TOOL_WAITING_WORK_CLOCK_H

#include "tool/costs/meter.h"

/* What to subtract from the instructions of all threads. */
struct work_clock {
    uint64_t process_offset, thread_offset;
    unsigned pauses; /* of the running thread */
    uint64_t paused_at;
    /* Optional. Hears of instructions that the running code is about to count, but are no work. */
    void (*discounted)(uint64_t instructions);
};

extern struct work_clock work_clock;

static inline uint64_t work_clock_raw(void)
{
    return work_clock.pauses ? work_clock.paused_at : meter_instructions();
}

static inline uint64_t work_of_process(void)
{
    return work_clock_raw() - work_clock.process_offset;
}

static inline uint64_t work_of_thread(void)
{
    return work_clock_raw() - work_clock.thread_offset;
}

/* A discount comes before the instructions that it is for, so a clock can briefly run backward. */
static inline uint64_t work_between(uint64_t earlier, uint64_t later)
{
    return (int64_t)(later - earlier) > 0 ? later - earlier : 0;
}

/* For the running thread. Pauses nest. */
void work_clock_pause(bool pause);

#endif
