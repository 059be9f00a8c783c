/* --collect-bus and --collect-systime: events of atomic instructions and of system calls. As in
 * Callgrind their columns come last, since this folder's features are configured after the models'.
 */
#include "tool/calls/stacks.h"
#include "tool/feature.h"
#include "tool/options.h"
#include "tool/process/threads.h"
#include "tool/simulate/simulate.h"

struct time_unit {
    const char *option, *description;
    uint64_t nanoseconds; /* 0 if nothing is timed */
};

struct system_call {
    struct site *site; /* NULL between calls */
    uint64_t began, began_on_cpu;
};

static const struct time_unit units[] = {
    {"no", NULL, 0},
    {"yes", "Elapsed time in system calls (ms)", 1000000},
    {"msec", "Elapsed time in system calls (ms)", 1000000},
    {"usec", "Elapsed time in system calls (us)", 1000},
    {"nsec", "Elapsed time in system calls (ns)", 1},
};

static flag_value collect_bus;
static struct time_unit unit;
static unsigned bus_event, count_event, time_event, cpu_event;
static struct system_call *calls; /* by thread */

static void count_atomic(struct site *site, UWord address)
{
    (void)address;
    site_charge(site, bus_event, 1);
}

static void note_site(struct site *site, UWord unused)
{
    (void)unused;
    calls[threads_running()].site = site;
}

static uint64_t read_clock(vki_clockid_t clock)
{
    struct vki_timespec now;
    VG_(clock_gettime)(&now, clock);
    return ((uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec) / unit.nanoseconds;
}

static void begin_call(UInt number, const UWord *arguments)
{
    (void)number, (void)arguments;
    if (!calls) return;
    calls[threads_running()].began = read_clock(VKI_CLOCK_MONOTONIC);
    if (cpu_event) calls[threads_running()].began_on_cpu = read_clock(VKI_CLOCK_THREAD_CPUTIME_ID);
}

/* Other threads may have used the site while this one was in the kernel. */
static void charge(struct site *site, unsigned event, uint64_t amount)
{
    site_charge_late(site, stretches_scope, event, amount);
    meter.account[event] += amount;
}

/* A forked child's CPU clock starts again. */
static uint64_t time_since(uint64_t began, vki_clockid_t clock)
{
    uint64_t now = read_clock(clock);
    return now > began ? now - began : 0;
}

static void end_call(UInt number, const UWord *arguments, SysRes result)
{
    (void)number, (void)arguments, (void)result;
    if (!calls) return;
    struct system_call call = calls[threads_running()];
    calls[threads_running()].site = NULL;
    if (!call.site || !meter.collecting) return;
    if (call.site->stretch->shape.function != stacks_context()->function) return;
    if (cpu_event)
        charge(call.site, cpu_event, time_since(call.began_on_cpu, VKI_CLOCK_THREAD_CPUTIME_ID));
    charge(call.site, time_event, time_since(call.began, VKI_CLOCK_MONOTONIC));
    charge(call.site, count_event, 1);
}

static void configure(void)
{
    if (collect_bus) {
        bus_event = columns_add("Ge", "Global bus events", SITES_OF(SITE_ATOMIC));
        model.functions[SITE_ATOMIC] = count_atomic;
    }
    if (unit.nanoseconds == 0) return;
    count_event = columns_add("sysCount", "System calls", SITES_OF(SITE_SYSCALL));
    time_event = columns_add("sysTime", unit.description, SITES_OF(SITE_SYSCALL));
    if (unit.nanoseconds == 1)
        cpu_event =
            columns_add("sysCpuTime", "CPU time in system calls (ns)", SITES_OF(SITE_SYSCALL));
    model.functions[SITE_SYSCALL] = note_site;
    calls = memory_allocate(VG_N_THREADS * sizeof *calls);
}

static const char *parse_unit(const char *text, void *target)
{
    for (size_t index = 0; index < COUNT_OF(units); index++) {
        if (VG_(strcmp)(text, units[index].option) != 0) continue;
        *(struct time_unit *)target = units[index];
        return NULL;
    }
    return "expected no, yes, msec, usec or nsec";
}

static const struct option_kind option_unit = {"no|yes|msec|usec|nsec", parse_unit};

static const struct option system_options[] = {
    {"--collect-bus", &option_flag, &collect_bus, "no", "count atomic instructions, as Ge"},
    {"--collect-systime", &option_unit, &unit, "no",
     "count and time system calls; yes is msec, and nsec adds their CPU time"},
};

FEATURE(system_events) = {
    .options = system_options,
    .option_count = COUNT_OF(system_options),
    .configure = configure,
    .before_syscall = begin_call,
    .after_syscall = end_call,
};
