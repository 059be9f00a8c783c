/* Loops that each press on one weak point of the simulator or of Valgrind.
 * Usage: hard_loops NAME, or no name to list them. */
#include <immintrin.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SIDE = 2048, LONG = SIDE * SIDE, MEDIUM = LONG / 16, SHORT = 1024 };

static double a[LONG], b[LONG], c[LONG];
static uint32_t links[MEDIUM];

/* All three arrays start in the same set. */
static double triad(void)
{
    for (int round = 0; round < 20; round++)
        for (int i = 0; i < LONG; i++) a[i] = b[i] + round * c[i];
    return a[1];
}

static double transpose(void)
{
    for (int round = 0; round < 8; round++)
        for (int i = 0; i < LONG; i++) a[i] = b[i % SIDE * SIDE + i / SIDE] + round;
    return a[1];
}

/* Every other load crosses two lines. */
__attribute__((target("avx"))) static double unaligned(void)
{
    __m256d sum = _mm256_setzero_pd();
    for (int round = 0; round < 600; round++)
        for (int i = 1; i < MEDIUM; i += 4) sum += _mm256_loadu_pd(&a[i]);
    return sum[0];
}

__attribute__((target("avx2"))) static double masked(void)
{
    __m256d sum = _mm256_setzero_pd();
    for (int round = 0; round < 300; round++)
        for (int i = 0; i < MEDIUM; i += 4)
            sum += _mm256_maskload_pd(&a[i], _mm256_set_epi64x(-1, 0, -round, -1));
    return sum[0];
}

static double chase(void)
{
    for (uint32_t i = 0; i < MEDIUM; i++) links[i] = (i * 1664525 + 1013904223) % MEDIUM;
    uint32_t place = 0;
    for (int step = 0; step < 40000000; step++) place = links[place];
    return place;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
__attribute__((noinline)) static double descend(int depth)
{
    return depth ? 1 / (1 + descend(depth - 1)) : a[0];
}

static double recursion(void)
{
    for (int round = 0; round < 2000; round++) a[0] = descend(10000);
    return a[0];
}

static double carries(void)
{
    unsigned __int128 low = 1, high = 1;
    for (uint32_t step = 0; step < 50000000; step++) {
        unsigned __int128 sum = low + high;
        high = low + (sum < low);
        low = sum;
    }
    return (double)low;
}

static double spans(void)
{
    static char text[4 * SHORT];
    memset(text, 'a', sizeof text - 1);
    double sum = 0;
    for (int round = 0; round < 50000; round++) sum += (double)strspn(text + round % 64, "abc");
    return sum;
}

static double long_doubles(void)
{
    static long double values[SHORT];
    for (int round = 0; round < 20000; round++)
        for (int i = 0; i < SHORT; i++) values[i] = values[i] / 2 + i;
    return (double)values[1];
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        double (*run)(void);
    } loops[] = {{"triad", triad},     {"transpose", transpose}, {"unaligned", unaligned},
                 {"masked", masked},   {"chase", chase},         {"recursion", recursion},
                 {"carries", carries}, {"strspn", spans},        {"long double", long_doubles}};
    b[argc] = c[argc] = 1; /* so that the compiler cannot know what they hold */
    for (size_t index = 0; index < sizeof loops / sizeof *loops; index++) {
        if (argc < 2)
            puts(loops[index].name);
        else if (strcmp(argv[1], loops[index].name) == 0)
            printf("%g\n", loops[index].run());
    }
    return 0;
}
