#include "tool/arch/amd64/model/miss_code.h"

#include "tool/arch/amd64/model/hit_tests.h"
#include "tool/arch/amd64/model/touches.h"
#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/gates.h"
#include "tool/base/pairs.h"
#include "tool/simulate/misses.h"

#define WORD ((int32_t)sizeof(uint64_t))
#define SHAPE(field) at(SITE, (int32_t)offsetof(struct site, shape.field))

static const void *in_c;

/* As site_charge_slot(). */
static void charge(unsigned slot, unsigned event)
{
    asm_op(8, OP_INC, 0, at(SITE, (int32_t)offsetof(struct site, counters) + (int32_t)slot * WORD));
    asm_load(8, RDI, at_static(&meter.collecting));
    asm_load(8, RAX, at_static(&meter.account));
    asm_op(8, OP_SUB_FROM_MEMORY, RDI, at(RAX, (int32_t)event * WORD));
}

/* Charges a miss of the first level, and returns. An access in two lines misses LL if either does.
 */
static void finish_miss(unsigned access, bool in_two_lines)
{
    struct label done = {.returns = true};
    struct label missed = {0};
    charge(SLOT_L1_MISSES, EVENT_I1MR + access);
    if (in_two_lines) {
        struct label first_hit = {0};
        touches_last_level(false, &first_hit);
        touches_last_level(true, &missed);
        jump_to(&missed, ALWAYS);
        place_label(&first_hit);
    }
    touches_last_level(in_two_lines, &done);
    place_label(&missed);
    charge(SLOT_LL_MISSES, EVENT_ILMR + access);
    place_label(&done);
    asm_byte(OP_RETURN);
}

static enum side side_of(unsigned access)
{
    return access == SITE_FETCH ? SIDE_CODE : SIDE_DATA;
}

static bool has_lines_of_last_level(enum side side)
{
    return levels.first[side].stamped.map.line_bits == levels.last.map.line_bits;
}

/* For an access whose last line has a wrong hint, and whose first, if it has another, has hit. */
static void write_last_line(unsigned access, bool in_two_lines)
{
    struct fill fill = {side_of(access), .next = in_two_lines};
    touches_fill(&fill);
    finish_miss(access, in_two_lines);
    touches_settle_doubt(&fill);
    asm_byte(OP_RETURN);
}

/* For data in two lines, of which nothing is known. */
static const void *write_two_lines(unsigned access)
{
    struct label first_wrong = {0}, second_wrong = {0}, both_wrong = {0};
    struct fill first = {SIDE_DATA, .next = false}, second = {SIDE_DATA, .next = true};
    const void *routine = asm_next;
    touches_try_hint(SIDE_DATA, false, &first_wrong);
    const void *first_hit = asm_next;
    touches_try_hint(SIDE_DATA, true, &second_wrong);
    asm_byte(OP_RETURN);
    place_label(&second_wrong);
    write_last_line(access, true);

    place_label(&first_wrong);
    touches_fill(&first);
    touches_try_hint(SIDE_DATA, true, &both_wrong);
    const void *missed = asm_next;
    finish_miss(access, true);
    place_label(&both_wrong);
    touches_fill(&second);
    asm_jump(ALWAYS, missed);

    touches_settle_doubt(&first);
    asm_jump(ALWAYS, first_hit);
    touches_settle_doubt(&second);
    asm_jump(ALWAYS, missed);
    return routine;
}

/* Calls the routine for the site's kind, and then goes to `onward`. */
static void call_by_kind(const void *for_read, const void *for_write, const void *onward)
{
    asm_immediate(1, OP_CMP, SHAPE(kind), SITE_READ);
    uint8_t *writes = asm_skip(IF_NOT_ZERO);
    asm_call(for_read);
    asm_jump(ALWAYS, onward);
    asm_land(writes);
    asm_call(for_write);
    asm_jump(ALWAYS, onward);
}

/* As misses_simulate(), for a run of data that crosses a line. Unaligned vectors often do. RBX has
 * the lowest address, and R12 counts the sites down. */
static const void *write_crossing_run(void)
{
    const void *in_one[] = {miss_code_for((struct miss_kind){SITE_READ, .span = 1}),
                            miss_code_for((struct miss_kind){SITE_WRITE, .span = 1})};
    const void *in_two[] = {write_two_lines(SITE_READ), write_two_lines(SITE_WRITE)};
    int32_t line_bytes = 1 << levels.last.map.line_bits;
    struct label crosses = {0}, wrong = {0};
    const void *routine = arena_align();
    asm_op(4, OP_PREFETCH, 0, at(RCX, line_bytes));
    asm_stack(OP_PUSH, RBX);
    asm_stack(OP_PUSH, R12);
    asm_load(8, RBX, direct(RCX));
    asm_load(1, R12, SHAPE(run_length));
    const void *each_site = asm_next;
    asm_load(1, RCX, SHAPE(run_offset));
    asm_op(8, OP_ADD, RCX, direct(RBX));
    asm_load(2, RAX, SHAPE(size));
    asm_op(4, OP_LEA, RAX, (struct operand){-1, RCX, RAX, .is_memory = true});
    asm_op(4, OP_XOR, RAX, direct(RCX));
    asm_immediate(4, OP_CMP, direct(RAX), line_bytes);
    jump_to(&crosses, IF_NOT_BELOW);
    touches_try_hint(SIDE_DATA, false, &wrong);
    const void *site_done = asm_next;
    asm_immediate(8, OP_ADD, direct(SITE), (int32_t)site_bytes());
    asm_op(4, OP_DEC, 0, direct(R12));
    asm_jump(IF_NOT_ZERO, each_site);
    asm_stack(OP_POP, R12);
    asm_stack(OP_POP, RBX);
    asm_byte(OP_RETURN);

    place_label(&wrong);
    call_by_kind(in_one[0], in_one[1], site_done);
    place_label(&crosses);
    call_by_kind(in_two[0], in_two[1], site_done);
    return routine;
}

static const void *write_routine(struct miss_kind kind)
{
    if (kind.crosses) return write_crossing_run();
    bool is_data = side_of(kind.access) == SIDE_DATA;
    const void *crossing = in_c;
    if (kind.span > 1 && is_data && has_lines_of_last_level(SIDE_DATA))
        crossing = miss_code_for((struct miss_kind){SITE_READ, .crosses = true, .span = 1});
    const void *routine = arena_align();
    /* What misses in the model often misses in the host too, and the program is about to use it. */
    if (is_data) asm_op(4, OP_PREFETCH, 0, at(RCX, 0));
    if (kind.span > 1) {
        asm_op(4, OP_LEA, RAX, at(RCX, kind.span - 1));
        asm_op(4, OP_XOR, RAX, direct(RCX));
        asm_immediate(4, OP_CMP, direct(RAX), 1 << levels.smallest_line_bits);
        asm_jump(IF_NOT_BELOW, crossing);
    }
    write_last_line(kind.access, kind.goes_on);
    return routine;
}

static const void *way_to_c(const void *function)
{
    const void *gate = gates_keeping(function, false);
    enum part part = arena_enter(PART_ROUTINES);
    const void *way = asm_next;
    asm_load(8, RAX, direct(SITE));
    asm_jump(ALWAYS, gate);
    arena_enter(part);
    return way;
}

static void simulate_leading(struct site *site, Addr address, uint64_t time)
{
    stretch_adopt_scope(site->stretch);
    misses_simulate(site, address, time + LEADING_FETCH * STAMPED_TICK);
}

/* The stretch may not be armed yet, and hold the counts of another scope. RDX points to its
 * `pending`. */
static const void *write_leading_routine(const void *plain)
{
    const void *unarmed = way_to_c((void *)simulate_leading);
    const void *routine = asm_next;
    asm_immediate(8, OP_CMP, at(RDX, 0), 0);
    asm_jump(IF_LESS, unarmed);
    asm_immediate(8, OP_ADD, direct(CLOCK), LEADING_FETCH * STAMPED_TICK);
    asm_call(plain);
    asm_immediate(8, OP_SUB, direct(CLOCK), LEADING_FETCH * STAMPED_TICK);
    asm_byte(OP_RETURN);
    return routine;
}

const void *miss_code_for(struct miss_kind kind)
{
    static struct pairs routines;
    if (!in_c) in_c = way_to_c((void *)misses_simulate);
    if (!kind.leads && (!kind.span || levels.last.map.ways > MAX_UNROLLED_WAYS ||
                        (kind.goes_on && !has_lines_of_last_level(SIDE_CODE))))
        return in_c;
    uintptr_t key = (uintptr_t)levels.first[SIDE_DATA].stamped.skew << 8 |
                    (uintptr_t)kind.access << 3 | (uintptr_t)kind.crosses << 2 |
                    (uintptr_t)kind.goes_on << 1 | kind.leads;
    const void *routine = pairs_find(&routines, key, kind.span);
    if (routine) return routine;
    enum part part = arena_enter(PART_ROUTINES);
    routine = kind.leads ? write_leading_routine(
                               miss_code_for((struct miss_kind){SITE_FETCH, .span = kind.span}))
                         : write_routine(kind);
    arena_enter(part);
    pairs_add(&routines, key, kind.span, (void *)routine);
    return routine;
}
