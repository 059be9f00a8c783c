/* Ends a thread's time slice, and rewinds the clock.
 *
 * Valgrind measures a slice in blocks. Counting them would be a second counter beside the clock, so
 * most blocks only test the clock's sign, and the slice is charged each time that it runs out. */
#ifndef TOOL_ARCH_AMD64_RUN_SLICES_H
#define TOOL_ARCH_AMD64_RUN_SLICES_H

#include "tool/arch/amd64/run/blocks.h"

/* Goes on from the dispatcher to a block, unless the slice is over. */
struct onward slices_enter(const struct block_code *block, VexGuestAMD64State *state);

/* Writes the check that a block starts with. One that may not move the clock must count itself. */
void slices_write_check(const struct block_code *block, bool counts_itself);

#endif
