/* The backward pass over a flat, plain block. It returns a new block without the statements that
 * have no effect, and leaves the old one as it is. */
#ifndef TOOL_TRANSLATE_OPTIMISE_SWEEP_H
#define TOOL_TRANSLATE_OPTIMISE_SWEEP_H

#include "tool/base/sdk.h"

/* Whether these bytes of the guest's state must be up to date when memory is accessed. */
typedef Bool precision_test(Int first, Int last, VexRegisterUpdates updates);

/* Drops the temporaries that nothing uses. */
IRSB *sweep_temporaries(const IRSB *in);

/* Also drops the writes of registers that are written again before anything can see them. */
IRSB *sweep_writes(const IRSB *in, precision_test *must_be_current, VexRegisterUpdates updates);

#endif
