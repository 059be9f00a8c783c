#include "tool/arch/amd64/run/faults.h"

#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/convention.h"
#include "tool/base/memory.h"
#include "tool/costs/meter.h"

typedef void handler(Int signal, vki_siginfo_t *info, struct vki_ucontext *context);

struct __attribute__((packed)) origin {
    uint32_t code;
    Addr instruction;
};

static VECTOR(struct origin) origins;
static handler *handlers[VKI_SIGSEGV + 1]; /* Valgrind's own */

void faults_note(Addr instruction)
{
    if (origins.count && origins.items[origins.count - 1].instruction == instruction) return;
    VECTOR_PUSH(origins, (struct origin){(uint32_t)(Addr)asm_next, instruction});
}

void faults_forget(void)
{
    origins.count = 0;
}

static Addr instruction_at(Addr code)
{
    size_t low = 0;
    for (size_t high = origins.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(origins.items[middle].code <= code ? &low : &high) = middle;
    }
    return origins.items[low].instruction;
}

static void update_state(const struct vki_sigcontext *host)
{
    const UWord values[] = {host->rax, host->rcx, host->rdx, host->rbx, host->rsp, host->rbp,
                            host->rsi, host->rdi, host->r8,  host->r9,  host->r10, host->r11,
                            host->r12, host->r13, host->r14, host->r15};
    Addr state = host->rbp - STATE_BIAS;
    for (size_t index = 0; index < COUNT_OF(pins); index++)
        *(UWord *)(state + (Addr)pins[index].offset) = values[pins[index].host];
    ((VexGuestAMD64State *)state)->guest_RIP = instruction_at(host->rip);
    meter.clock = values[CLOCK];
}

/* A signal that was sent may arrive anywhere, and Valgrind only queues it. Some emulators call
 * handlers with the stack misaligned. */
__attribute__((force_align_arg_pointer)) static void catch_fault(Int signal, vki_siginfo_t *info,
                                                                 struct vki_ucontext *context)
{
    if (info->si_code > VKI_SI_USER && arena_holds(PART_USUAL, context->uc_mcontext.rip))
        update_state(&context->uc_mcontext);
    handlers[signal](signal, info, context);
}

WRAPPER(Int, vgPlain_sigaction, Int signal, const vki_sigaction_toK_t *action,
        vki_sigaction_fromK_t *previous)
{
    if (signal != VKI_SIGSEGV && signal != VKI_SIGBUS && signal != VKI_SIGFPE)
        return ORIGINAL(vgPlain_sigaction)(signal, action, previous);
    void *hidden = handlers[signal];
    vki_sigaction_toK_t ours;
    if (action && action->ksa_handler != VKI_SIG_DFL && action->ksa_handler != VKI_SIG_IGN) {
        ours = *action;
        handlers[signal] = (void *)action->ksa_handler;
        ours.ksa_handler = (void *)catch_fault;
        action = &ours;
    }
    Int result = ORIGINAL(vgPlain_sigaction)(signal, action, previous);
    if (result == 0 && previous && (void *)previous->ksa_handler == (void *)catch_fault)
        previous->ksa_handler = hidden;
    return result;
}
