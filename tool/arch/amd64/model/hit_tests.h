/* The inline tests of the first-level caches. A hit stamps its line, and a miss leaves the usual
 * path. `tick` counts the tests of the same cache since the stretch began, and orders their stamps.
 */
#ifndef TOOL_ARCH_AMD64_MODEL_HIT_TESTS_H
#define TOOL_ARCH_AMD64_MODEL_HIT_TESTS_H

#include "tool/arch/amd64/generate/nodes.h"
#include "tool/costs/stretches.h"

/* The tick of a fetch that comes before its stretch is counted: later than any in the one before.
 */
#define LEADING_FETCH (1 << 16)

struct node *hit_tests_fetch(struct site *site, Addr address, int32_t tick);
void hit_tests_data(struct site *site, struct node *base, int32_t offset, unsigned span,
                    int32_t tick);

/* For a node of another kind, which has the site as its subject, and a span. */
void hit_tests_write_data(const struct node *node, struct operand lowest);

#endif
