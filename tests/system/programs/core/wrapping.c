/* Wraps a recursive function by Valgrind's means. The wrapper adds one to every result. Each round
 * ends by discarding all translations. */
#include "sweep.h"
#include <stdio.h>
#include <valgrind/valgrind.h>

NOINLINE long triangle(long side)
{
    return side ? side + triangle(side - 1) : 0;
}

long I_WRAP_SONAME_FNNAME_ZU(NONE, triangle)(long side)
{
    OrigFn original;
    long result;
    VALGRIND_GET_ORIG_FN(original);
    CALL_FN_W_W(result, original, side);
    return result + 1;
}

int main(void)
{
    volatile long side = 10; /* or the compiler makes one call for all */
    for (int round = 0; round < 3; round++) {
        long sum = 0;
        for (int again = 0; again < 1000; again++) sum += triangle(side);
        printf("%ld\n", sum);
        VALGRIND_DISCARD_TRANSLATIONS(0, -1UL >> 1);
    }
    return 0;
}
