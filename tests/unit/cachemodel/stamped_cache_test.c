#include "cachemodel/stamped_cache.h"
#include "tests/unit/cachemodel/naive.h"

#include <string.h>

#define HINTS 32

TEST(caches_that_take_turns_in_one_place_each_agree_with_naive_lru)
{
    for (size_t index = 0; index < LENGTH_OF(awkward_shapes); index++) {
        struct geometry shape = awkward_shapes[index];
        if (shape.ways > STAMPED_MAX_WAYS) continue;
        size_t bytes = stamped_bytes(shape);
        struct stamped_cache cache;
        uint16_t hints[HINTS] = {0};
        stamped_init(&cache, shape, test_memory(bytes), hints, HINTS);
        void *copies[2] = {test_memory(bytes), memcpy(test_memory(bytes), cache.tags, bytes)};
        struct naive_cache naive[2] = {naive_new(shape, REPLACE_LRU, 0),
                                       naive_new(shape, REPLACE_LRU, 0)};
        struct trace trace = {.seed = index, .span = 5 * shape.size_bytes};
        unsigned wrong = 0, running = 0;
        uint64_t time = STAMPED_FIRST_TIME;
        for (unsigned step = 1; step < 30000; step++) {
            uint64_t line = trace_next(&trace) / shape.line_bytes;
            wrong += stamped_touch(&cache, line, time += STAMPED_TICK) !=
                     naive_touch(&naive[running], line);
            if (step % 97 == 0) {
                stamped_rewind(&cache);
                time = STAMPED_FIRST_TIME;
            }
            if (step % (97 * 7) == 0) {
                memcpy(copies[running], cache.tags, bytes);
                running = !running;
                memcpy(cache.tags, copies[running], bytes);
            }
        }
        CU_ASSERT_EQUAL(wrong, 0);
    }
    test_memory_release();
}
