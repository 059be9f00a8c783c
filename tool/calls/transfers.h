/* Follows control from one function to another.
 *
 * The one invariant is that the running context belongs to the function whose code runs. So every
 * transfer is noticed, however odd, and the worst that a misreading can do is name the wrong
 * caller. The stack pointers given are those after the transfer. */
#ifndef TOOL_CALLS_TRANSFERS_H
#define TOOL_CALLS_TRANSFERS_H

#include "tool/calls/edges.h"

/* A jump that lands this far below the newest frame is taken to stay on its stack. */
#define LARGEST_FRAME_BYTES ((Addr)1 << 20)

/* Generated code calls these. Inline code makes the usual transfers itself: a return to the newest
 * frame, and those to a context that has a shortcut. */
void transfer_call(const struct call_site *site, Addr target, Addr stack_pointer,
                   Addr return_address);
void transfer_return(Addr target, Addr stack_pointer);
/* To another function. A computed jump may also be a longjmp, or the catch of an exception. */
void transfer_jump(const struct call_site *site, Addr target);
void transfer_computed_jump(const struct call_site *site, Addr target, Addr stack_pointer);
/* From a stub. One that stores to the stack first is on its way to the lazy-binding resolver. */
void transfer_from_stub(Addr target, UWord to_resolver);
/* From the resolver, whose target is called by the resolver's own caller. */
void transfer_from_resolver(const struct call_site *site, Addr target, Addr stack_pointer);
/* At the first instruction of a function that is watched while code is skipped. */
void transfer_enter_watched(struct function *function, Addr entry, Addr stack_pointer);
/* The code goes on where the system or Valgrind sends it. */
void transfer_adrift(void);

/* The instruction that pays for the stub that is running. */
const struct call_site *transfers_stub_caller(void);

/* Finds the context again if the stack is adrift, or code was skipped. */
void transfers_locate(Addr address, Addr stack_pointer);
void transfers_mark_skipped(void);

/* A signal handler is about to run, on a shadow stack of its own. */
void transfers_interrupt(Addr address, Addr stack_pointer);

#endif
