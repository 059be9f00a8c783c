/* Code that uses one line in one level, as stamped_touch() and cache_touch() do.
 *
 * The line is that of the address in RCX, or the `next`. The code keeps RCX, and overwrites RAX,
 * RDX, RSI, RDI and XMM0 to XMM2. */
#ifndef TOOL_ARCH_AMD64_MODEL_TOUCHES_H
#define TOOL_ARCH_AMD64_MODEL_TOUCHES_H

#include "tool/arch/amd64/model/labels.h"
#include "tool/simulate/levels.h"

#define MAX_UNROLLED_WAYS 32

/* Works out in `target` where the hint for the address in a register is, and returns that place. */
struct operand touches_find_hint(const struct stamped_cache *cache, unsigned target,
                                 unsigned address);

/* Stamps the line and falls through if its hint is right. */
void touches_try_hint(enum side side, bool next, struct label *wrong);

/* The use of a line whose hint is wrong. It is written in two pieces, the second out of the way. */
struct fill {
    enum side side;
    bool next;
    struct label doubt;
    const void *absent;
};

/* Falls through once it has brought the line in. */
void touches_fill(struct fill *fill);
/* Falls through if the line was there after all. */
void touches_settle_doubt(const struct fill *fill);

/* Falls through on a miss. LL has at most MAX_UNROLLED_WAYS ways. */
void touches_last_level(bool next, struct label *hit);

#endif
