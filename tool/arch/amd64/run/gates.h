/* The ways between generated code and C. */
#ifndef TOOL_ARCH_AMD64_RUN_GATES_H
#define TOOL_ARCH_AMD64_RUN_GATES_H

#include "tool/arch/amd64/run/convention.h"

/* Where to go on between blocks. */
struct onward {
    const void *code;
    UWord frame_pointer; /* not 0 if the code is the dispatcher's, which wants this in RBP */
};

/* Runs between blocks, with the guest state up to date but for the program counter. */
typedef struct onward junction(UWord first, UWord second, VexGuestAMD64State *state);

struct gates {
    /* Jump here with a junction in RAX, and its arguments in RDI and RSI. */
    const void *from_dispatcher, *between_blocks;

    /* Call this with a function in RAX and its arguments in place, but for the sixth. It keeps no
     * temporary. The function may read and change the guest state. */
    const void *with_state;
    UWord sixth_argument;
};

extern struct gates gates;

void gates_start(void);

/* Writes a jump to a junction, whose arguments are in place. */
void gates_go_to(junction *function);

/* Writes the end of a routine that leaves its work to a function with the same arguments. */
void gates_go_with_state(const void *function);

/* Writes a call of a function that leaves the guest state alone. It keeps no temporary. */
void gates_call_lightly(const void *function);

/* Makes a routine that calls a function with RAX, RCX and the clock as arguments, and keeps the
 * integer registers but those two. The function does not use meter.clock. */
const void *gates_keeping(const void *function, bool keeps_vectors);

#endif
