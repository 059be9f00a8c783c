/* Calls and returns that do not pair up in the usual way. Each kind prints a sum. */
#include "sweep.h"
#include <setjmp.h>
#include <stdio.h>

enum { ROUNDS = 5000 };

static jmp_buf landing;
static volatile long sink;

NOINLINE static long descend(long depth, int jumps)
{
    if (depth == 0 && jumps) longjmp(landing, 1);
    if (depth == 0) return 0;
    sink = descend(depth - 1, jumps);
    return sink + depth;
}

/* Each gives its argument plus one. */
long never_returns(long), never_called(long), returns_further(long), skips_a_frame(long);
__asm__(".pushsection .text\n"
        "never_returns: call 1f\n"
        "1: pop %rax; lea 1(%rdi), %rax; pop %rcx; jmp *%rcx\n"
        "never_called: lea 1f(%rip), %rax; push %rax; ret\n"
        "1: lea 1(%rdi), %rax; ret\n"
        "returns_further: call 1f; ud2; lea 1(%rdi), %rax; ret\n"
        "1: addq $2, (%rsp); ret\n"
        "skips_a_frame: call 1f; ud2\n"
        "1: pop %rax; lea 1(%rdi), %rax; ret\n"
        ".popsection");

int main(void)
{
    static long (*const odd[])(long) = {never_returns, never_called, returns_further,
                                        skips_a_frame};
    printf("%ld\n", descend(20L * ROUNDS, 0));
    static long landings;
    if (setjmp(landing)) landings++;
    if (landings < ROUNDS) descend(landings % 7, 1);
    printf("%ld\n", landings);
    for (size_t index = 0; index < sizeof odd / sizeof *odd; index++) {
        long sum = 0;
        for (int round = 0; round < ROUNDS; round++) sum = odd[index](sum);
        printf("%ld\n", sum);
    }
    return 0;
}
