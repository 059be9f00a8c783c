#include "tool/calls/stacks.h"

#include "tool/calls/guises.h"
#include "tool/costs/stretches.h"

/* An abandoned coroutine cannot be told from a suspended one, so their number is bounded. */
#define MAX_PARKED 100000

struct stack running_stack __attribute__((aligned(64)));

static struct stack *running_home; /* where running_stack is kept while another runs */
static struct stack *newest;
static WordFM *parked; /* by the stack pointer of the newest frame */

void stacks_move_to(uint64_t *account)
{
    static const struct guise *worn;
    meter_bill();
    meter.account = account;
    if (!guises_in_use || stacks_context()->guise == worn) return;
    worn = stacks_context()->guise;
    running_stack.top->return_address |= FRAME_WATCHED;
    stretches_set_scope(scopes_in_guise(stretches_scope, worn));
}

struct stack *stacks_new(enum root root, ThreadId thread)
{
    struct stack *stack = memory_allocate(sizeof *stack);
    size_t capacity = 0;
    stack->top = stack->bottom = memory_grow(NULL, &capacity, sizeof(struct frame));
    stack->last = stack->bottom + capacity - 1;
    stack->root = root;
    stack->account = contexts_root(root, thread)->costs;
    stack->thread = thread;
    stack->adrift = true;
    *stack->bottom = (struct frame){.stack_pointer = (Addr)-1, .caller = stack->account};
    stack->older = newest;
    if (newest) newest->newer = stack;
    newest = stack;
    return stack;
}

static void save_running(void)
{
    running_stack.account = meter.account;
    running_stack.newer = running_home->newer;
    running_stack.older = running_home->older;
    *running_home = running_stack;
}

struct stack *stacks_run(struct stack *stack)
{
    struct stack *previous = running_home;
    if (previous) save_running();
    running_home = stack;
    running_stack = *stack;
    stacks_move_to(stack->account);
    return previous;
}

void stacks_free(struct stack *stack)
{
    if (stack->older) stack->older->newer = stack->newer;
    *(stack->newer ? &stack->newer->older : &newest) = stack->older;
    VG_(free)(stack->bottom);
    VG_(free)(stack->activations.items);
    VG_(free)(stack);
}

void stacks_unpark(struct stack *stack)
{
    VG_(delFromFM)(parked, NULL, NULL, stack->top->stack_pointer);
}

struct stack *stacks_parked_below(Addr stack_pointer)
{
    UWord found = 0;
    /* Keys are aligned, and the search wants one that is absent. */
    if (parked) VG_(findBoundsFM)
    (parked, NULL, &found, NULL, NULL, 0, 0, (UWord)-1, 0, (stack_pointer - 1) | 1);
    return (struct stack *)found;
}

void stacks_park(struct stack *stack)
{
    if (stack->top == stack->bottom) {
        stacks_free(stack);
        return;
    }
    if (!parked) parked = VG_(newFM)(VG_(malloc), "beachcache", VG_(free), NULL);
    UWord place = stack->top->stack_pointer;
    UWord replaced = 0;
    if (!VG_(lookupFM)(parked, NULL, &replaced, place) && VG_(sizeFM)(parked) >= MAX_PARKED)
        replaced = (UWord)stacks_parked_below(place);
    if (replaced) {
        stacks_unpark((struct stack *)replaced);
        stacks_free((struct stack *)replaced);
    }
    VG_(addToFM)(parked, place, (UWord)stack);
}

void stacks_push(Addr stack_pointer, Addr return_address)
{
    struct stack *stack = &running_stack;
    if (stack->top == stack->last) {
        size_t depth = (size_t)(stack->top - stack->bottom);
        size_t capacity = depth + 1;
        stack->bottom = memory_grow(stack->bottom, &capacity, sizeof(struct frame));
        stack->top = stack->bottom + depth;
        stack->last = stack->bottom + capacity - 1;
    }
    *++stack->top = (struct frame){stack_pointer, return_address, meter.account};
}

void stacks_deactivate(Addr stack_pointer, bool returned)
{
    while (running_stack.activations.count > 0) {
        struct activation *latest =
            &running_stack.activations.items[running_stack.activations.count - 1];
        if (latest->stack_pointer >= stack_pointer) return;
        running_stack.activations.count--;
        latest->watch->watcher->leave(latest, returned);
    }
}

void stacks_unwind(Addr stack_pointer, bool returned)
{
    uint64_t *account = meter.account;
    while (running_stack.top->stack_pointer < stack_pointer) account = running_stack.top--->caller;
    stacks_move_to(account);
    stacks_deactivate(stack_pointer, returned);
}

/* Functions that tail-call each other for ever get one activation each. */
static bool is_active(const struct watch *watch, Addr stack_pointer)
{
    for (size_t index = running_stack.activations.count; index-- > 0;) {
        const struct activation *activation = &running_stack.activations.items[index];
        if (activation->stack_pointer != stack_pointer) return false;
        if (activation->watch == watch) return true;
    }
    return false;
}

void stacks_activate(struct function *function, Addr stack_pointer)
{
    bool skipping = !meter.simulating;
    for (const struct watch *watch = function->watches; watch; watch = watch->next) {
        if ((skipping && !watch->watcher->while_skipping) || is_active(watch, stack_pointer))
            continue;
        struct activation activation = {watch, function, stack_pointer, {0}};
        watch->watcher->enter(&activation);
        if (!watch->watcher->leave) continue;
        VECTOR_PUSH(running_stack.activations, activation);
        running_stack.top->return_address |= FRAME_WATCHED;
    }
}

void stacks_restart(Addr stack_pointer)
{
    stacks_deactivate(stack_pointer, false);
    running_stack.top = running_stack.bottom;
    stacks_move_to(running_stack.bottom->caller);
    for (size_t index = 0; index < running_stack.activations.count; index++) {
        Addr frame = running_stack.activations.items[index].stack_pointer;
        if (frame < running_stack.top->stack_pointer) stacks_push(frame, FRAME_WATCHED);
    }
}

void stacks_prune_contexts(void)
{
    meter_bill();
    save_running();
    for (const struct stack *stack = newest; stack; stack = stack->older) {
        contexts_keep(context_of_account(stack->account));
        for (const struct frame *frame = stack->top; frame != stack->bottom; frame--)
            contexts_keep(context_of_account(frame->caller));
    }
    contexts_prune();
}
