/* The slower path, on which generated code calls C for each thing that a model must see. */
#ifndef TOOL_SIMULATE_SIMULATE_H
#define TOOL_SIMULATE_SIMULATE_H

#include "tool/costs/stretches.h"

/* The value is an access's address, 1 or 0 for a branch that is taken or not, or the target of an
 * indirect jump. The core counts Ir, Dr and Dw; a model charges the rest with site_charge(). It is
 * also called while code is skipped, and must then leave its state alone: see meter.simulating. */
typedef void site_function(struct site *site, UWord value);

/* Features fill this in while they are configured. A kind without a function has no sites, except
 * that fetches, reads and writes then go to the default model, mostly inline. Replace all three or
 * none. */
struct model {
    site_function *functions[SITE_KIND_COUNT];
    site_function *modify; /* for a read that writes back; if NULL, that of reads */
    bool every_fetch;      /* else only the fetches that enter another line of I1 */
};

extern struct model model;

/* After the features are configured. */
void simulate_start(void);

bool simulate_has_default_caches(void);
site_function *simulate_function_for(struct site_shape shape);

/* Between stretches, once the clock has run out. */
void simulate_rewind(void);

/* Generated code calls these. */
void simulate_stretch(struct stretch *stretch);
/* The one access of a stretch that runs only if a guard holds. */
void simulate_guarded(struct stretch *stretch, Addr address);
/* A stub's code, lent to the instruction that called it. */
void simulate_stub_stretch(const struct stretch *stretch);
void simulate_stub_site(const struct site *site, UWord value);

#endif
