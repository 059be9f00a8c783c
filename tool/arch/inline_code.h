/* Counting and hit tests as hand-picked host instructions.
 *
 * IR cannot say "rarely, call this without saving any register", and a test that is written in IR
 * costs several times what it needs to. So each function here adds one placeholder to the block,
 * which the tool's own code generator expands. */
#ifndef TOOL_ARCH_INLINE_CODE_H
#define TOOL_ARCH_INLINE_CODE_H

#include "tool/costs/stretches.h"

/* Whether the block that is being instrumented may use the rest. If not, it calls C instead. */
bool inline_code_available(void);

/* Counts a stretch and advances the clock. Tests that follow take their times from it. */
void inline_stretch(IRSB *out, struct stretch *stretch);

/* Tests the fetch of an instruction. */
void inline_fetch(IRSB *out, struct site *site, Addr address);

/* Tests the bytes that a run of data accesses spans, which is at most a line. They start at `base`,
 * a temporary or a constant, plus `offset`. */
void inline_data_run(IRSB *out, struct site *site, IRExpr *base, int32_t offset, unsigned span);

/* If the guard holds, counts the site's stretch, which is that access alone, and tests it. */
void inline_guarded(IRSB *out, struct site *site, IRExpr *guard, IRExpr *address);

/* While code is skipped, the rest of the block runs without its counting and tests. */
void inline_bypass_when_skipping(IRSB *out);

/* For a block that is not instrumented: once simulation is on, it asks to be translated again. */
void inline_expire_when_simulating(IRSB *out, Addr code_address);

/* Valgrind has discarded the translation that the program reached at this address. */
void inline_code_discard(Addr address);

#endif
