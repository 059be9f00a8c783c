#include "tool/translate/precision.h"

#include "tool/base/guest_memory.h"
#include "tool/feature.h"
#include "tool/options.h"

#define LAX VexRegUpdSpAtMemAccess
#define UNWINDABLE VexRegUpdUnwindregsAtMemAccess
#define EXACT VexRegUpdAllregsAtMemAccess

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
    set_precision(LAX);
}

static bool may_tighten(VexRegisterUpdates updates)
{
    return VG_(clo_vex_control).iropt_register_updates_default < updates &&
           !options_given("--px-") && !options_given("--vex-iropt-register-updates");
}

static void tighten_for_debugger(void)
{
    if (options_given("--vgdb-error=") && may_tighten(EXACT)) set_precision(EXACT);
}

static void tighten(VexRegisterUpdates updates)
{
    if (!may_tighten(updates)) return;
    set_precision(updates);
    discard_all_translations();
}

static bool is_memory_fault(UWord signal)
{
    return signal == VKI_SIGSEGV || signal == VKI_SIGBUS;
}

static void notice_handlers(UInt number, const UWord *arguments)
{
    UWord signal = arguments[0];
    if (number != __NR_rt_sigaction || !(is_memory_fault(signal) || signal == VKI_SIGFPE)) return;
    const vki_sigaction_toK_t *action = guest_bytes(arguments[1], sizeof *action);
    if (!action || action->ksa_handler == VKI_SIG_DFL || action->ksa_handler == VKI_SIG_IGN) return;
    bool may_resume =
        is_memory_fault(signal) && (action->sa_flags & FLAGS_THAT_TELL) == VKI_SA_SIGINFO;
    tighten(may_resume ? EXACT : UNWINDABLE);
}

/* A handler that comes back from a fault goes on, whatever its flags said. */
static void notice_return(Int signal)
{
    if (is_memory_fault((UWord)signal)) tighten(EXACT);
}

FEATURE(precision) = {
    .start = tighten_for_debugger,
    .before_syscall = notice_handlers,
    .handler_returned = notice_return,
};
