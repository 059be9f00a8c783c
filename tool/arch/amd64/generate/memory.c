#include "tool/arch/amd64/generate/memory.h"

#include "tool/arch/amd64/generate/calls.h"
#include "tool/arch/amd64/generate/conditions.h"
#include "tool/arch/amd64/generate/integers.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"

enum { IN_PROGRAM, IN_STATE }; /* as a node's opcode */
enum { INPUT_VALUE = INPUT_REST, INPUT_OTHER };

static struct operand place_of(struct node *node)
{
    struct operand place = address_in(node);
    if (node->opcode == IN_STATE) place.base = RBP;
    return place;
}

static void write_load(struct node *node)
{
    struct operand place = place_of(node);
    asm_load(node->size, result_register(node), place);
}

void memory_write_value(unsigned size, struct operand place, struct node *value)
{
    if (node_is_immediate(value, size) && !value->registers)
        asm_immediate(size, OP_STORE, place, (int32_t)value->constant);
    else
        asm_store(size, place, in_register(value));
}

static void write_store(struct node *node)
{
    memory_write_value(node->size, place_of(node), node->inputs[INPUT_VALUE]);
}

bool memory_is_undecided(const struct node *node)
{
    return node->write == write_load && !node->is_used && (node->size == 4 || node->size == 8);
}

static struct node *loaded(struct node *node, IRType type)
{
    vectors_give_type(node, type);
    node->clean_bits = node->size * 8;
    return node;
}

struct node *memory_load(struct node *address, IRType type)
{
    struct node *node = integers_at(write_load, (unsigned)sizeofIRType(type), address, 0);
    return loaded(node_may_fault(node), type);
}

static struct node *storable(struct node *value, IRType type)
{
    unsigned size = (unsigned)sizeofIRType(type);
    if (size < 4) value = as_integer(value);
    return node_is_vector(value) ? vectors_part(value, 0, size) : integers_low_bytes(value, size);
}

void memory_store(struct node *address, struct node *value, IRType type)
{
    value = storable(value, type);
    struct node *node = integers_at(write_store, (unsigned)sizeofIRType(type), address, 0);
    node_set_input(node_may_fault(node), INPUT_VALUE, value);
}

static struct node *at_state(node_writer *write, int32_t offset, struct node *index, unsigned scale,
                             IRType type)
{
    struct node *node = node_add(write, (unsigned)sizeofIRType(type), NULL, index);
    node->opcode = IN_STATE;
    node->constant = in_state(offset).offset;
    node->scale = (uint8_t)scale;
    return node;
}

struct node *memory_load_state(int32_t offset, struct node *index, unsigned scale, IRType type)
{
    return loaded(at_state(write_load, offset, index, scale, type), type);
}

struct node *memory_store_state(int32_t offset, struct node *index, unsigned scale,
                                struct node *value, IRType type)
{
    value = storable(value, type);
    struct node *node = at_state(write_store, offset, index, scale, type);
    node_set_input(node, INPUT_VALUE, value);
    return node;
}

/* A guarded access has its size as its constant. */
static struct node *guarded(node_writer *write, IRExpr *guard, IRExpr *address, struct node *value,
                            IRType type)
{
    struct node *place = as_integer(node_of(address));
    struct node *node = node_may_fault(conditions_add(write, node_of(guard)));
    node_set_input(node, INPUT_VALUE, value);
    node_set_input(node, INPUT_OTHER, place);
    node->constant = sizeofIRType(type);
    return node;
}

static void write_load_if(struct node *node)
{
    unsigned loaded_in = node_is_vector(node) ? XMM0 : RAX;
    copy_to(loaded_in, node->inputs[INPUT_VALUE]);
    copy_to(RCX, node->inputs[INPUT_OTHER]);
    uint8_t *skip = asm_skip(conditions_write(node) ^ 1);
    asm_load((unsigned)node->constant, loaded_in, at(RCX, 0));
    asm_land(skip);
    asm_load(node->bytes, result_register(node), direct(loaded_in));
}

void memory_load_if(const IRLoadG *load)
{
    IRType type;
    IRType read;
    typeOfIRLoadGOp(load->cvt, &type, &read);
    tl_assert(type == read);
    struct node *otherwise = vectors_typed_value(load->alt);
    struct node *node = guarded(write_load_if, load->guard, load->addr, otherwise, type);
    nodes.values[load->dst] = vectors_give_type(node, type);
}

static void write_store_if(struct node *node)
{
    unsigned value = in_register(node->inputs[INPUT_VALUE]);
    copy_to(RCX, node->inputs[INPUT_OTHER]);
    uint8_t *skip = asm_skip(conditions_write(node) ^ 1);
    asm_store((unsigned)node->constant, at(RCX, 0), value);
    asm_land(skip);
}

void memory_store_if(const IRStoreG *store)
{
    guarded(write_store_if, store->guard, store->addr, vectors_typed_value(store->data),
            type_of(store->data));
}

static void write_swap(struct node *node)
{
    struct operand place = address_in(node);
    unsigned value = in_register(node->inputs[INPUT_VALUE]);
    copy_to(RAX, node->inputs[INPUT_OTHER]);
    asm_byte(PREFIX_LOCK);
    asm_op(node->size, OP_COMPARE_EXCHANGE, value, place);
    asm_load(8, result_register(node), direct(RAX));
}

static unsigned __int128 swap_16_bytes(unsigned __int128 *place, UWord old_low, UWord old_high,
                                       UWord low, UWord high)
{
    __asm__ volatile("lock cmpxchg16b %0"
                     : "+m"(*place), "+a"(old_low), "+d"(old_high)
                     : "b"(low), "c"(high)
                     : "cc");
    return (unsigned __int128)old_high << 64 | old_low;
}

static struct node *joined(const IRExpr *high, const IRExpr *low)
{
    struct node *value = as_integer(node_of(low));
    return high ? integers_join(as_integer(node_of(high)), value) : value;
}

void memory_compare_and_swap(const IRCAS *swap)
{
    unsigned size = (unsigned)sizeofIRType(typeOfIRTemp(nodes.types, swap->oldLo));
    if (swap->dataHi && size == 8) {
        IRExpr **arguments =
            mkIRExprVec_5(swap->addr, swap->expdLo, swap->expdHi, swap->dataLo, swap->dataHi);
        calls_with_state((void *)swap_16_bytes, arguments);
        nodes.values[swap->oldLo] = integers_from(RAX);
        nodes.values[swap->oldHi] = integers_from(RCX);
        return;
    }
    struct node *value = joined(swap->dataHi, swap->dataLo);
    struct node *expected = joined(swap->expdHi, swap->expdLo);
    struct node *old = integers_at(write_swap, swap->dataHi ? 8 : size, node_of(swap->addr), 0);
    node_set_input(node_may_fault(old), INPUT_VALUE, value);
    node_set_input(old, INPUT_OTHER, expected);
    nodes.values[swap->oldLo] = old;
    if (swap->dataHi) nodes.values[swap->oldHi] = integers_shift(OP_SHR, 8, old, 32);
}

static void write_fence(struct node *node)
{
    (void)node;
    asm_op(4, WITH_FIELD(0x0fae, 6), 0, direct(RAX)); /* mfence */
}

void memory_fence(void)
{
    node_effect(node_add(write_fence, 0, NULL, NULL), 0);
}
