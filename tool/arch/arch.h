/* What depends on the program's instruction set. A port adds a folder beside amd64/. */
#ifndef TOOL_ARCH_ARCH_H
#define TOOL_ARCH_ARCH_H

#include "tool/base/sdk.h"

#if defined(VGA_amd64)
#define ARCH_CALL_PUSHES_BYTES 8
#else
#error "beachcache runs only on amd64"
#endif

/* Of the running thread. They are reliable when a watched function starts and returns. */
UWord arch_argument(unsigned index);

/* Where they lie in the guest state. */
extern const struct state_range {
    UShort offset, size;
} arch_integer_registers;
/* 0 to 5 */
UWord arch_result(void);
Addr arch_return_address(void); /* at a function's start; 0 if it cannot be read */

/* A PLT stub that only jumps through a word in memory. */
struct plain_stub {
    Addr slot;
    uint8_t lengths[2]; /* of its instructions; the second may be 0 */
};

bool arch_read_plain_stub(Addr address, struct plain_stub *stub);

/* An instruction that tells the processor that it is in a spin loop. */
bool arch_is_spin_hint(Addr address, size_t length);

/* What to do about an instruction that Valgrind could not decode, or NULL. */
const char *arch_advice_for_undecodable(Addr address);

#endif
