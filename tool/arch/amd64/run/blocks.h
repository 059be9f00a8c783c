/* The blocks that have code, and the ways from one to the next.
 *
 * Valgrind decides what is translated and what is discarded, but its translation is only a stub
 * that enters ours. From then on blocks branch straight to each other. */
#ifndef TOOL_ARCH_AMD64_RUN_BLOCKS_H
#define TOOL_ARCH_AMD64_RUN_BLOCKS_H

#include "tool/arch/amd64/run/gates.h"

struct block_code {
    struct block_code *next_in_table;
    Addr address; /* that the program jumps to */
    const uint8_t *entry;
    const uint8_t *warm_entry; /* past the check of the time slice, and a fetch of the first line */
    struct link *links;        /* that lead here */
    bool is_listed;
};

/* Takes the dispatcher's addresses from the first translation. */
void blocks_start(const VexTranslateArgs *translation);

size_t blocks_count(void);

/* It may discard every translation first, to make room. */
struct block_code *blocks_new(Addr address);

/* Writes Valgrind's translation. One that is not `linked` is run once, and leaves by an exit. */
void blocks_write_stub(struct block_code *block, bool linked, VexTranslateArgs *translation);

/* These write the ways out of a block. */
void blocks_branch_to(enum condition condition, Addr target, bool warm);
void blocks_call(Addr target);
/* To the address in RCX, by OP_JUMP or OP_CALL. */
void blocks_jump(unsigned opcode);
/* To the address in RDI, by way of Valgrind's scheduler. */
void blocks_exit(IRJumpKind kind);

#endif
