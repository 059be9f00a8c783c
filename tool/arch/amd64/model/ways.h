/* Code that looks at all the ways of a set, for the miss routines. It has the set in RSI
 * and the tag in RDI, and overwrites RAX, RDX, XMM0, XMM1 and XMM2. */
#ifndef TOOL_ARCH_AMD64_MODEL_WAYS_H
#define TOOL_ARCH_AMD64_MODEL_WAYS_H

#include "cachemodel/stamped_cache.h"
#include "tool/arch/amd64/run/assembler.h"

/* In a first level, RSI is the index of the set's first way. This is a way's tag or stamp. */
static inline struct operand ways_at(const uint64_t *words, int32_t way)
{
    return indexed(words + way, RSI, sizeof *words);
}

/* Sets the zero flag unless the set holds the tag. */
void ways_search(const struct stamped_cache *cache);

/* As stamped_oldest_way(). It adds that way's number to RSI, and overwrites RDI too. */
void ways_find_oldest(const struct stamped_cache *cache);

/* In the last level, RSI points to the set. If one of its newest ways holds the tag, this makes it
 * the first; if not, it takes the skip that is returned. NULL means that nothing was written. */
uint8_t *ways_touch_newest(uint32_t ways);

#endif
