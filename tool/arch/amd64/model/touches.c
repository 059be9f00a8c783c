#include "tool/arch/amd64/model/touches.h"

#include "tool/arch/amd64/model/ways.h"
#include "tool/arch/amd64/run/convention.h"
#include "tool/simulate/crowding.h"

#define WORD ((int32_t)sizeof(uint64_t))

static int32_t hint_mask(const struct stamped_cache *cache)
{
    return (1 << cache->hint_bits) - 1;
}

struct operand touches_find_hint(const struct stamped_cache *cache, unsigned target,
                                 unsigned address)
{
    if (cache->skew) {
        asm_rotate_right(8, target, address, cache->map.line_bits);
        asm_multiply(4, target, direct(target), (int32_t)stamped_hint_factor(cache));
        asm_immediate(4, OP_SHR, direct(target), 32 - (int32_t)cache->hint_bits);
        return indexed(cache->hints, target, sizeof *cache->hints);
    }
    asm_rotate_right(4, target, address, cache->map.line_bits - 1);
    asm_immediate(4, OP_AND, direct(target), hint_mask(cache) * (int32_t)sizeof *cache->hints);
    return at(target, at_static(cache->hints).offset);
}

/* RDI = the number of the line of the address in RCX, plus `lines`. */
static void find_line(const struct set_map *map, int32_t lines)
{
    asm_load(8, RDI, direct(RCX));
    asm_immediate(8, OP_SHR, direct(RDI), (int32_t)map->line_bits);
    if (lines) asm_immediate(8, OP_ADD, direct(RDI), lines);
}

/* RSI = the number of that line's set, times `factor`. Overwrites RAX, RDX and RDI. */
static void find_set(const struct set_map *map, int32_t lines, int32_t factor)
{
    unsigned factor_bits = (unsigned)__builtin_ctz((unsigned)factor);
    uint64_t mask = (map->sets - 1) << factor_bits;
    if (map->reciprocal == 0 && !lines && mask <= INT32_MAX) {
        asm_rotate_right(8, RSI, RCX, (map->line_bits - factor_bits) % 64);
        asm_immediate(4, OP_AND, direct(RSI), (int32_t)mask);
        if (factor >> factor_bits > 1) asm_multiply(8, RSI, direct(RSI), factor >> factor_bits);
        return;
    }
    find_line(map, lines);
    asm_load(8, RSI, direct(RDI));
    if (map->reciprocal == 0) {
        asm_immediate(4, OP_AND, direct(RSI), (int32_t)(map->sets - 1));
    } else { /* as set_map_index() */
        asm_constant(RAX, map->reciprocal);
        asm_op(8, OP_WIDE_MULTIPLY, 0, direct(RSI));
        asm_multiply(8, RDX, direct(RDX), (int32_t)map->sets);
        asm_op(8, OP_SUB, RSI, direct(RDX));
        asm_op(8, OP_LEA, RAX, at(RSI, -(int32_t)map->sets));
        asm_op(8, OP_CMP, RAX, direct(RSI));
        asm_op(8, OP_MOVE_IF | IF_BELOW, RSI, direct(RAX));
    }
    asm_multiply(8, RSI, direct(RSI), factor);
}

/* RDI = the first level's tag for the line of the address in RCX, or for the next. */
static void find_tag(const struct stamped_cache *cache, bool next)
{
    int32_t line_bytes = 1 << cache->map.line_bits;
    asm_op(8, OP_LEA, RDI, at(RCX, next * line_bytes));
    asm_immediate(8, OP_AND, direct(RDI), -line_bytes);
}

/* Stamps the way that holds the tag in RDI, and corrects its hint. */
static void use_way(const struct stamped_cache *cache)
{
    asm_store(8, ways_at(cache->stamps, 0), CLOCK);
    asm_store(sizeof *cache->hints, touches_find_hint(cache, RAX, RDI), RSI);
}

/* For a line whose hint was wrong. */
static void use_resident_way(const struct stamped_cache *cache)
{
    asm_op(8, OP_DEC, 0, direct(RSI));
    const uint8_t *next_way = asm_next;
    asm_op(8, OP_INC, 0, direct(RSI));
    asm_op(8, OP_CMP, RDI, ways_at(cache->tags, 0));
    asm_jump(IF_NOT_ZERO, next_way);
    use_way(cache);
}

/* Sets the zero flag if the line that RDI's hint names has the same hint. */
static void test_for_rival(const struct stamped_cache *cache)
{
    asm_load(sizeof *cache->hints, RAX, touches_find_hint(cache, RAX, RDI));
    asm_load(4, RAX, indexed(cache->tags, RAX, sizeof *cache->tags));
    asm_op(4, OP_XOR, RAX, direct(RDI));
    asm_immediate(4, OP_TEST, direct(RAX), hint_mask(cache) << cache->map.line_bits);
}

void touches_try_hint(enum side side, bool next, struct label *wrong)
{
    const struct stamped_cache *cache = &levels.first[side].stamped;
    find_tag(cache, next);
    asm_load(sizeof *cache->hints, RSI, touches_find_hint(cache, RAX, RDI));
    asm_op(8, OP_CMP, RDI, ways_at(cache->tags, 0));
    jump_to(wrong, IF_NOT_ZERO);
    asm_store(8, ways_at(cache->stamps, 0), CLOCK);
}

/* A search would wait for the tag that the last miss stored, if that was in the same set. */
void touches_fill(struct fill *fill)
{
    const struct stamped_cache *cache = &levels.first[fill->side].stamped;
    find_set(&cache->map, fill->next, (int32_t)cache->map.ways);
    find_tag(cache, fill->next);
    if (stamped_hints_prove_misses(cache)) {
        test_for_rival(cache);
        jump_to(&fill->doubt, IF_ZERO);
    } else {
        ways_search(cache);
        jump_to(&fill->doubt, IF_NOT_ZERO);
    }
    fill->absent = asm_next;
    ways_find_oldest(cache);
    find_tag(cache, fill->next);
    asm_store(8, ways_at(cache->tags, 0), RDI);
    use_way(cache);
}

void touches_settle_doubt(const struct fill *fill)
{
    const struct stamped_cache *cache = &levels.first[fill->side].stamped;
    place_label(&fill->doubt);
    if (stamped_hints_prove_misses(cache)) {
        ways_search(cache);
        asm_jump(IF_ZERO, fill->absent);
    }
    if (fill->side == SIDE_DATA) asm_op(8, OP_INC, 0, at_static(&crowding_excess));
    use_resident_way(cache);
}

/* RAX and RDX take turns at holding the displaced tag. */
void touches_last_level(bool next, struct label *hit)
{
    const struct set_map *map = &levels.last.map;
    find_set(map, next, (int32_t)map->ways * WORD);
    asm_op(8, OP_ADD, RSI, at_static(&levels.last.tags));
    find_line(map, next + 1);
    uint8_t *older = ways_touch_newest(map->ways);
    if (older) {
        jump_to(hit, ALWAYS);
        asm_land(older);
    }
    unsigned displaced = RDI;
    for (int32_t way = 0; way < (int32_t)map->ways; way++) {
        unsigned resident = way % 2 ? RDX : RAX;
        asm_load(8, resident, at(RSI, way * WORD));
        asm_store(8, at(RSI, way * WORD), displaced);
        asm_op(8, OP_CMP, resident, direct(RDI));
        jump_to(hit, IF_ZERO);
        displaced = resident;
    }
}
