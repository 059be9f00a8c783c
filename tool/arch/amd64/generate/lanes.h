/* The program's vector registers, as lanes of sixteen bytes.
 *
 * The IR writes a scalar into part of a lane and reads the whole, which would stall the host. Here
 * a lane is only ever stored whole, and a block does not load what it has stored. */
#ifndef TOOL_ARCH_AMD64_GENERATE_LANES_H
#define TOOL_ARCH_AMD64_GENERATE_LANES_H

#include "tool/arch/amd64/generate/nodes.h"

void lanes_forget(void);
bool lanes_hold(int32_t offset);
struct node *lanes_get(int32_t offset, IRType type);
void lanes_put(int32_t offset, struct node *value, IRType type);

#endif
