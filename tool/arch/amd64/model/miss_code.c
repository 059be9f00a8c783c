#include "tool/arch/amd64/model/miss_code.h"

#include "tool/arch/amd64/model/hit_tests.h"
#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/gates.h"
#include "tool/base/pairs.h"
#include "tool/simulate/levels.h"
#include "tool/simulate/misses.h"

#define MAX_UNROLLED_WAYS 32
#define WORD ((int32_t)sizeof(uint64_t))
#define SITE R8
#define GROUP 4 /* the words in a vector */
#define BROADCAST VEX(V_66_0F38, 0x59)
#define EQUAL VEX(V_66_0F38, 0x29)
#define SIGNS VEX(V_66_0F, 0x50)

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

struct operand miss_code_find_hint(const struct stamped_cache *cache, unsigned target,
                                   unsigned address)
{
    asm_vex(0, VEX_ROTATE, target, 0, direct(address));
    asm_byte(cache->map.line_bits - 1);
    asm_immediate(4, OP_AND, direct(target), (int32_t)(cache->hint_mask * sizeof *cache->hints));
    return at(target, at_static(cache->hints).offset);
}

/* Of the first level's set whose first way has the index in RSI. */
static struct operand way_in(const uint64_t *words, int32_t way)
{
    return indexed(words + way, RSI, sizeof *words);
}

/* RDI = the number of the line of the address in RCX, plus `lines`. RSI = its set's number, times
 * `factor`. */
static void find_set(const struct set_map *map, int32_t lines, int32_t factor)
{
    asm_load(8, RDI, direct(RCX));
    asm_immediate(8, OP_SHR, direct(RDI), (int32_t)map->line_bits);
    if (lines) asm_immediate(8, OP_ADD, direct(RDI), lines);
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
    if (factor & (factor - 1))
        asm_multiply(8, RSI, direct(RSI), factor);
    else
        asm_immediate(8, OP_SHL, direct(RSI), __builtin_ctz((unsigned)factor));
}

/* XMM0 = four copies of RDI. */
static void spread_tag(void)
{
    asm_vex(16, VEX_FROM_INTEGER | VEX_WIDE, XMM0, 0, direct(RDI));
    asm_vex(32, BROADCAST, XMM0, 0, direct(XMM0));
}

/* Ways are taken in fours, of which the last may overlap the one before. In a set of fewer, each
 * way stands for four. */
static int32_t next_group(int32_t way, int32_t ways)
{
    if (ways < GROUP) return way + 1;
    return way + GROUP < ways && way + 2 * GROUP > ways ? ways - GROUP : way + GROUP;
}

static struct operand group_at(struct operand place, int32_t ways, unsigned scratch)
{
    if (ways >= GROUP) return place;
    asm_vex(32, BROADCAST, scratch, 0, place);
    return direct(scratch);
}

/* Jumps if the set holds the tag in RDI. */
static void search_set(const struct stamped_cache *cache, struct label *resident)
{
    int32_t ways = (int32_t)cache->map.ways;
    spread_tag();
    for (int32_t way = 0; way < ways; way = next_group(way, ways)) {
        asm_vex(32, EQUAL, way ? XMM2 : XMM1, XMM0, group_at(way_in(cache->tags, way), ways, XMM2));
        if (way) asm_vex(32, VEX(V_66_0F, 0xeb), XMM1, XMM1, direct(XMM2));
    }
    asm_vex(32, SIGNS, RAX, 0, direct(XMM1));
    asm_op(4, OP_TEST, RAX, direct(RAX));
    jump_to(resident, IF_NOT_ZERO);
}

/* XMM0 = the lesser of XMM0 and XMM1, lane by lane. */
static void keep_lesser(unsigned bytes)
{
    asm_vex(bytes, VEX(V_66_0F38, 0x37), XMM2, XMM0, direct(XMM1)); /* greater */
    asm_vex(bytes, VEX(V_66_0F3A, 0x4b), XMM0, XMM0, direct(XMM1)); /* blend */
    asm_byte((XMM2 - XMM0) << 4);
}

/* As stamped_oldest_way(). Moves RSI from a set's first way to that one. */
static void find_victim(const struct stamped_cache *cache)
{
    int32_t ways = (int32_t)cache->map.ways;
    /* The host compares vectors only as signed numbers, so the top bit is flipped too. */
    static uint64_t marks[STAMPED_MAX_WAYS] __attribute__((aligned(64)));
    for (uint64_t way = 0; way < STAMPED_MAX_WAYS; way++) marks[way] = (uint64_t)1 << 63 | way;
    for (int32_t way = 0; way < ways; way = next_group(way, ways)) {
        unsigned keys = way ? XMM1 : XMM0;
        asm_load(32, keys, group_at(at_static(&marks[way]), ways, keys));
        asm_vex(32, VEX(V_66_0F, 0xef), keys, keys,
                group_at(way_in(cache->stamps, way), ways, XMM2));
        if (way) keep_lesser(32);
    }
    if (ways >= GROUP) {
        asm_vex(32, VEX_EXTRACT_LANE, XMM0, 0, direct(XMM1));
        asm_byte(1);
        keep_lesser(16);
        asm_vex(16, VEX(V_66_0F, 0x6d), XMM1, XMM0, direct(XMM0)); /* the high half */
        keep_lesser(16);
    }
    asm_vex(16, VEX_TO_INTEGER, XMM0, 0, direct(RAX));
    asm_immediate(4, OP_AND, direct(RAX), STAMPED_TICK - 1);
    asm_op(4, OP_ADD, RSI, direct(RAX));
}

/* Stamps the way that holds the tag in RDI, and corrects its hint. */
static void use_way(const struct stamped_cache *cache)
{
    asm_store(8, way_in(cache->stamps, 0), CLOCK);
    asm_store(sizeof *cache->hints, miss_code_find_hint(cache, RAX, RDI), RSI);
}

/* Puts the line of the address in RCX, or the next, into the first level, unless it is there. */
static void fill_first_level(const struct stamped_cache *cache, bool next, struct label *resident)
{
    find_set(&cache->map, next, (int32_t)cache->map.ways);
    asm_immediate(8, OP_SHL, direct(RDI), (int32_t)cache->map.line_bits);
    search_set(cache, resident);
    find_victim(cache);
    asm_store(8, way_in(cache->tags, 0), RDI);
    use_way(cache);
}

/* For a line whose hint was wrong. */
static void use_resident_way(const struct stamped_cache *cache)
{
    asm_op(8, OP_DEC, 0, direct(RSI));
    const uint8_t *next_way = asm_next;
    asm_op(8, OP_INC, 0, direct(RSI));
    asm_op(8, OP_CMP, RDI, way_in(cache->tags, 0));
    asm_jump(IF_NOT_ZERO, next_way);
    use_way(cache);
}

/* As site_charge_slot(). */
static void charge(unsigned slot, unsigned event)
{
    asm_op(8, OP_INC, 0, at(SITE, (int32_t)offsetof(struct site, counters) + (int32_t)slot * WORD));
    asm_load(8, RDI, at_static(&meter.collecting));
    asm_load(8, RAX, at_static(&meter.account));
    asm_op(8, OP_SUB_FROM_MEMORY, RDI, at(RAX, (int32_t)event * WORD));
    asm_op(8, OP_SUB_FROM_MEMORY, RDI, at_static(&meter.totals[event]));
}

/* Which of the newest four ways hits cannot be predicted, and the set is often slow to arrive. So
 * they are reordered without a branch, and the program goes on meanwhile. */
static void touch_newest_ways(struct label *hit)
{
    /* By the way that hits, as a bit; in halves of words. */
    static const uint32_t orders[][2 * GROUP] __attribute__((aligned(32))) = {
        [1] = {0, 1, 2, 3, 4, 5, 6, 7},
        [2] = {2, 3, 0, 1, 4, 5, 6, 7},
        [4] = {4, 5, 0, 1, 2, 3, 6, 7},
        [8] = {6, 7, 0, 1, 2, 3, 4, 5},
    };
    spread_tag();
    asm_vex(32, EQUAL, XMM0, XMM0, at(RSI, 0));
    asm_vex(32, SIGNS, RAX, 0, direct(XMM0));
    asm_immediate(4, OP_SHL, direct(RAX), __builtin_ctz(sizeof orders[0]));
    uint8_t *older = asm_skip(IF_ZERO);
    asm_load(32, XMM0, at(RAX, at_static(orders).offset));
    asm_vex(32, VEX(V_66_0F38, 0x36), XMM0, XMM0, at(RSI, 0));
    asm_store(32, at(RSI, 0), XMM0);
    jump_to(hit, ALWAYS);
    asm_land(older);
}

/* Falls through on a miss. RAX and RDX take turns at holding the displaced tag. */
static void touch_last_level(bool next, struct label *hit)
{
    const struct set_map *map = &levels.last.map;
    find_set(map, next, (int32_t)map->ways * WORD);
    asm_op(8, OP_ADD, RSI, at_static(&levels.last.tags));
    asm_op(8, OP_INC, 0, direct(RDI));
    if (map->ways >= GROUP) touch_newest_ways(hit);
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
    struct label unusual = {0};
    struct label resident = {0};
    struct label done = {.returns = true};
    const void *routine = arena_align();
    /* What misses in the model often misses in the host too, and the program is about to use it. */
    if (side == SIDE_DATA) asm_op(4, OP_PREFETCH, 0, at(RCX, 0));
    asm_load(8, SITE, direct(RAX));
    if (kind.span > 1) {
        asm_op(4, OP_LEA, RAX, at(RCX, kind.span - 1));
        asm_op(4, OP_XOR, RAX, direct(RCX));
        asm_immediate(4, OP_CMP, direct(RAX), 1 << levels.smallest_line_bits);
        jump_to(&unusual, IF_NOT_BELOW);
    }
    fill_first_level(&levels.first[side].stamped, kind.goes_on, &resident);
    charge(SLOT_L1_MISSES, EVENT_I1MR + kind.access);
    visit_last_level(kind, &done);
    place_label(&done);
    asm_byte(OP_RETURN);

    place_label(&resident);
    use_resident_way(&levels.first[side].stamped);
    asm_byte(OP_RETURN);

    place_label(&unusual);
    asm_load(8, RAX, direct(SITE));
    asm_jump(ALWAYS, in_c);
    return routine;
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
    const void *in_c = gates_keeping((void *)simulate_leading, false);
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
    if (!in_c) in_c = gates_keeping((void *)misses_simulate, false);
    bool same_lines = levels.first[SIDE_CODE].stamped.map.line_bits == levels.last.map.line_bits;
    if (!kind.leads &&
        (!kind.span || levels.last.map.ways > MAX_UNROLLED_WAYS || (kind.goes_on && !same_lines)))
        return in_c;
    uintptr_t key = (uintptr_t)kind.access << 2 | (uintptr_t)kind.goes_on << 1 | kind.leads;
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
