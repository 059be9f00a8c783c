#include "tool/calls/transfers.h"

#include "tool/arch/arch.h"
#include "tool/calls/guises.h"
#include "tool/calls/stacks.h"

/* A function whose own entry made the simulation stop, so that its watchers have been told. */
static const struct function *entered_already;

static void count_call(struct context *callee)
{
    callee->calls -= meter.collecting;
    stacks_move_to(callee->body->costs);
}

/* Makes room first, since pruning would remove a context that no stack uses yet. */
static struct context *find_callee(const struct call_site *site, Addr target)
{
    if (contexts_full()) stacks_prune_contexts();
    struct context *caller = stacks_context();
    if (site->function != caller->function) site = edges_site_of(caller->function);
    return guises_in_use ? guises_child(caller, site, target)
                         : contexts_child(caller, site, target, NULL);
}

static void enter(struct context *callee)
{
    struct function *function = callee->function;
    count_call(callee);
    if (callee->shortcut) return;
    if (function->is_stub) running_stack.stub_caller = callee->site;
    if (!callee->is_entry || !function->watches) {
        if (!function->is_stub) contexts_give_shortcut(callee); /* it is no longer watched */
        return;
    }
    stacks_activate(function, running_stack.top->stack_pointer);
    if (!meter.simulating && watches_any_while_skipping(function)) entered_already = function;
}

/* Goes on in the function at `target`, as a tail call unless that is the running one. */
static void continue_at(Addr target)
{
    struct function *running = stacks_context()->function;
    if (functions_at(target) != running) enter(find_callee(edges_site_of(running), target));
}

/* A frame may be as large as the thread's own stack allows. Other stacks' bounds are not known. */
static bool could_be_one_frame(Addr low, Addr high)
{
    if (high - low <= LARGEST_FRAME_BYTES) return true;
    ThreadId thread = VG_(get_running_tid)();
    Addr end = VG_(thread_get_stack_max)(thread);
    return low < high && high <= end && end - low <= VG_(thread_get_stack_size)(thread);
}

/* Whether unwinding a stack to this stack pointer would come back to `function`. */
static bool unwinds_to(const struct stack *stack, Addr stack_pointer,
                       const struct function *function)
{
    const struct frame *frame = stack->top;
    if (frame->stack_pointer >= stack_pointer) return false;
    while (frame[-1].stack_pointer < stack_pointer) frame--;
    if (!could_be_one_frame(frame->stack_pointer, stack_pointer)) return false;
    return function->is_stub || context_of_account(frame->caller)->function == function;
}

static void switch_to_parked(struct stack *stack)
{
    bool handler_ends = stack->interrupted && running_stack.root == ROOT_SIGNALS;
    if (handler_ends) stacks_deactivate((Addr)-1, false);
    stacks_unpark(stack);
    stack->interrupted = false;
    (handler_ends ? stacks_free : stacks_park)(stacks_run(stack));
}

/* Looks for a live frame of `function` at the stack pointer, on the running stack or a parked one,
 * and goes there. This is how longjmp, exceptions, coroutines and signal handlers come back. */
static bool land(Addr stack_pointer, const struct function *function)
{
    struct stack *parked = stacks_parked_below(stack_pointer);
    bool here = unwinds_to(&running_stack, stack_pointer, function);
    bool there = parked && parked->thread == running_stack.thread &&
                 unwinds_to(parked, stack_pointer, function);
    if (there && (!here || parked->top->stack_pointer > running_stack.top->stack_pointer))
        switch_to_parked(parked);
    else if (!here)
        return false;
    stacks_unwind(stack_pointer, false);
    return true;
}

/* For code that runs on a stack that we have not seen, or below all the frames that we have. */
static void start_afresh(Addr target)
{
    if (running_stack.top == running_stack.bottom) {
        stacks_deactivate((Addr)-1, false);
        stacks_move_to(running_stack.bottom->caller);
    } else {
        stacks_park(stacks_run(stacks_new(ROOT_COROUTINES, running_stack.thread)));
        running_stack.adrift = false;
    }
    continue_at(target);
}

static bool in_newest_frame(Addr stack_pointer)
{
    return running_stack.top == running_stack.bottom ||
           could_be_one_frame(stack_pointer, running_stack.top->stack_pointer);
}

/* The newest frame should lie above this call. Either it ended unseen, or the program has moved its
 * stack pointer to another stack. */
static void clear_way_for_call(const struct call_site *site, Addr stack_pointer)
{
    if (land(stack_pointer + ARCH_CALL_PUSHES_BYTES, site->function)) return;
    uint64_t *account = meter.account;
    stacks_park(stacks_run(stacks_new(running_stack.root, running_stack.thread)));
    running_stack.adrift = false;
    stacks_move_to(account);
}

void transfer_call(const struct call_site *site, Addr target, Addr stack_pointer,
                   Addr return_address)
{
    if (!meter.simulating) return;
    if (stack_pointer >= running_stack.top->stack_pointer) clear_way_for_call(site, stack_pointer);
    stacks_push(stack_pointer, return_address);
    enter(find_callee(site, target));
}

void transfer_return(Addr target, Addr stack_pointer)
{
    const struct frame *top = running_stack.top;
    if (!meter.simulating) {
        stacks_deactivate(stack_pointer, true);
    } else if (stack_pointer == top->stack_pointer + ARCH_CALL_PUSHES_BYTES) {
        /* A retpoline or an unwinder returns elsewhere than the call expected. */
        bool expected = target == (top->return_address & ~FRAME_WATCHED);
        stacks_unwind(stack_pointer, true);
        if (!expected && meter.simulating) continue_at(target);
    } else if (target == functions_extent_at(target).entry ||
               !land(stack_pointer, functions_at(target))) {
        /* A push and a return make a jump. Any other return to an entry starts a coroutine. */
        (stack_pointer == top->stack_pointer ? continue_at : start_afresh)(target);
    }
    transfers_locate(target, stack_pointer);
}

/* A tail call pushes no frame: the callee's return pops its caller's. */
void transfer_jump(const struct call_site *site, Addr target)
{
    if (meter.simulating) enter(find_callee(site, target));
}

void transfer_computed_jump(const struct call_site *site, Addr target, Addr stack_pointer)
{
    if (!meter.simulating) return;
    struct extent extent = functions_extent_at(target);
    /* A switch may lead to a cold part. */
    if (extent.function == site->function && target != extent.entry) return;
    bool tail_call = target == extent.entry || extent.function->is_stub;
    if (!tail_call && land(stack_pointer, extent.function)) return;
    if (tail_call || in_newest_frame(stack_pointer))
        enter(find_callee(site, target));
    else
        start_afresh(target);
}

const struct call_site *transfers_stub_caller(void)
{
    const struct call_site *caller = running_stack.stub_caller;
    struct function *running = stacks_context()->function;
    return caller && caller->function == running ? caller : edges_site_of(running);
}

void transfer_from_stub(Addr target, UWord to_resolver)
{
    if (to_resolver && !functions_at(target)->is_stub) functions_at(target)->is_resolver = true;
    if (meter.simulating) transfer_jump(transfers_stub_caller(), target);
}

void transfer_from_resolver(const struct call_site *site, Addr target, Addr stack_pointer)
{
    struct context *resolver = stacks_context();
    if (meter.simulating && resolver->site) {
        site = resolver->site;
        stacks_move_to(resolver->parent->costs);
    }
    transfer_computed_jump(site, target, stack_pointer);
}

void transfer_enter_watched(struct function *function, Addr entry, Addr stack_pointer)
{
    if (meter.simulating) return;
    if (entered_already != function) {
        stacks_deactivate(stack_pointer + 1, false);
        stacks_activate(function, stack_pointer);
        transfers_locate(entry, stack_pointer);
    }
    entered_already = NULL;
}

void transfer_adrift(void)
{
    running_stack.adrift = true;
}

void transfers_mark_skipped(void)
{
    running_stack.adrift = running_stack.skipped = true;
}

void transfers_locate(Addr address, Addr stack_pointer)
{
    if (!running_stack.adrift || !meter.simulating) return;
    running_stack.adrift = false;
    if (running_stack.skipped) {
        /* Watchers have heard of this call already, if they are to. */
        running_stack.skipped = false;
        stacks_restart(stack_pointer);
        struct context *callee = find_callee(edges_site_of(stacks_context()->function), address);
        count_call(callee);
    } else if (!land(stack_pointer, functions_at(address))) {
        (in_newest_frame(stack_pointer) ? continue_at : start_afresh)(address);
    }
}

void transfers_interrupt(Addr address, Addr stack_pointer)
{
    transfers_locate(address, stack_pointer);
    if (!meter.simulating) return;
    /* The handler's return, or its longjmp, lands on this frame as on any other. */
    stacks_push(stack_pointer - ARCH_CALL_PUSHES_BYTES, address);
    running_stack.interrupted = true;
    stacks_park(stacks_run(stacks_new(ROOT_SIGNALS, running_stack.thread)));
}
