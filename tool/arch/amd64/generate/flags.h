/* Looks ahead in the program's code for whether anyone will read the condition flags. */
#ifndef TOOL_ARCH_AMD64_GENERATE_FLAGS_H
#define TOOL_ARCH_AMD64_GENERATE_FLAGS_H

#include "tool/base/sdk.h"

/* True only if the code at `address` is certain to overwrite all the flags before it reads any. It
 * looks only within the mapping of `block`, and only if that cannot change. */
bool flags_dead_at(Addr address, Addr block);

#endif
