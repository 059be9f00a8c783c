/* How a part of the tool hears of what happens, without the core naming it.
 *
 *     FEATURE(progress) = {.start = start, .slice_ended = report};
 *
 * Every hook is optional. Features are called in the order of their source paths. */
#ifndef TOOL_FEATURE_H
#define TOOL_FEATURE_H

#include "tool/base/sdk.h"

struct function;
struct option;
struct region;
struct writer;

struct feature {
    const struct option *options;
    size_t option_count;

    /* After the options are read: first to choose caches, columns and the model, then to start. */
    void (*configure)(void);
    void (*start)(void);

    /* Once for each function, before it first runs. This is the time to watch it. */
    void (*function_found)(struct function *function);
    /* May add to a block's IR before the core does. What it adds must not touch memory, or that
     * would be simulated. */
    IRSB *(*prepare_block)(IRSB *block);

    /* The first thread's parent is VG_INVALID_THREADID. Ids are reused. */
    void (*thread_created)(ThreadId parent, ThreadId child);
    void (*thread_switched)(ThreadId thread);
    void (*thread_exited)(ThreadId thread);
    void (*handler_returned)(Int signal);
    /* The program has left generated code, which it does at least every 100,000 blocks. */
    void (*slice_ended)(void);

    void (*memory_mapped)(Addr start, size_t bytes);
    void (*memory_unmapped)(Addr start, size_t bytes);
    void (*before_syscall)(UInt number, const UWord *arguments);
    void (*after_syscall)(UInt number, const UWord *arguments, SysRes result);
    /* Sets `handled` if the client request is its own. */
    void (*request)(const UWord *arguments, UWord *result, bool *handled);

    void (*region_opened)(const struct region *region);
    void (*region_closed)(const struct region *region);

    /* In a forked child, before its counts are zeroed. */
    void (*forked)(void);
    /* Counts start again from zero. */
    void (*zero)(void);
    /* The program has ended, and its profile is about to be written. */
    void (*finish)(void);

    /* A profile may be written in mid-run, so these must leave the feature usable. When records are
     * written, every region, scope and inline chain has its id defined; see dump_function_id(). */
    void (*before_dump)(void);
    void (*write_header)(struct writer *writer);
    void (*write_records)(struct writer *writer);
};

#define FEATURE(name)                                                                              \
    static const struct feature feature_##name                                                     \
        __attribute__((used, section("features"), aligned(sizeof(void *))))

/* The linker marks the ends of the section. */
extern const struct feature features_begin[] __asm__("__start_features");
extern const struct feature features_end[] __asm__("__stop_features");

/* Most features lack any one hook, and some hooks run at every region marker. So each place that
 * calls one finds the features that have it only once, and keeps a bit for each. */
#define FEATURES_CALL(hook, ...)                                                                   \
    do {                                                                                           \
        static uint64_t having;                                                                    \
        static unsigned asked;                                                                     \
        for (; features_begin + asked != features_end; asked++) {                                  \
            tl_assert(asked < 64);                                                                 \
            if (features_begin[asked].hook) having |= 1ULL << asked;                               \
        }                                                                                          \
        for (uint64_t left = having; left; left &= left - 1)                                       \
            features_begin[__builtin_ctzll(left)].hook(__VA_ARGS__);                               \
    } while (0)

#endif
