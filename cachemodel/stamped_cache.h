/* A true-LRU cache whose hits can be simulated by a few inline instructions.
 *
 * Each way holds the time of its last use, and a miss evicts the oldest, so a hit only has to store
 * the time. A table of hints, indexed by the low bits of a line's number, tells which way to look
 * in. Anyone who finds the line there may store a later time, in place of calling stamped_touch().
 * A hint may be wrong, so none is ever withdrawn. But if any lines in the cache share a hint, it
 * names the one that was used last.
 *
 * Times are multiples of STAMPED_TICK, from STAMPED_FIRST_TIME on, and rise from one use of a set
 * to the next. */
#ifndef CACHEMODEL_STAMPED_CACHE_H
#define CACHEMODEL_STAMPED_CACHE_H

#include "cachemodel/geometry.h"

#define STAMPED_MAX_WAYS 16
#define STAMPED_MAX_LINES ((uint64_t)1 << 15)
/* Leaves room in a stamp for its way's number, so that one minimum finds the victim. */
#define STAMPED_TICK STAMPED_MAX_WAYS
#define STAMPED_FIRST_TIME ((uint64_t)STAMPED_MAX_WAYS * STAMPED_TICK)

/* The tag of an empty way: an address that no program can use. */
#define STAMPED_NO_LINE ((uint64_t)INT32_MIN)

/* Any odd number far below 2^16 would do. */
#define STAMPED_SKEW 1237

struct stamped_cache {
    struct set_map map;
    uint64_t *tags;   /* by set, then way: the first address of a line */
    uint64_t *stamps; /* in the same order */
    uint16_t *hints;  /* indexes in those two */
    uint32_t hint_bits;
    /* Arrays whose sizes are large powers of two share their hints, element for element. A skew
     * moves each array's hints along by another amount, and keeps neighbours together. */
    uint32_t skew; /* 0 or STAMPED_SKEW */
};

/* Of the memory that holds the tags and the stamps, which may be copied away and back. */
size_t stamped_bytes(struct geometry shape);

/* Makes an empty cache. There are 2^hint_bits hints, at most 2^16, and they are zeroed. */
void stamped_init(struct stamped_cache *cache, struct geometry shape, void *memory, uint16_t *hints,
                  uint32_t hint_bits);
void stamped_clear(struct stamped_cache *cache);

/* Replaces stamps by their ranks, which keeps their order and lets time start again. */
void stamped_rewind(struct stamped_cache *cache);

/* Makes the hints fit tags and stamps that have been copied back. */
void stamped_restore_hints(const struct stamped_cache *cache);

/* The top bits of a line's number times this are its hint's index. */
static inline uint32_t stamped_hint_factor(const struct stamped_cache *cache)
{
    return ((uint32_t)1 << (32 - cache->hint_bits)) + cache->skew;
}

static inline uint16_t *stamped_hint(const struct stamped_cache *cache, uint64_t line)
{
    return &cache->hints[(uint32_t)line * stamped_hint_factor(cache) >> (32 - cache->hint_bits)];
}

/* Whether lines that share a hint also share a set. The one that it names is then the last of them
 * to be evicted, so a hint whose way has gone to another hint's line proves a miss. */
static inline bool stamped_hints_prove_misses(const struct stamped_cache *cache)
{
    return !cache->skew && ((uint64_t)1 << cache->hint_bits) % cache->map.sets == 0;
}

/* Without a branch, since which way is oldest cannot be predicted. */
static inline unsigned stamped_oldest_way(const uint64_t *stamps, unsigned ways)
{
    uint64_t oldest = stamps[0];
    for (unsigned way = 1; way < ways; way++)
        oldest = stamps[way] + way < oldest ? stamps[way] + way : oldest;
    return (unsigned)(oldest % STAMPED_TICK);
}

/* Uses a line at a time, corrects its hint, and returns true if it was there. */
static inline bool stamped_touch(const struct stamped_cache *cache, uint64_t line, uint64_t time)
{
    uint64_t tag = line << cache->map.line_bits;
    uint16_t *hint = stamped_hint(cache, line);
    size_t place = *hint;
    bool hit = cache->tags[place] == tag;
    if (!hit) {
        size_t first = set_map_index(&cache->map, line) * cache->map.ways;
        size_t end = first + cache->map.ways;
        for (place = first; place < end && cache->tags[place] != tag;) place++;
        hit = place < end;
        if (!hit) place = first + stamped_oldest_way(cache->stamps + first, cache->map.ways);
        cache->tags[place] = tag;
        *hint = (uint16_t)place;
    }
    cache->stamps[place] = time;
    return hit;
}

#endif
