#include "tool/translate/precision.h"

#include "tool/base/guest_memory.h"
#include "tool/feature.h"
#include "tool/options.h"

/* Handlers that only report a crash ask for no address, or reset themselves. */
#define FLAGS_THAT_TELL (VKI_SA_SIGINFO | VKI_SA_RESETHAND)

static void set_precision(VexRegisterUpdates updates)
{
    VG_(clo_vex_control).iropt_register_updates_default = updates;
    vex_control.iropt_register_updates_default = updates;
    VG_(clo_px_file_backed) = updates;
}

void precision_register(void)
{
    set_precision(VexRegUpdSpAtMemAccess);
}

static bool is_lax(void)
{
    return VG_(clo_vex_control).iropt_register_updates_default == VexRegUpdSpAtMemAccess &&
           VG_(clo_px_file_backed) == VexRegUpdSpAtMemAccess;
}

static bool may_tighten(void)
{
    return is_lax() && !options_given("--px-") && !options_given("--vex-iropt-register-updates");
}

static void tighten_for_debugger(void)
{
    if (options_given("--vgdb-error=") && may_tighten()) set_precision(VexRegUpdAllregsAtMemAccess);
}

static bool is_fault(UWord signal)
{
    return signal == VKI_SIGSEGV || signal == VKI_SIGBUS;
}

static void tighten(void)
{
    if (!may_tighten()) return;
    set_precision(VexRegUpdAllregsAtMemAccess);
    discard_all_translations();
}

static void notice_handlers(UInt number, const UWord *arguments)
{
    if (number != __NR_rt_sigaction || !is_fault(arguments[0])) return;
    const vki_sigaction_toK_t *action = guest_bytes(arguments[1], sizeof *action);
    if (action && (action->sa_flags & FLAGS_THAT_TELL) == VKI_SA_SIGINFO) tighten();
}

/* A handler that comes back from a fault goes on, whatever its flags said. */
static void notice_return(Int signal)
{
    if (is_fault((UWord)signal)) tighten();
}

FEATURE(precision) = {
    .start = tighten_for_debugger,
    .before_syscall = notice_handlers,
    .handler_returned = notice_return,
};
