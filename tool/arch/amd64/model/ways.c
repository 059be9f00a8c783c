#include "tool/arch/amd64/model/ways.h"

#define EQUAL VEX(V_66_0F38, 0x29)
#define SIGNS VEX(V_66_0F, 0x50)

/* The ways in a vector. */
static int32_t group_size(void)
{
    return host_has.avx2 ? 4 : 2;
}

static void vector_op(unsigned opcode, unsigned target, unsigned left, struct operand right)
{
    asm_vex((unsigned)group_size() * sizeof(uint64_t), opcode, target, left, right);
}

static void spread(unsigned target, struct operand word)
{
    vector_op(host_has.avx2 ? VEX(V_66_0F38, 0x59) : VEX(V_F2_0F, 0x12), target, 0, word);
}

static void spread_tag(void)
{
    asm_vex(16, VEX_FROM_INTEGER | VEX_WIDE, XMM0, 0, direct(RDI));
    spread(XMM0, direct(XMM0));
}

/* The last group may overlap the one before. In a set of too few, each way stands for a group. */
static int32_t next_group(int32_t way, int32_t ways)
{
    int32_t group = group_size();
    if (ways < group) return way + 1;
    return way + group < ways && way + 2 * group > ways ? ways - group : way + group;
}

static void load_group(unsigned target, struct operand place, int32_t ways)
{
    if (ways < group_size())
        spread(target, place);
    else
        vector_op(VEX_LOAD, target, 0, place);
}

/* For operations whose order does not matter. Older instructions need their memory aligned. */
static void combine_group(unsigned opcode, unsigned target, unsigned other, struct operand place,
                          int32_t ways)
{
    if (host_has.avx && ways >= group_size()) {
        vector_op(opcode, target, other, place);
        return;
    }
    load_group(target, place, ways);
    vector_op(opcode, target, target, direct(other));
}

void ways_search(const struct stamped_cache *cache)
{
    int32_t ways = (int32_t)cache->map.ways;
    spread_tag();
    for (int32_t way = 0; way < ways; way = next_group(way, ways)) {
        combine_group(EQUAL, way ? XMM2 : XMM1, XMM0, ways_at(cache->tags, way), ways);
        if (way) vector_op(VEX_OR, XMM1, XMM1, direct(XMM2));
    }
    vector_op(SIGNS, RAX, 0, direct(XMM1));
    asm_op(4, OP_TEST, RAX, direct(RAX));
}

/* The target gets the lesser stamp of a way and the next, plus the number of the way that has it.
 */
static void load_older_of_two(const struct stamped_cache *cache, unsigned target, int32_t way)
{
    asm_load(8, target, ways_at(cache->stamps, way + 1));
    asm_load(8, RDI, ways_at(cache->stamps, way));
    asm_op(8, OP_CMP, target, direct(RDI));
    asm_op(8, OP_MOVE_IF | IF_NOT_BELOW, target, direct(RDI));
    asm_immediate(8, OP_ADD_WITH_CARRY, direct(target), way);
}

/* Vectors take fewer instructions, but cannot be loaded until a stamp that was just stored has
 * reached the host's cache. That doubles the time of a stride that is a large power of two, where
 * each miss is in the set of the last. */
void ways_find_oldest(const struct stamped_cache *cache)
{
    int32_t ways = (int32_t)cache->map.ways;
    if (ways == 1) return;
    load_older_of_two(cache, RAX, 0);
    for (int32_t way = 2; way < ways; way += 2) {
        load_older_of_two(cache, RDX, way + 1 < ways ? way : way - 1);
        asm_op(8, OP_CMP, RDX, direct(RAX));
        asm_op(8, OP_MOVE_IF | IF_BELOW, RAX, direct(RDX));
    }
    asm_immediate(4, OP_AND, direct(RAX), STAMPED_TICK - 1);
    asm_op(4, OP_ADD, RSI, direct(RAX));
}

/* Which of them hits cannot be predicted, and the set is often slow to arrive. So they are
 * reordered without a branch, and the program goes on meanwhile. */
uint8_t *ways_touch_newest(uint32_t ways)
{
    /* By the way that hits, as a bit; in halves of words. */
    static const uint32_t orders[][8] __attribute__((aligned(32))) = {
        [1] = {0, 1, 2, 3, 4, 5, 6, 7},
        [2] = {2, 3, 0, 1, 4, 5, 6, 7},
        [4] = {4, 5, 0, 1, 2, 3, 6, 7},
        [8] = {6, 7, 0, 1, 2, 3, 4, 5},
    };
    if (!host_has.avx2 || ways < (uint32_t)group_size()) return NULL;
    spread_tag();
    vector_op(EQUAL, XMM0, XMM0, at(RSI, 0));
    vector_op(SIGNS, RAX, 0, direct(XMM0));
    asm_immediate(4, OP_SHL, direct(RAX), __builtin_ctz(sizeof orders[0]));
    uint8_t *older = asm_skip(IF_ZERO);
    asm_load(32, XMM0, at(RAX, at_static(orders).offset));
    vector_op(VEX(V_66_0F38, 0x36), XMM0, XMM0, at(RSI, 0));
    asm_store(32, at(RSI, 0), XMM0);
    return older;
}
