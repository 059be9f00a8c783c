#include "tool/arch/amd64/model/miss_code.h"

#include "tool/arch/amd64/model/hit_tests.h"
#include "tool/arch/amd64/model/ways.h"
#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/gates.h"
#include "tool/base/pairs.h"
#include "tool/simulate/crowding.h"
#include "tool/simulate/levels.h"
#include "tool/simulate/misses.h"

#define MAX_UNROLLED_WAYS 32
#define WORD ((int32_t)sizeof(uint64_t))

/* Jumps to a place that is not written yet. */
struct label {
    uint8_t *jump_ends[3 * MAX_UNROLLED_WAYS];
    unsigned count;
    bool returns; /* its instruction is a return */
};

static void jump_to(struct label *label, enum condition condition)
{
    if (condition == ALWAYS && label->returns)
        asm_byte(OP_RETURN);
    else
        label->jump_ends[label->count++] = asm_jump(condition, NULL);
}

static void place_label(const struct label *label)
{
    for (unsigned index = 0; index < label->count; index++)
        asm_aim(label->jump_ends[index], asm_next);
}

static int32_t hint_mask(const struct stamped_cache *cache)
{
    return (1 << cache->hint_bits) - 1;
}

struct operand miss_code_find_hint(const struct stamped_cache *cache, unsigned target,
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
    asm_store(sizeof *cache->hints, miss_code_find_hint(cache, RAX, RDI), RSI);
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
    asm_load(sizeof *cache->hints, RAX, miss_code_find_hint(cache, RAX, RDI));
    asm_load(4, RAX, indexed(cache->tags, RAX, sizeof *cache->tags));
    asm_op(4, OP_XOR, RAX, direct(RDI));
    asm_immediate(4, OP_TEST, direct(RAX), hint_mask(cache) << cache->map.line_bits);
}

/* Jumps to `doubt` unless that line is absent. A search would
 * wait for the tag that the last miss stored, if that was in the same set. */
static void require_absence(const struct stamped_cache *cache, bool next, struct label *doubt)
{
    find_set(&cache->map, next, (int32_t)cache->map.ways);
    find_tag(cache, next);
    if (stamped_hints_prove_misses(cache)) {
        test_for_rival(cache);
        jump_to(doubt, IF_ZERO);
    } else {
        ways_search(cache);
        jump_to(doubt, IF_NOT_ZERO);
    }
}

static void settle_doubt(enum side side, const void *absent)
{
    const struct stamped_cache *cache = &levels.first[side].stamped;
    if (stamped_hints_prove_misses(cache)) {
        ways_search(cache);
        asm_jump(IF_ZERO, absent);
    }
    if (side == SIDE_DATA) asm_op(8, OP_INC, 0, at_static(&crowding_excess));
    use_resident_way(cache);
    asm_byte(OP_RETURN);
}

/* As site_charge_slot(). */
static void charge(unsigned slot, unsigned event)
{
    asm_op(8, OP_INC, 0, at(SITE, (int32_t)offsetof(struct site, counters) + (int32_t)slot * WORD));
    asm_load(8, RDI, at_static(&meter.collecting));
    asm_load(8, RAX, at_static(&meter.account));
    asm_op(8, OP_SUB_FROM_MEMORY, RDI, at(RAX, (int32_t)event * WORD));
}

/* Falls through on a miss. RAX and RDX take turns at holding the displaced tag. */
static void touch_last_level(bool next, struct label *hit)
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

/* An access in two lines misses LL if either does. */
static void visit_last_level(struct miss_kind kind, struct label *done)
{
    struct label missed = {0};
    if (kind.goes_on) {
        struct label first_hit = {0};
        touch_last_level(false, &first_hit);
        touch_last_level(true, &missed);
        jump_to(&missed, ALWAYS);
        place_label(&first_hit);
    }
    touch_last_level(kind.goes_on, done);
    place_label(&missed);
    charge(SLOT_LL_MISSES, EVENT_ILMR + kind.access);
}

static const void *write_routine(struct miss_kind kind, const void *in_c)
{
    enum side side = kind.access == SITE_FETCH ? SIDE_CODE : SIDE_DATA;
    const struct stamped_cache *cache = &levels.first[side].stamped;
    struct label unusual = {0};
    struct label doubt = {0};
    struct label done = {.returns = true};
    const void *routine = arena_align();
    /* What misses in the model often misses in the host too, and the program is about to use it. */
    if (side == SIDE_DATA) asm_op(4, OP_PREFETCH, 0, at(RCX, 0));
    if (kind.span > 1) {
        asm_op(4, OP_LEA, RAX, at(RCX, kind.span - 1));
        asm_op(4, OP_XOR, RAX, direct(RCX));
        asm_immediate(4, OP_CMP, direct(RAX), 1 << levels.smallest_line_bits);
        jump_to(&unusual, IF_NOT_BELOW);
    }
    require_absence(cache, kind.goes_on, &doubt);
    const void *absent = asm_next;
    ways_find_oldest(cache);
    find_tag(cache, kind.goes_on);
    asm_store(8, ways_at(cache->tags, 0), RDI);
    use_way(cache);
    charge(SLOT_L1_MISSES, EVENT_I1MR + kind.access);
    visit_last_level(kind, &done);
    place_label(&done);
    asm_byte(OP_RETURN);

    place_label(&doubt);
    settle_doubt(side, absent);

    place_label(&unusual);
    asm_jump(ALWAYS, in_c);
    return routine;
}

static const void *way_to_c(const void *function)
{
    const void *gate = gates_keeping(function, false);
    enum part part = arena_enter(PART_ROUTINES);
    const void *way = asm_next;
    asm_load(8, RAX, direct(SITE));
    asm_jump(ALWAYS, gate);
    arena_enter(part);
    return way;
}

static void simulate_leading(struct site *site, Addr address, uint64_t time)
{
    stretch_adopt_scope(site->stretch);
    misses_simulate(site, address, time + LEADING_FETCH * STAMPED_TICK);
}

/* The stretch may not be armed yet, and hold the counts of another scope. RDX points to its
 * `pending`. */
static const void *write_leading_routine(const void *plain)
{
    const void *in_c = way_to_c((void *)simulate_leading);
    const void *routine = asm_next;
    asm_immediate(8, OP_CMP, at(RDX, 0), 0);
    asm_jump(IF_LESS, in_c);
    asm_immediate(8, OP_ADD, direct(CLOCK), LEADING_FETCH * STAMPED_TICK);
    asm_call(plain);
    asm_immediate(8, OP_SUB, direct(CLOCK), LEADING_FETCH * STAMPED_TICK);
    asm_byte(OP_RETURN);
    return routine;
}

const void *miss_code_for(struct miss_kind kind)
{
    static struct pairs routines;
    static const void *in_c;
    if (!in_c) in_c = way_to_c((void *)misses_simulate);
    bool same_lines = levels.first[SIDE_CODE].stamped.map.line_bits == levels.last.map.line_bits;
    if (!kind.leads &&
        (!kind.span || levels.last.map.ways > MAX_UNROLLED_WAYS || (kind.goes_on && !same_lines)))
        return in_c;
    uintptr_t key = (uintptr_t)levels.first[SIDE_DATA].stamped.skew << 8 |
                    (uintptr_t)kind.access << 2 | (uintptr_t)kind.goes_on << 1 | kind.leads;
    const void *routine = pairs_find(&routines, key, kind.span);
    if (routine) return routine;
    enum part part = arena_enter(PART_ROUTINES);
    routine = kind.leads ? write_leading_routine(
                               miss_code_for((struct miss_kind){SITE_FETCH, .span = kind.span}))
                         : write_routine(kind, in_c);
    arena_enter(part);
    pairs_add(&routines, key, kind.span, (void *)routine);
    return routine;
}
