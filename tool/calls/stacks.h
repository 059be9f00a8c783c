/* Shadow call stacks, one for each of the program's stacks.
 *
 * One is running. The others belong to threads that are not running, or are parked: coroutines that
 * are suspended, and code that a signal interrupted. Stack pointers are compared only within one.
 */
#ifndef TOOL_CALLS_STACKS_H
#define TOOL_CALLS_STACKS_H

#include "tool/base/memory.h"
#include "tool/calls/contexts.h"
#include "tool/calls/watches.h"
#include "tool/costs/meter.h"

/* Set in a frame's return address while an activation or a guise ends with it, so that a plain
 * comparison sends its return down the slow path. */
#define FRAME_WATCHED ((Addr)1 << 63)

struct frame {
    Addr stack_pointer; /* just after the call, so the caller's is above it */
    Addr return_address;
    uint64_t *caller; /* the account to go back to */
};

struct stack {
    struct frame *top;
    struct frame *last;                  /* of the array */
    struct frame *bottom;                /* a sentinel that no stack pointer is above */
    uint64_t *account;                   /* while it is not running */
    const struct call_site *stub_caller; /* whose stub ran last */
    enum root root;
    ThreadId thread;  /* whose tree of contexts it is in */
    bool interrupted; /* by a signal */
    bool adrift;      /* the code may have moved without a call, jump or return */
    bool skipped;     /* code ran whose calls and returns were not followed */
    VECTOR(struct activation) activations;
    struct stack *newer, *older;
};

/* A copy, at a fixed address, of the stack that is running. */
extern struct stack running_stack;

static inline struct context *stacks_context(void)
{
    return context_of_account(meter.account);
}

/* Bills the running account, and makes this the running one. The guise may change with it. */
void stacks_move_to(uint64_t *account);

struct stack *stacks_new(enum root root, ThreadId thread);

/* Runs `stack`, and returns the one that ran before, if any. */
struct stack *stacks_run(struct stack *stack);

/* Frees one that is not running. Its activations get no `leave`. */
void stacks_free(struct stack *stack);

/* Keeps a stack that is not running until the program comes back to it. */
void stacks_park(struct stack *stack);

/* The parked stack whose newest frame lies nearest below the stack pointer, or NULL. */
struct stack *stacks_parked_below(Addr stack_pointer);
void stacks_unpark(struct stack *stack);

/* The rest concerns the running stack. */
void stacks_push(Addr stack_pointer, Addr return_address);

/* Pops the frames below a stack pointer, and goes back to their caller's context. */
void stacks_unwind(Addr stack_pointer, bool returned);

/* Tells a function's watchers that it starts, to end with the frame at `stack_pointer`. */
void stacks_activate(struct function *function, Addr stack_pointer);

/* Ends the activations whose frames lie below a stack pointer. */
void stacks_deactivate(Addr stack_pointer, bool returned);

/* After skipped code, forgets all frames but those that activations need. */
void stacks_restart(Addr stack_pointer);

/* Prunes the tree of contexts, sparing those that any stack uses. */
void stacks_prune_contexts(void);

#endif
