/* Waits in loops that neither pause nor call the system, first for a signal and then for a thread.
 * Prints how many waits have ended. */
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/time.h>

volatile int released;
static volatile int waiting;

#define LOOP(name, text)                                                                           \
    void name(void);                                                                               \
    __asm__(".pushsection .text\n.balign 64\n" #name ":\n" text "\n.popsection");
#define UNLESS_RELEASED "cmpl $0, released(%rip); jz "

LOOP(plain, UNLESS_RELEASED "plain; ret")
LOOP(in_two_blocks, "jmp 1f; 1:" UNLESS_RELEASED "in_two_blocks; ret")
LOOP(computed, "lea computed(%rip), %rax;" UNLESS_RELEASED "1f; ret; 1: jmp *%rax")
LOOP(returning, "lea returning(%rip), %rax;" UNLESS_RELEASED "1f; ret; 1: push %rax; ret")
LOOP(calling, "call 1f;" UNLESS_RELEASED "calling; 1: ret")
LOOP(masked, "vpcmpeqd %xmm1, %xmm1, %xmm1; vpsrldq $12, %xmm1, %xmm1\n"
             "1: vmaskmovps released(%rip), %xmm1, %xmm0; vptest %xmm0, %xmm0; jz 1b; ret")

static void release(int number)
{
    released = number;
}

static void *release_the_waiter(void *unused)
{
    while (!waiting) continue;
    released = 1;
    return unused;
}

int main(void)
{
    static void (*const loops[])(void) = {plain,     in_two_blocks, computed,
                                          returning, calling,       masked};
    int ended = 0;
    signal(SIGALRM, release);
    for (size_t index = 0; index < sizeof loops / sizeof *loops; index++, ended += 2) {
        released = 0;
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 10000}, NULL);
        loops[index]();

        pthread_t thread;
        released = waiting = 0;
        pthread_create(&thread, NULL, release_the_waiter, NULL);
        waiting = 1;
        loops[index]();
        pthread_join(thread, NULL);
    }
    printf("%d\n", ended);
    return 0;
}
