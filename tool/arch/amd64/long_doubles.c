/* Valgrind holds a long double as a double, and converts it a byte at a time at every load and
 * store. The host then stalls on reading those bytes as a word. Here the normal numbers that both
 * formats hold exactly move as words. All others are left to Valgrind, with its own rounding. */
#include "tool/base/sdk.h"

#define FRACTION_BITS 52
#define EXTRA_BITS 11 /* in the long fraction, below those of a double */
#define LEADING_ONE (1ULL << 63)
#define LONG_SIGN 0x8000U
#define EXPONENT_MASK 0x7ffU
#define EXTRA_BIAS (16383U - 1023U)

struct __attribute__((packed)) long_double {
    uint64_t significand;
    uint16_t sign_and_exponent;
};

static bool is_normal(unsigned exponent)
{
    return exponent > 0 && exponent < EXPONENT_MASK;
}

WRAPPER(void, convert_f80le_to_f64le, const struct long_double *from, uint64_t *to)
{
    unsigned sign = from->sign_and_exponent & LONG_SIGN;
    unsigned exponent = from->sign_and_exponent - sign - EXTRA_BIAS;
    uint64_t fraction = from->significand ^ LEADING_ONE;
    if (is_normal(exponent) && fraction < LEADING_ONE && fraction % (1U << EXTRA_BITS) == 0)
        *to = (uint64_t)sign << 48 | (uint64_t)exponent << FRACTION_BITS | fraction >> EXTRA_BITS;
    else
        ORIGINAL(convert_f80le_to_f64le)(from, to);
}

WRAPPER(void, convert_f64le_to_f80le, const uint64_t *from, struct long_double *to)
{
    unsigned sign = (unsigned)(*from >> 48) & LONG_SIGN;
    unsigned exponent = (unsigned)(*from >> FRACTION_BITS) & EXPONENT_MASK;
    if (is_normal(exponent))
        *to = (struct long_double){LEADING_ONE | *from << EXTRA_BITS,
                                   (uint16_t)(sign | (exponent + EXTRA_BIAS))};
    else
        ORIGINAL(convert_f64le_to_f80le)(from, to);
}
