/* How exact the program's registers are in the middle of a block.
 *
 * They usually lag, as under Cachegrind: that is faster, and it decides which dead loads are
 * optimised away, and so the counts. But a program that goes on after a fault would then compute
 * wrong results, and a debugger would show them. For those, registers are exact at every memory
 * access. */
#ifndef TOOL_TRANSLATE_PRECISION_H
#define TOOL_TRANSLATE_PRECISION_H

#include "tool/base/sdk.h"

/* Before the options are read, so that the user's own choice wins. */
void precision_register(void);

#endif
