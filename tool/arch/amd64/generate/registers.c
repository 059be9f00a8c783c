#include "tool/arch/amd64/generate/registers.h"

#include "tool/arch/amd64/run/faults.h"

static struct node *holders[REGISTER_COUNT], *slot_holders[SLOT_COUNT];
static uint32_t taken;                                      /* registers that have a holder */
static uint32_t locked;                                     /* those that the present node uses */
static int32_t now;                                         /* its position */
static uint64_t used_cells[CELL_COUNT / 64] = {UINT32_MAX}; /* the registers' own */

struct operand in_cell(unsigned cell)
{
    static uint8_t far_cells[CELL_COUNT - NEAR_CELLS][CELL_BYTES];
    if (cell >= NEAR_CELLS) return at_static(far_cells[cell - NEAR_CELLS]);
    return in_state((int32_t)(3 * sizeof(VexGuestAMD64State) + cell * CELL_BYTES));
}

static unsigned first_of(uint32_t registers)
{
    return (unsigned)__builtin_ctz(registers);
}

static bool is_needed_later(const struct node *value)
{
    return value->last_use && value->last_use < now;
}

static void drop(unsigned number)
{
    holders[number]->registers &= ~BIT(number);
    holders[number] = NULL;
    taken &= ~BIT(number);
}

void registers_assign(unsigned number, struct node *value)
{
    holders[number] = value;
    value->registers |= BIT(number);
    taken |= BIT(number);
}

static struct operand new_cell(struct node *value)
{
    unsigned word = 0;
    while (!~used_cells[word]) {
        word++;
        tl_assert(word < COUNT_OF(used_cells));
    }
    unsigned bit = (unsigned)__builtin_ctzl(~used_cells[word]);
    used_cells[word] |= (uint64_t)1 << bit;
    value->cell = (uint16_t)(word * 64 + bit);
    return in_cell(value->cell);
}

static void release(struct node *value)
{
    while (value->registers) drop(first_of(value->registers));
    if (!value->cell) return;
    used_cells[value->cell / 64] &= ~((uint64_t)1 << value->cell % 64);
    value->cell = 0;
}

static bool is_elsewhere(const struct node *value, unsigned number)
{
    return !value->write || value->home.is_memory || value->registers != BIT(number);
}

static void spill(unsigned number)
{
    struct node *value = holders[number];
    if (!is_elsewhere(value, number))
        asm_store(value->bytes, value->home = new_cell(value), number);
    drop(number);
}

static uint32_t temporaries_for(const struct node *value)
{
    return node_is_vector(value) ? VECTOR_TEMPORARIES : INTEGER_TEMPORARIES;
}

/* Frees the register whose value is cheapest to lose, and then needed longest. */
static unsigned take_one_of(uint32_t choices)
{
    if (choices & ~taken) return first_of(choices & ~taken);
    unsigned best = first_of(choices);
    for (; choices; choices &= choices - 1) {
        unsigned number = first_of(choices);
        int gain = is_elsewhere(holders[number], number) - is_elsewhere(holders[best], best);
        if (gain > 0 || (gain == 0 && holders[number]->last_use < holders[best]->last_use))
            best = number;
    }
    spill(best);
    return best;
}

void copy_to(unsigned target, const struct node *value)
{
    if (value->registers & BIT(target)) return;
    if (value->write)
        asm_load(value->bytes, target,
                 value->registers ? direct(first_of(value->registers)) : value->home);
    else
        asm_constant(target, (uint64_t)value->constant);
}

unsigned in_register(struct node *value)
{
    if (!value->registers) {
        unsigned number = take_one_of(temporaries_for(value) & ~locked);
        copy_to(number, value);
        registers_assign(number, value);
    }
    locked |= BIT(first_of(value->registers));
    return first_of(value->registers);
}

struct operand anywhere(struct node *value)
{
    return !value->registers && value->home.is_memory ? value->home : direct(in_register(value));
}

struct operand address_in(struct node *node)
{
    struct operand address = at(NO_REGISTER, (int32_t)node->constant);
    if (node->inputs[INPUT_LEFT]) address.base = (uint8_t)in_register(node->inputs[INPUT_LEFT]);
    if (node->inputs[INPUT_RIGHT]) address.index = (uint8_t)in_register(node->inputs[INPUT_RIGHT]);
    address.scale = node->scale;
    return address;
}

void registers_vacate(unsigned number)
{
    struct node *value = holders[number];
    locked |= BIT(number);
    if (!value) return;
    uint32_t vacant = temporaries_for(value) & ~taken & ~locked;
    if (vacant && !is_elsewhere(value, number)) {
        copy_to(first_of(vacant), value);
        registers_assign(first_of(vacant), value);
    }
    spill(number);
}

static void release_finished_inputs(const struct node *node)
{
    for (unsigned index = 0; index < node->input_count; index++)
        if (node->inputs[index] && node->inputs[index]->last_use == now)
            release(node->inputs[index]);
}

/* No cell is given out again before the node has read it, so only registers are freed here. */
unsigned result_register(struct node *node)
{
    uint32_t choices = temporaries_for(node);
    uint32_t freed = 0;
    for (unsigned index = 0; index < node->input_count; index++) {
        struct node *input = node->inputs[index];
        if (!input || input->last_use != now) continue;
        if (!freed) freed = input->registers & choices;
        while (input->registers) drop(first_of(input->registers));
    }
    unsigned number = node->wish;
    if (number)
        registers_vacate(number);
    else
        number = take_one_of(freed ? freed : choices & ~locked ? choices & ~locked : choices);
    registers_assign(number, node);
    return number;
}

void registers_vacate_slot(unsigned slot)
{
    struct node *value = slot_holders[slot];
    slot_holders[slot] = NULL;
    if (!value) return;
    if (is_needed_later(value)) in_register(value);
    value->home = (struct operand){0};
}

void registers_assign_slot(unsigned slot, struct node *value)
{
    if (value->home.is_memory || !value->write) return;
    slot_holders[slot] = value;
    value->home = in_state((int32_t)slot * 8);
}

void registers_vacate_state(void)
{
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++, locked = 0) registers_vacate_slot(slot);
    for (size_t index = 0; index < COUNT_OF(pins); index++) registers_vacate(pins[index].host);
}

uint32_t registers_save(void)
{
    uint32_t saved = 0;
    for (uint32_t rest = taken & TEMPORARIES; rest; rest &= rest - 1) {
        unsigned number = first_of(rest);
        if (!is_needed_later(holders[number])) continue;
        asm_store(holders[number]->bytes, in_cell(number), number);
        saved |= BIT(number);
    }
    return saved;
}

void registers_restore(uint32_t saved)
{
    for (; saved; saved &= saved - 1)
        asm_load(holders[first_of(saved)]->bytes, first_of(saved), in_cell(first_of(saved)));
}

uint32_t registers_temporaries(void)
{
    return taken & TEMPORARIES;
}

void registers_write_nodes(void)
{
    for (unsigned slot = 0; slot < SLOT_COUNT; slot++) slot_holders[slot] = NULL;
    for (struct node *node = nodes.first->next; node; node = node->next) {
        now = node->position;
        locked = 0;
        if (node->reads == nodes.fault_reads) faults_note(node->instruction);
        node->write(node);
        release_finished_inputs(node);
        if (!node->last_use) release(node);
    }
    tl_assert(!taken);
}
