/* The caches of the default model: I1 and D1 for each thread, and one LL. */
#ifndef TOOL_SIMULATE_LEVELS_H
#define TOOL_SIMULATE_LEVELS_H

#include "cachemodel/cache.h"
#include "cachemodel/stamped_cache.h"
#include "tool/base/sdk.h"

enum side { SIDE_CODE, SIDE_DATA, SIDE_COUNT };

/* Stamped where its geometry allows inline hits, else plain. */
struct first_level {
    struct stamped_cache stamped;
    struct cache plain;
};

struct levels {
    struct first_level first[SIDE_COUNT]; /* the running thread's */
    struct cache last;
    uint32_t smallest_line_bits;
    bool is_stamped[SIDE_COUNT];
};

extern struct levels levels;

void levels_start(void);

void levels_select(ThreadId thread);

/* Empties the caches of a thread id, for its next thread. */
void levels_clear(ThreadId thread);
/* Goes with a rewind of the clock. */
void levels_rewind(void);

#endif
