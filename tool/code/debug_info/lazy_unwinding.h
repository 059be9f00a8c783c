/* Puts off the core's reading of unwind tables until it first unwinds a stack, which in most runs
 * it never does. They are then taken from the program's memory, since its files may have changed.
 */
#ifndef TOOL_CODE_DEBUG_INFO_LAZY_UNWINDING_H
#define TOOL_CODE_DEBUG_INFO_LAZY_UNWINDING_H

#include "tool/base/sdk.h"

/* Call before an object is read, since it may have the address of one that was unloaded. */
void lazy_unwinding_forget(const DebugInfo *info);

#endif
