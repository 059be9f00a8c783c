/* SPDX-License-Identifier: MIT
 *
 * The public functions. Each tells Valgrind, or passes the call to the process's timers. */
#include "tool/client/beachcache.h"
#include "tool/client/requests.h"
#include "tool/client/timing/clock.h"
#include "tool/client/timing/timing.h"

/* Natively a request has no effect, but its stores would be most of a marker's cost. */
static atomic_bool is_native;

__attribute__((constructor(101))) static void look_for_valgrind(void)
{
    is_native = !RUNNING_ON_VALGRIND;
}

/* A macro, so that the return address is that of the public function. */
#define MARK(request, action, name, length)                                                        \
    do {                                                                                           \
        const void *caller = __builtin_return_address(0);                                          \
        if (__builtin_expect(!atomic_load_explicit(&is_native, memory_order_relaxed), 0))          \
            VALGRIND_DO_CLIENT_REQUEST_STMT(request, name, length, caller, 0, 0);                  \
        if (__builtin_expect(timing_is_on(), 0))                                                   \
            beachcache_timing_1->action(name, length, caller);                                     \
    } while (0)

static inline bool timing_is_on(void)
{
    return atomic_load_explicit(&beachcache_timing_1->enabled, memory_order_relaxed);
}

void beachcache_region_begin(const char *name)
{
    MARK(BEACHCACHE_REQUEST_BEGIN, begin, name, BEACHCACHE_NAME_TERMINATED);
}

void beachcache_region_end(const char *name)
{
    MARK(BEACHCACHE_REQUEST_END, end, name, BEACHCACHE_NAME_TERMINATED);
}

void beachcache_region_begin_n(const char *name, size_t length)
{
    MARK(BEACHCACHE_REQUEST_BEGIN, begin, name, length);
}

void beachcache_region_end_n(const char *name, size_t length)
{
    MARK(BEACHCACHE_REQUEST_END, end, name, length);
}

void beachcache_timing_enable(int enabled)
{
    beachcache_timing_1->enable(enabled);
}

int beachcache_timing_enabled(void)
{
    return timing_is_on();
}

void beachcache_timing_reset(void)
{
    beachcache_timing_1->reset();
}

void beachcache_timing_set_directory(const char *directory)
{
    beachcache_timing_1->set_directory(directory);
}

void beachcache_timing_write_files(int enabled)
{
    atomic_store(&beachcache_timing_1->writes_files, enabled != 0);
}

int beachcache_timing_write(void)
{
    return beachcache_timing_1->write() ? 0 : -1;
}

void beachcache_region_add(const char *name, double seconds, int64_t calls)
{
    if (timing_is_on()) beachcache_timing_1->add(name, seconds, calls, __builtin_return_address(0));
}

double beachcache_region_seconds(const char *path)
{
    return (double)beachcache_timing_1->query(path).longest_ns / NS_PER_SECOND;
}

int64_t beachcache_region_calls(const char *path)
{
    return (int64_t)beachcache_timing_1->query(path).calls;
}

double beachcache_clock_seconds(void)
{
    return (double)clock_ns() / NS_PER_SECOND;
}
