/* Loads long doubles with every exponent and sign, and awkward significands. Prints a hash, for
 * each significand, of what they give as doubles and as long doubles. */
#include <stdint.h>
#include <stdio.h>

int main(void)
{
    for (int bit = 0; bit < 64; bit++)
        for (int pattern = 0; pattern < 4; pattern++) {
            uint64_t single = 1ULL << bit, hash = 0;
            uint64_t significands[] = {single, single | 1ULL << 63, 3 * single | 1ULL << 63,
                                       -single};
            for (uint64_t top = 0; top <= UINT16_MAX; top++) {
                uint64_t in[2] = {significands[pattern], top}, out[3] = {0, UINT64_MAX, 0};
                __asm__("fldt %2; fstl %1; fstpt %0"
                        : "+m"(*(char(*)[10])out), "=m"(out[2])
                        : "m"(in)
                        : "st");
                for (int index = 0; index < 3; index++)
                    hash = (hash ^ hash >> 32 ^ out[index]) * 6364136223846793005;
            }
            printf("%lx: %lx\n", significands[pattern], hash);
        }
    return 0;
}
