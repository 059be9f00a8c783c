/* Puts off the core's reading of the tool's own symbols and lines, as Valgrind itself does from
 * 3.22. They serve the report of a crash, and the few routines that the core lends the program. */
#ifndef TOOL_CODE_DEBUG_INFO_OWN_INFO_H
#define TOOL_CODE_DEBUG_INFO_OWN_INFO_H

#include "tool/base/sdk.h"

/* Has them read if the address lies in the tool. */
void own_info_prepare(Addr address);

#endif
