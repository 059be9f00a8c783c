#include "tool/simulate/crowding.h"

#include "tool/costs/meter.h"
#include "tool/simulate/levels.h"

/* A slow hit takes as long as a skew adds to so many events. */
#define EVENTS_PER_SLOW_HIT 128
/* Translating a block again takes as long as so many slow hits. */
#define SLOW_HITS_PER_BLOCK 1024

int64_t crowding_excess;

bool crowding_review(size_t blocks)
{
    struct stamped_cache *cache = &levels.first[SIDE_DATA].stamped;
    crowding_excess -= CLOCK_EVENTS / EVENTS_PER_SLOW_HIT;
    if (crowding_excess < 0) crowding_excess = 0;
    if (cache->skew || (size_t)crowding_excess <= blocks * SLOW_HITS_PER_BLOCK) return false;
    cache->skew = STAMPED_SKEW;
    discard_all_translations();
    return true;
}
