/* How exact the program's registers are in the middle of a block.
 *
 * They usually lag, as under Cachegrind: that is faster, and it decides which dead loads are
 * optimised away, and so the counts. But any handler of faults may unwind the stack, to throw or
 * to print it, so once there is one the frame pointer is kept up to date, as under bare Valgrind.
 * And a program that goes on after a fault would compute wrong results, which a debugger would
 * also show. For those, all registers are exact at every memory access. */
#ifndef TOOL_TRANSLATE_PRECISION_H
#define TOOL_TRANSLATE_PRECISION_H

#include "tool/base/sdk.h"

/* Before the options are read, so that the user's own choice wins. */
void precision_register(void);

#endif
