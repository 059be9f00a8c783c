#include "tool/arch/amd64/generate/state.h"

#include "tool/arch/amd64/generate/integers.h"
#include "tool/arch/amd64/generate/memory.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"

#define COUNTER_SLOT SLOT_OF(STATE_OFFSET(RIP))

static struct node *values[SLOT_COUNT]; /* NULL if not read or written yet */
static struct node *anchor;             /* after which the state was last unknown */

void state_forget(void)
{
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) values[slot] = NULL;
    anchor = nodes.last;
}

uint8_t state_pin_of(unsigned slot)
{
    for (size_t index = 0; index < COUNT_OF(pins); index++)
        if ((unsigned)SLOT_OF(pins[index].offset) == slot) return pins[index].host;
    return 0;
}

void state_start_instruction(Addr address)
{
    nodes.instruction = address;
    values[COUNTER_SLOT] = NULL;
}

static void write_found(struct node *node)
{
    unsigned slot = (unsigned)node->constant;
    if (state_pin_of(slot))
        registers_assign(state_pin_of(slot), node);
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
    if (SLOT_OF(offset) >= SLOT_COUNT) return memory_load_state(offset, NULL, 0, type);
    struct node *whole = value_in(SLOT_OF((unsigned)offset));
    return offset % 8 ? integers_shift(OP_SHR, 8, whole, offset % 8 * 8) : whole;
}

static void write_put(struct node *node)
{
    struct node *value = node->inputs[0];
    unsigned slot = node->written_slot;
    unsigned pin = state_pin_of(slot);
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

/* A part of a slot is written as the whole, since a wider load after it would stall the host. */
void state_put(int32_t offset, struct node *value, IRType type)
{
    if (SLOT_OF(offset) >= SLOT_COUNT) {
        memory_store_state(offset, NULL, 0, value, type);
        return;
    }
    unsigned slot = SLOT_OF((unsigned)offset);
    value = as_integer(value);
    if (sizeofIRType(type) < 8)
        value = integers_insert(value_in(slot), value, (unsigned)sizeofIRType(type), offset % 8);
    if (value == values[slot]) return;
    values[slot] = value;
    if (slot == COUNTER_SLOT) return;
    value->is_kept |= (BIT(slot) & SLOTS(RAX, R15)) != 0;
    node_add(write_put, 8, value, NULL)->written_slot = (uint8_t)slot;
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
    memory_store_state(ring->base, place_in(ring, index, bias), scale_of(ring), value,
                       ring->elemTy);
}
