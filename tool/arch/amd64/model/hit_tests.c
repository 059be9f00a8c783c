#include "tool/arch/amd64/model/hit_tests.h"

#include "tool/arch/amd64/generate/integers.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/model/miss_code.h"
#include "tool/arch/amd64/model/touches.h"
#include "tool/arch/amd64/run/arena.h"

/* One test fails on any access that crosses a line. Spans from this size get one for each end. */
#define TWO_TESTS_BYTES 17

static struct node *describe(struct node *node, struct site *site, int32_t tick)
{
    node->subject = site;
    node->delay = tick * STAMPED_TICK;
    return node_effect(node, 0);
}

/* Of the way that a hint has named, in RAX. */
static struct operand hinted(const uint64_t *words)
{
    return indexed(words, RAX, sizeof *words);
}

static void stamp_unless(enum condition misses, const struct node *node,
                         const struct stamped_cache *cache)
{
    asm_jump(misses, arena_next(PART_RARE));
    if (node->delay) asm_op(8, OP_LEA, RCX, at(CLOCK, node->delay));
    asm_store(8, hinted(cache->stamps), node->delay ? RCX : CLOCK);
}

/* The lowest address is in RCX. */
static void simulate_and_rejoin(const struct node *node, struct miss_kind kind)
{
    const void *routine = miss_code_for(kind);
    int32_t delay = kind.leads ? 0 : node->delay;
    if (delay) asm_immediate(8, OP_ADD, direct(CLOCK), delay);
    uint32_t held = registers_temporaries() & INTEGER_TEMPORARIES;
    for (unsigned number = RAX; number <= R15; number++)
        if (held & BIT(number)) asm_stack(OP_PUSH, number);
    asm_constant(SITE, (Addr)node->subject);
    asm_call(routine);
    for (unsigned number = R15 + 1; number-- > RAX;)
        if (held & BIT(number)) asm_stack(OP_POP, number);
    if (delay) asm_immediate(8, OP_SUB, direct(CLOCK), delay);
    arena_rejoin();
}

/* Tests a line whose address is known now, and leaves for the rare code that is written next. */
static void test_known_line(const struct node *node, enum side side, Addr address)
{
    const struct stamped_cache *cache = &levels.first[side].stamped;
    uint64_t line = address >> cache->map.line_bits;
    int64_t line_address = (int64_t)(line << cache->map.line_bits);
    asm_load(sizeof *cache->hints, RAX, at_static(stamped_hint(cache, line)));
    if (fits_int32(line_address)) {
        asm_immediate(8, OP_CMP, hinted(cache->tags), (int32_t)line_address);
    } else {
        asm_constant(RCX, (uint64_t)line_address);
        asm_op(8, OP_CMP, RCX, hinted(cache->tags));
    }
    stamp_unless(IF_NOT_ZERO, node, cache);
}

static bool in_one_line(enum side side, Addr first, Addr last)
{
    return !((first ^ last) >> levels.first[side].stamped.map.line_bits);
}

static void simulate_fetch(const struct node *node, struct miss_kind kind)
{
    arena_enter(PART_RARE);
    asm_constant(RCX, (uint64_t)node->constant);
    if (kind.leads) asm_constant(RDX, (Addr)((struct site *)node->subject)->stretch->pending);
    simulate_and_rejoin(node, kind);
}

/* If the first of two lines is missing, C deals with both, and the test of the second then hits. */
static void write_fetch(struct node *node)
{
    struct site_shape shape = ((struct site *)node->subject)->shape;
    Addr address = (Addr)node->constant;
    Addr last = address + shape.size - 1;
    bool goes_on = !in_one_line(SIDE_CODE, address, last);
    if (goes_on && !shape.first_line_known) {
        test_known_line(node, SIDE_CODE, address);
        simulate_fetch(node, (struct miss_kind){.access = SITE_FETCH});
    }
    test_known_line(node, SIDE_CODE, last);
    simulate_fetch(node, (struct miss_kind){
                             .access = SITE_FETCH,
                             .span = goes_on || !((address ^ last) >> levels.smallest_line_bits),
                             .goes_on = goes_on,
                             .leads = node->delay == LEADING_FETCH * STAMPED_TICK});
}

struct node *hit_tests_fetch(struct site *site, Addr address, int32_t tick)
{
    struct node *node = node_add(write_fetch, 0, NULL, NULL);
    node->constant = (int64_t)address;
    return describe(node, site, tick);
}

/* One subtraction shows both that the way holds this line and that the bytes end within it. */
static void test_bytes(const struct node *node, struct operand address, unsigned size)
{
    const struct stamped_cache *cache = &levels.first[SIDE_DATA].stamped;
    asm_op(8, OP_LEA, RCX, address);
    asm_load(sizeof *cache->hints, RAX, touches_find_hint(cache, RAX, RCX));
    asm_op(8, OP_SUB, RCX, hinted(cache->tags));
    asm_immediate(8, OP_CMP, direct(RCX), (1 << cache->map.line_bits) - (int32_t)size);
    stamp_unless(IF_ABOVE, node, cache);
}

void hit_tests_write_data(const struct node *node, struct operand lowest)
{
    struct site_shape shape = ((struct site *)node->subject)->shape;
    unsigned span = node->span;
    if (lowest.base == NO_REGISTER && lowest.index == NO_REGISTER) {
        Addr address = (Addr)(Word)lowest.offset;
        test_known_line(node, SIDE_DATA, address);
        if (!in_one_line(SIDE_DATA, address, address + span - 1))
            test_known_line(node, SIDE_DATA, address + span - 1);
    } else if (span >= TWO_TESTS_BYTES || span > shape.size) {
        struct operand highest = lowest;
        highest.offset += (int32_t)span - 1;
        test_bytes(node, lowest, 1);
        test_bytes(node, highest, 1);
    } else {
        test_bytes(node, lowest, span);
    }
    arena_enter(PART_RARE);
    asm_op(8, OP_LEA, RCX, lowest);
    simulate_and_rejoin(node, (struct miss_kind){.access = shape.kind, .span = (uint16_t)span});
}

static void write_data(struct node *node)
{
    hit_tests_write_data(node, address_in(node));
}

void hit_tests_data(struct site *site, struct node *base, int32_t offset, unsigned span,
                    int32_t tick)
{
    describe(integers_at(write_data, 0, base, offset), site, tick)->span = (uint16_t)span;
}
