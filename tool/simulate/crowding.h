/* Notices when D1's lines keep taking each other's hints, and then skews the hints.
 *
 * A skew makes every test of data an instruction longer, so only programs that need it get it. */
#ifndef TOOL_SIMULATE_CROWDING_H
#define TOOL_SIMULATE_CROWDING_H

#include "tool/base/sdk.h"

/* Hits that a wrong hint made slow, less those that would cost no more than a skew. Generated code
 * counts them. */
extern int64_t crowding_excess;

/* Call after each rewind of the clock, with the number of blocks that a change would discard.
 * Returns true if it has discarded them. */
bool crowding_review(size_t blocks);

#endif
