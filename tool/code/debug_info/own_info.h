/* Puts off the core's reading of the tool's own symbols, lines and unwind tables. They serve the
 * report of a crash, and the few routines that the core lends the program. */
#ifndef TOOL_CODE_DEBUG_INFO_OWN_INFO_H
#define TOOL_CODE_DEBUG_INFO_OWN_INFO_H

#include "tool/base/sdk.h"

/* Has them read if the segment is of the tool's file. */
void own_info_prepare(const NSegment *segment);

#endif
