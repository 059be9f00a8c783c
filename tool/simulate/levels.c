#include "tool/simulate/levels.h"

#include "tool/base/memory.h"
#include "tool/simulate/shapes.h"

/* With this many hints for each line, two lines in use seldom want the same one. */
#define HINTS_PER_LINE 32
#define MAX_HINT_BITS 16
/* No access spans three lines of this size. */
#define MIN_STAMPED_LINE_BYTES 32
#define MAX_STAMPED_LINE_BYTES 4096

struct levels levels __attribute__((aligned(64)));

/* Generated code needs these at fixed, low addresses. So a stamped cache is copied here while its
 * thread runs, and all threads share the hints. */
static uint64_t running[SIDE_COUNT][3 * STAMPED_MAX_LINES] __attribute__((aligned(64)));
static uint16_t hints[SIDE_COUNT][1 << MAX_HINT_BITS] __attribute__((aligned(64)));

static void *(*memories)[SIDE_COUNT]; /* by thread id */
static ThreadId selected;

static struct geometry shape_of(enum side side)
{
    return side == SIDE_CODE ? shapes.i1 : shapes.d1;
}

static size_t bytes_of(enum side side)
{
    return levels.is_stamped[side] ? stamped_bytes(shape_of(side)) : cache_bytes(shape_of(side));
}

static void start_side(enum side side)
{
    struct geometry shape = shape_of(side);
    uint64_t lines = shape.size_bytes / shape.line_bytes;
    /* With two sets or more, neighbouring lines never compete, so they may share a time. */
    levels.is_stamped[side] =
        lines <= STAMPED_MAX_LINES && lines > shape.ways && shape.ways <= STAMPED_MAX_WAYS &&
        shape.line_bytes >= MIN_STAMPED_LINE_BYTES && shape.line_bytes <= MAX_STAMPED_LINE_BYTES;
    uint32_t bits = 1;
    while ((uint64_t)1 << bits < lines * HINTS_PER_LINE && bits < MAX_HINT_BITS) bits++;
    if (levels.is_stamped[side])
        stamped_init(&levels.first[side].stamped, shape, running[side], hints[side], bits);
}

void levels_start(void)
{
    start_side(SIDE_CODE);
    start_side(SIDE_DATA);
    levels.smallest_line_bits = (uint32_t)__builtin_ctz(shapes_smallest_line());
    memories = memory_allocate(VG_N_THREADS * sizeof *memories);
    cache_init(&levels.last, shapes.ll, memory_pages(cache_bytes(shapes.ll)));
}

static void put_away(enum side side)
{
    void **memory = &memories[selected][side];
    if (!*memory) *memory = memory_allocate(bytes_of(side));
    stamped_rewind(&levels.first[side].stamped);
    VG_(memcpy)(*memory, running[side], bytes_of(side));
}

static void select_side(enum side side, ThreadId thread)
{
    struct first_level *level = &levels.first[side];
    void **memory = &memories[thread][side];
    if (!levels.is_stamped[side]) {
        if (!*memory) *memory = memory_pages(bytes_of(side)); /* it may be huge */
        cache_init(&level->plain, shape_of(side), *memory);
    } else if (*memory) {
        VG_(memcpy)(running[side], *memory, bytes_of(side));
        stamped_restore_hints(&level->stamped);
    } else {
        stamped_clear(&level->stamped);
    }
}

void levels_select(ThreadId thread)
{
    if (thread == selected) return;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        if (levels.is_stamped[side] && selected != VG_INVALID_THREADID) put_away(side);
        select_side(side, thread);
    }
    selected = thread;
}

void levels_clear(ThreadId thread)
{
    if (thread == selected) selected = VG_INVALID_THREADID;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        void **memory = &memories[thread][side];
        if (levels.is_stamped[side]) {
            VG_(free)(*memory);
            *memory = NULL;
        } else if (*memory) {
            VG_(memset)(*memory, 0, bytes_of(side));
        }
    }
}

void levels_rewind(void)
{
    for (enum side side = 0; side < SIDE_COUNT; side++) stamped_rewind(&levels.first[side].stamped);
}
