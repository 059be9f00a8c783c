/* Makes the program's own IR cheaper to run, once its accesses have been found. The program
 * computes the same bits. */
#ifndef TOOL_ARCH_STREAMLINE_H
#define TOOL_ARCH_STREAMLINE_H

#include "tool/base/sdk.h"

IRSB *streamline_block(IRSB *block, bool registers_may_lag);

#endif
