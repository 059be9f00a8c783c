#include "tool/arch/amd64/generate/lanes.h"

#include "tool/arch/amd64/generate/memory.h"
#include "tool/arch/amd64/generate/vectors.h"

#define LANE_BYTES 16
#define LANE_COUNT ((STATE_OFFSET(FTOP) - STATE_OFFSET(YMM0)) / LANE_BYTES)
_Static_assert(SLOT_COUNT + LANE_COUNT <= 64, "each has a bit, after those of the slots");

static struct node *values[LANE_COUNT]; /* NULL if not known */

void lanes_forget(void)
{
    for (int32_t lane = 0; lane < LANE_COUNT; lane++) values[lane] = NULL;
}

bool lanes_hold(int32_t offset)
{
    return offset >= STATE_OFFSET(YMM0) && offset < STATE_OFFSET(FTOP);
}

static int32_t offset_of(int32_t lane)
{
    return STATE_OFFSET(YMM0) + lane * LANE_BYTES;
}

static struct node *whole(int32_t lane)
{
    if (!values[lane]) values[lane] = memory_load_state(offset_of(lane), NULL, 0, Ity_V128);
    return values[lane];
}

struct node *lanes_get(int32_t offset, IRType type)
{
    int32_t lane = (offset - STATE_OFFSET(YMM0)) / LANE_BYTES;
    if (type == Ity_V256) {
        struct node *low = whole(lane);
        return vectors_join_lanes(whole(lane + 1), low);
    }
    if (type == Ity_V128) return whole(lane);
    if (!values[lane]) return memory_load_state(offset, NULL, 0, type);
    return vectors_part(values[lane], (unsigned)(offset - offset_of(lane)),
                        (unsigned)sizeofIRType(type));
}

void lanes_put(int32_t offset, struct node *value, IRType type)
{
    int32_t lane = (offset - STATE_OFFSET(YMM0)) / LANE_BYTES;
    unsigned size = (unsigned)sizeofIRType(type);
    if (size < LANE_BYTES)
        value = vectors_with_part(whole(lane), (unsigned)(offset - offset_of(lane)), size, value);
    struct node *store =
        memory_store_state(offset_of(lane), NULL, 0, value, size < LANE_BYTES ? Ity_V128 : type);
    store->writes = (uint64_t)(type == Ity_V256 ? 3 : 1) << (SLOT_COUNT + lane);
    values[lane] = type == Ity_V256 ? vectors_lane(value, false) : value;
    if (type == Ity_V256) values[lane + 1] = vectors_lane(value, true);
}
