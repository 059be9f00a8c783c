#include "cachemodel/stamped_cache.h"
#include "tests/unit/cachemodel/naive.h"

#include <string.h>

#define HINT_BITS 5

TEST(caches_that_take_turns_in_one_place_each_agree_with_naive_lru)
{
    unsigned proofs = 0;
    for (size_t index = 0; index < LENGTH_OF(awkward_shapes); index++) {
        struct geometry shape = awkward_shapes[index];
        if (shape.ways > STAMPED_MAX_WAYS) continue;
        size_t bytes = stamped_bytes(shape);
        struct stamped_cache cache;
        uint16_t hints[1 << HINT_BITS] = {0};
        stamped_init(&cache, shape, test_memory(bytes), hints, HINT_BITS);
        void *copies[2] = {test_memory(bytes), memcpy(test_memory(bytes), cache.tags, bytes)};
        struct naive_cache naive[2] = {naive_new(shape, REPLACE_LRU, 0),
                                       naive_new(shape, REPLACE_LRU, 0)};
        struct trace trace = {.seed = index, .span = 5 * shape.size_bytes};
        unsigned wrong = 0, running = 0;
        uint64_t time = STAMPED_FIRST_TIME;
        for (unsigned step = 1; step < 30000; step++) {
            uint64_t line = trace_next(&trace) / shape.line_bytes;
            bool hit = naive_touch(&naive[running], line);
            const uint16_t *hint = stamped_hint(&cache, line);
            bool proven = stamped_hints_prove_misses(&cache) &&
                          stamped_hint(&cache, cache.tags[*hint] / shape.line_bytes) != hint;
            proofs += proven;
            wrong += (proven && hit) + (stamped_touch(&cache, line, time += STAMPED_TICK) != hit);
            if (step == 25000) cache.skew = STAMPED_SKEW;
            if (step % 97 == 0) {
                stamped_rewind(&cache);
                time = STAMPED_FIRST_TIME;
            }
            if (step % (97 * 7) == 0) {
                memcpy(copies[running], cache.tags, bytes);
                running = !running;
                memcpy(cache.tags, copies[running], bytes);
                stamped_restore_hints(&cache);
            }
        }
        CU_ASSERT_EQUAL(wrong, 0);
    }
    CU_ASSERT(proofs > 0);
    test_memory_release();
}
