/* Makes Valgrind's translator faster without changing what it makes. It leaves out the passes that
 * cannot change the code, and optimises plain blocks in fewer and cheaper passes.
 *
 * The loads that the optimiser drops are not counted, so ours must drop the same as Cachegrind's:
 * it gives Valgrind's IR, but for the numbers of temporaries and copies between them.
 * --sanity-level=2 or --inline-code=no brings back all of Valgrind's own passes. */
#include "tool/base/sdk.h"
#include "tool/options.h"
#include "tool/translate/optimise/flatten.h"
#include "tool/translate/optimise/sweep.h"

#define FULL_OPTIMISATION 2

static const IRSB *plain_block; /* the one being translated, or NULL if it is not plain */

static bool thorough(void)
{
    return VG_(clo_sanity_level) > 1 || !options.inline_code;
}

WRAPPER(void, sanityCheckIRSB, const IRSB *block, const HChar *caller, Bool must_be_flat,
        IRType word)
{
    if (thorough()) ORIGINAL(sanityCheckIRSB)(block, caller, must_be_flat, word);
}

/* This catches only the call after instrumentation, and what the tool adds has nothing to fold. */
WRAPPER(IRSB *, cprop_BB, IRSB *block)
{
    return thorough() ? ORIGINAL(cprop_BB)(block) : block;
}

/* It is called before and after that one. The code generator drops what is dead anyway. */
WRAPPER(void, do_deadcode_BB, IRSB *block)
{
    if (thorough()) ORIGINAL(do_deadcode_BB)(block);
}

/* The optimiser asserts this of its own output. */
WRAPPER(Bool, isFlatIRSB, const IRSB *block)
{
    return !thorough() || ORIGINAL(isFlatIRSB)(block);
}

WRAPPER(IRSB *, do_minimal_initial_iropt_BB, IRSB *block)
{
    bool may_be_ours = !thorough() && vex_control.iropt_level == FULL_OPTIMISATION;
    IRSB *flat = may_be_ours ? flatten_block(block) : NULL;
    plain_block = flat;
    return flat ? flat : ORIGINAL(do_minimal_initial_iropt_BB)(block);
}

WRAPPER(IRSB *, do_iropt_BB, IRSB *block, helper_specialiser *specialise,
        precision_test *must_be_current, VexRegisterUpdates updates, Addr address, VexArch guest)
{
    if (block == plain_block && updates < VexRegUpdAllregsAtEachInsn) {
        IRSB *folded = ORIGINAL(cprop_BB)(sweep_writes(block, must_be_current, updates));
        IRSB *specialised = flatten_helpers(folded, specialise);
        if (specialised) return sweep_temporaries(specialised);
    }
    return ORIGINAL(do_iropt_BB)(block, specialise, must_be_current, updates, address, guest);
}
