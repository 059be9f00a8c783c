/* The forward passes over a plain block. They leave its statements as they are, and return a new
 * block, or NULL if it turns out not to be plain. */
#ifndef TOOL_TRANSLATE_OPTIMISE_FLATTEN_H
#define TOOL_TRANSLATE_OPTIMISE_FLATTEN_H

#include "tool/base/sdk.h"

/* A cheaper expression for a call of a pure helper, or NULL. */
typedef IRExpr *helper_specialiser(const HChar *name, IRExpr **arguments, IRStmt **before,
                                   Int count);

/* Makes every operand an atom, and uses known values in place of copies and of reads of registers.
 */
IRSB *flatten_block(const IRSB *in);

/* Replaces the calls of helpers in a flat block. NULL also if an exit is always taken. */
IRSB *flatten_helpers(const IRSB *in, helper_specialiser *specialise);

#endif
