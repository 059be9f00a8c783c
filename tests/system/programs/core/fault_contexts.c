/* Faults in each kind of access, in the middle of a block that changes every register before and
 * after. Prints what the handler sees. Linked at a fixed address, it prints the same in any run. */
#define _GNU_SOURCE
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>

#define EACH_REGISTER(text)                                                                        \
    ".irp name, rax, rbx, rcx, rdx, rsi, rdi, rbp, r8, r9, r10, r11, r12, r13, r14, r15\n" text    \
    "\n.endr\n"

/* clang-format off */
/* Valgrind brings registers up to date for an access, but not for a division; hence the store. */
#define FAULT(name, preparation, instruction)                                                      \
    void name(void);                                                                               \
    __asm__(".pushsection .text\n" #name ":\n.set value, 16\n"                                     \
            EACH_REGISTER("mov seed, %\\name; add $value, %\\name; .set value, value + 16")        \
            preparation "\nmov %rsp, stack_pointer\n" instruction "\n"                             \
            EACH_REGISTER("lea 1(%\\name, %rax), %\\name") "ret\n.popsection");
/* clang-format on */

long seed, stack_pointer;
static sigjmp_buf recovery;

FAULT(load, "", "mov 8(%rbx), %rax")
FAULT(store, "", "mov %r8, (%rsi, %rdi, 2)")
FAULT(update, "", "add %ecx, (%r12)")
FAULT(vector, "", "addps (%rdx), %xmm1")
FAULT(masked, "vpcmpeqd %xmm1, %xmm1, %xmm1", "vmaskmovpd (%rcx), %xmm1, %xmm2")
FAULT(swap, "", "lock cmpxchg %rbx, (%rdi)")
FAULT(wide_swap, "", "lock cmpxchg16b (%rsi)")
FAULT(extended, "", "fldt (%rbx)")
FAULT(jump, "", "jmp *(%rax)")
FAULT(call, "", "call *(%r9)")
FAULT(divide, "xor %ecx, %ecx", "div %rcx")
FAULT(overflow, "mov $1, %esi", "idiv %esi")

static void print_context(int number, siginfo_t *info, void *context)
{
    const greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    printf("%d at %llx:", info->si_signo, registers[REG_RIP]);
    for (int index = REG_R8; index < REG_RSP; index++) printf(" %llx", registers[index]);
    printf(" %llx\n", registers[REG_RSP] - stack_pointer);
    siglongjmp(recovery, number);
}

int main(void)
{
    static void (*const faults[])(void) = {load,      store,    update, vector, masked, swap,
                                           wide_swap, extended, jump,   call,   divide, overflow};
    struct sigaction action = {.sa_sigaction = print_context, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGFPE, &action, NULL);
    for (seed = 0; seed < 1024; seed += 512)
        for (volatile size_t index = 0; index < sizeof faults / sizeof *faults; index++)
            if (!sigsetjmp(recovery, 1)) faults[index]();
    return 0;
}
