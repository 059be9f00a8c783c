#include "cachemodel/stamped_cache.h"

/* Keeps a way's tag and stamp from sharing their low address bits, which some hosts mistake for the
 * same word. */
#define GAP_WORDS 8

static size_t lines_of(const struct stamped_cache *cache)
{
    return cache->map.sets * cache->map.ways;
}

size_t stamped_bytes(struct geometry shape)
{
    return (shape.size_bytes / shape.line_bytes * 2 + GAP_WORDS) * sizeof(uint64_t);
}

void stamped_init(struct stamped_cache *cache, struct geometry shape, void *memory, uint16_t *hints,
                  uint32_t hint_bits)
{
    *cache = (struct stamped_cache){geometry_set_map(shape), memory, NULL, hints, hint_bits, 0};
    cache->stamps = cache->tags + lines_of(cache) + GAP_WORDS;
    stamped_clear(cache);
}

void stamped_clear(struct stamped_cache *cache)
{
    for (size_t place = 0; place < lines_of(cache); place++) {
        cache->tags[place] = STAMPED_NO_LINE;
        cache->stamps[place] = 0;
    }
}

void stamped_restore_hints(const struct stamped_cache *cache)
{
    for (size_t place = 0; place < lines_of(cache); place++) {
        if (cache->tags[place] == STAMPED_NO_LINE) continue;
        uint16_t *hint = stamped_hint(cache, cache->tags[place] >> cache->map.line_bits);
        bool has_rival = cache->tags[*hint] != STAMPED_NO_LINE &&
                         stamped_hint(cache, cache->tags[*hint] >> cache->map.line_bits) == hint;
        if (!has_rival || cache->stamps[*hint] < cache->stamps[place]) *hint = (uint16_t)place;
    }
}

/* Only empty ways can tie, and they share the lowest rank. */
static void rewind_set(uint64_t *stamps, uint32_t ways)
{
    uint8_t ranks[STAMPED_MAX_WAYS];
    for (uint32_t way = 0; way < ways; way++) {
        uint8_t older = 0;
        for (uint32_t other = 0; other < ways; other++) older += stamps[other] < stamps[way];
        ranks[way] = older;
    }
    for (uint32_t way = 0; way < ways; way++) stamps[way] = (uint64_t)ranks[way] * STAMPED_TICK;
}

void stamped_rewind(struct stamped_cache *cache)
{
    uint32_t ways = cache->map.ways;
    const uint64_t *end = cache->stamps + lines_of(cache);
    for (uint64_t *stamps = cache->stamps; stamps != end; stamps += ways) {
        uint64_t any = 0;
        for (uint32_t way = 0; way < ways; way++) any |= stamps[way];
        if (any >= STAMPED_FIRST_TIME) rewind_set(stamps, ways);
    }
}
