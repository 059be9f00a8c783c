#include "tool/arch/amd64/generate/state.h"

#include "tool/arch/amd64/generate/flag_tests.h"
#include "tool/arch/amd64/generate/integers.h"
#include "tool/arch/amd64/generate/lanes.h"
#include "tool/arch/amd64/generate/memory.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"

#define COUNTER_SLOT SLOT_OF(STATE_OFFSET(RIP))

static struct node *values[SLOT_COUNT]; /* NULL if not read or written yet */
static struct node *anchor;             /* after which the state was last unknown */
static Addr operation_put_at;           /* the latest instruction that set the flags */

void state_forget(void)
{
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) values[slot] = NULL;
    anchor = nodes.last;
    lanes_forget();
}

/* The host's register for a slot, or 0. */
static uint8_t pin_of(unsigned slot)
{
    for (size_t index = 0; index < COUNT_OF(pins); index++)
        if ((unsigned)SLOT_OF(pins[index].offset) == slot) return pins[index].host;
    return 0;
}

void state_start_instruction(Addr address, UInt length)
{
    nodes.next_instruction = address + length;
    nodes.instruction = address;
    values[COUNTER_SLOT] = NULL;
}

static void write_found(struct node *node)
{
    unsigned slot = (unsigned)node->constant;
    if (pin_of(slot))
        registers_assign(pin_of(slot), node);
    else
        registers_assign_slot(slot, node);
}

static struct node *value_in(unsigned slot)
{
    if (values[slot]) return values[slot];
    if (slot == COUNTER_SLOT) return node_constant(nodes.instruction);
    struct node *found = node_add(write_found, 8, NULL, NULL);
    found->constant = slot;
    node_move_after(found, anchor);
    return values[slot] = found;
}

struct node *state_get(int32_t offset, IRType type)
{
    if (lanes_hold(offset)) return lanes_get(offset, type);
    if (SLOT_OF(offset) >= SLOT_COUNT) return memory_load_state(offset, NULL, 0, type);
    struct node *whole = value_in(SLOT_OF((unsigned)offset));
    return offset % 8 ? integers_shift(OP_SHR, 8, whole, offset % 8 * 8) : whole;
}

static void write_put(struct node *node)
{
    struct node *value = node->inputs[0];
    unsigned slot = (unsigned)node->constant;
    unsigned pin = node->written_pin;
    if (!pin) {
        if (!node_is_immediate(value, 8)) in_register(value);
        registers_vacate_slot(slot);
        memory_write_value(8, in_state((int32_t)slot * 8), value);
        registers_assign_slot(slot, value);
    } else if (!(value->registers & BIT(pin))) {
        registers_vacate(pin);
        copy_to(pin, value);
        registers_assign(pin, value);
    }
}

/* Valgrind zeroes the operands that the latest operation on the flags lacks, for Memcheck's sake.
 */
static bool is_unused_operand(int32_t offset)
{
    const struct node *operation = values[SLOT_OF(STATE_OFFSET(CC_OP))];
    if (!operation || operation->write) return false;
    if (operation->constant >= FLAGS_OF_LOGIC && operation->constant < FLAGS_OF_INC)
        return offset == STATE_OFFSET(CC_DEP2) || offset == STATE_OFFSET(CC_NDEP);
    return operation->constant < FLAGS_OF_ADC && offset == STATE_OFFSET(CC_NDEP);
}

/* A part of a slot is written as the whole, since a wider load after it would stall the host. */
static void put_in_slot(int32_t offset, struct node *value, IRType type)
{
    if (!value->write && operation_put_at == nodes.instruction && is_unused_operand(offset)) return;
    if (offset == STATE_OFFSET(CC_OP)) operation_put_at = nodes.instruction;
    unsigned slot = SLOT_OF((unsigned)offset);
    value = as_integer(value);
    if (sizeofIRType(type) < 8)
        value = integers_insert(value_in(slot), value, (unsigned)sizeofIRType(type), offset % 8);
    if (value == values[slot]) return;
    values[slot] = value;
    if (slot == COUNTER_SLOT) return;
    value->is_kept |= (BIT(slot) & SLOTS(RAX, R15)) != 0;
    struct node *put = node_add(write_put, 8, value, NULL);
    put->constant = slot;
    put->writes = BIT(slot);
    put->written_pin = pin_of(slot);
}

void state_put(int32_t offset, struct node *value, IRType type)
{
    if (SLOT_OF(offset) < SLOT_COUNT)
        put_in_slot(offset, value, type);
    else if (lanes_hold(offset))
        lanes_put(offset, value, type);
    else
        node_effect(memory_store_state(offset, NULL, 0, value, type), 0);
}

static struct node *place_in(const IRRegArray *ring, struct node *index, Int bias)
{
    struct node *place = integers_add(4, as_integer(index), node_constant((uint32_t)bias));
    return integers_binary(OP_AND, 4, place, node_constant((uint64_t)ring->nElems - 1));
}

static unsigned scale_of(const IRRegArray *ring)
{
    return (unsigned)__builtin_ctz((unsigned)sizeofIRType(ring->elemTy));
}

struct node *state_get_element(const IRRegArray *ring, struct node *index, Int bias)
{
    return memory_load_state(ring->base, place_in(ring, index, bias), scale_of(ring), ring->elemTy);
}

void state_put_element(const IRRegArray *ring, struct node *index, Int bias, struct node *value)
{
    struct node *place = place_in(ring, index, bias);
    node_effect(memory_store_state(ring->base, place, scale_of(ring), value, ring->elemTy), 0);
}
