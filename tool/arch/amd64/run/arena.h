/* The memory that generated code lies in.
 *
 * It is within a direct call of the tool's functions. The usual paths of all blocks lie together,
 * apart from the rare ones, so that they take few of the host's lines and pages. */
#ifndef TOOL_ARCH_AMD64_RUN_ARENA_H
#define TOOL_ARCH_AMD64_RUN_ARENA_H

#include "tool/arch/amd64/run/assembler.h"

enum part {
    PART_USUAL,
    PART_RARE,
    PART_ROUTINES, /* shared by all blocks, and never emptied */
    PART_COUNT
};

void arena_start(void);

/* Makes the assembler write in this part. Returns the one that it wrote in before. */
enum part arena_enter(enum part part);

/* Where a part's next instruction goes. */
uint8_t *arena_next(enum part part);

/* Skips to the start of a line of the host's cache, and returns it. */
uint8_t *arena_align(void);

/* Writes a jump to the rare part, and goes on there. */
void arena_branch_off(enum condition condition);

/* Writes a jump back, and goes on in the usual part. */
void arena_rejoin(void);

bool arena_holds(enum part part, Addr address);

/* Whether another block might not fit. */
bool arena_is_full(void);
void arena_empty(void);

#endif
