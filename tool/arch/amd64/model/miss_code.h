/* Host code for the commonest misses, written for this run's geometry.
 *
 * It does what misses_simulate() does, in less than half the instructions that the
 * compiler needs, because every size is a constant and next to no register has to be saved.
 * Whatever is unusual it leaves to that function. */
#ifndef TOOL_ARCH_AMD64_MODEL_MISS_CODE_H
#define TOOL_ARCH_AMD64_MODEL_MISS_CODE_H

#include "tool/arch/amd64/run/assembler.h"

#define SITE R8

struct miss_kind {
    uint8_t access; /* a site's kind */
    bool goes_on;   /* a fetch that starts in the line just used, and ends in the next */
    bool leads;     /* a fetch before its stretch is counted; the routine works out its time */
    bool crosses;   /* a run of data that is known to cross a line */
    uint16_t span;  /* in bytes; 0 if the access is known to be unusual */
};

/* A routine takes the site in SITE, the lowest address in RCX, and the time in the clock's
 * register. It overwrites the integer temporaries. */
const void *miss_code_for(struct miss_kind kind);

#endif
