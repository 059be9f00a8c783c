/* A line that shows a long run to be alive, on a terminal only. */
#include "tool/costs/meter.h"
#include "tool/feature.h"
#include "tool/options.h"
#include "tool/process/rank.h"

#define QUIET_MILLISECONDS 3000
#define STEP_MILLISECONDS 1000
/* Reading the time is a system call, and slices can be very short. */
#define SLICES_PER_LOOK 64
#define CLEAR_LINE "\r\033[K"

static bool wanted, shown, even_if_quiet;
static UInt due = QUIET_MILLISECONDS;

static bool errors_go_to_terminal(void)
{
    char path[16] = {0};
    VG_(readlink)("/proc/self/fd/2", path, sizeof path - 1);
    return VG_(strncmp)(path, "/dev/pts/", 9) == 0 || VG_(strncmp)(path, "/dev/tty", 8) == 0;
}

/* One process of a job speaks for all. */
static void start(void)
{
    wanted = (VG_(clo_verbosity) > 0 || even_if_quiet) &&
             options.first_pid == (uint64_t)VG_(getpid)() && rank_info()->rank == 0 &&
             !options_given("--log-") && errors_go_to_terminal();
}

static void report(void)
{
    static unsigned slices;
    if (!wanted || ++slices % SLICES_PER_LOOK != 0) return;
    UInt now = VG_(read_millisecond_timer)();
    if (now < due) return;
    due = now + STEP_MILLISECONDS;
    shown = true;
    VG_(printf)
    (CLEAR_LINE "beachcache: %u s, %'luM instructions %s\r", now / 1000,
     meter_instructions() / 1000000, meter.simulating ? "so far" : "so far; now skipping");
}

static void erase(void)
{
    if (shown) VG_(printf)(CLEAR_LINE);
    shown = false;
}

/* Keeps the line out of the program's own output. */
static void erase_before_output(UInt number, const UWord *arguments)
{
    if ((number == __NR_write || number == __NR_writev) && (arguments[0] == 1 || arguments[0] == 2))
        erase();
    if (number == __NR_execve || number == __NR_exit_group) erase();
}

static void fall_silent(void)
{
    wanted = shown = false;
}

/* For `beachcache run`, which passes -q because its report replaces the summary. */
static const struct option progress_options[] = {
    {"--beachcache-progress", &option_flag, &even_if_quiet, "no", NULL}};

FEATURE(progress) = {
    .options = progress_options,
    .option_count = COUNT_OF(progress_options),
    .start = start,
    .slice_ended = report,
    .before_syscall = erase_before_output,
    .forked = fall_silent,
    .finish = erase,
};
