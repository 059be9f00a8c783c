#include "tool/arch/amd64/generate/host_routines.h"

#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/gates.h"

#define OP_PUSH_FLAGS 0x9c
#define ARITHMETIC_FLAGS 0x8d5
#define SUBSTRINGS 0xc   /* in the mode of a string search */
#define INVERSE_MIX 0xdb /* the one AES step with a single operand */

/* The first argument points to the guest state, and others are offsets in it. */
static struct operand vector_at(unsigned offset)
{
    return (struct operand){.base = RDI, .index = (uint8_t)offset, .is_memory = true};
}

/* The form is the opcode and the immediate. The result has the flags, and any index from bit 16. */
static void write_string_search(unsigned form)
{
    asm_load(16, XMM1, vector_at(RCX));
    asm_load(16, XMM2, vector_at(RDX));
    asm_load(4, RDX, direct(R8));
    asm_load(4, RAX, at_static(&gates.sixth_argument));
    asm_vex(16, VEX(V_66_0F3A, form >> 8), XMM1, 0, direct(XMM2));
    asm_byte(form);
    asm_byte(OP_PUSH_FLAGS);
    asm_stack(OP_POP, RAX);
    asm_immediate(4, OP_AND, direct(RAX), ARITHMETIC_FLAGS);
    if (form >> 8 & 1) {
        asm_immediate(4, OP_SHL, direct(RCX), 16);
        asm_op(4, OP_OR, RAX, direct(RCX));
    } else {
        asm_store(16, in_state(STATE_OFFSET(YMM0)), XMM0);
    }
}

static void write_aes_step(unsigned opcode)
{
    asm_load(16, XMM1, vector_at(R8));
    asm_vex(16, VEX(V_66_0F38, opcode), XMM1, opcode == INVERSE_MIX ? 0 : XMM1, vector_at(RCX));
    asm_store(16, vector_at(RDX), XMM1);
}

static void write_carryless_product(unsigned half)
{
    asm_vex(16, VEX_FROM_INTEGER | VEX_WIDE, XMM0, 0, direct(RDI));
    asm_vex(16, VEX_FROM_INTEGER | VEX_WIDE, XMM1, 0, direct(RSI));
    asm_vex(16, VEX(V_66_0F3A, 0x44), XMM0, XMM0, direct(XMM1));
    asm_byte(0);
    asm_vex(16, VEX(V_66_0F3A, 0x16) | VEX_WIDE, XMM0, 0, direct(RAX));
    asm_byte(half);
}

static void write_deposit(unsigned form)
{
    (void)form;
    asm_vex(16, VEX(V_F2_0F38, 0xf5) | VEX_WIDE, RAX, RDI, direct(RSI));
}

static void write_extraction(unsigned form)
{
    (void)form;
    asm_vex(16, VEX(V_F3_0F38, 0xf5) | VEX_WIDE, RAX, RDI, direct(RSI));
}

static const struct helper {
    const char *name;
    void (*write)(unsigned form);
    unsigned form_index;   /* of the constant argument that selects a form, or 0 */
    const bool *extension; /* or NULL if every host has it */
} helpers[] = {
    {"amd64g_dirtyhelper_PCMPxSTRx", write_string_search, 1, NULL},
    {"amd64g_dirtyhelper_AES", write_aes_step, 1, &host_has.aes},
    {"amd64g_calculate_pclmul", write_carryless_product, 2, &host_has.pclmul},
    {"amd64g_calculate_pdep", write_deposit, 0, &host_has.bmi2},
    {"amd64g_calculate_pext", write_extraction, 0, &host_has.bmi2},
};

static const void *routine_for(const struct helper *helper, unsigned form)
{
    /* In some of these Valgrind differs from the processor, and so must the program. */
    if (helper->write == write_string_search && (form & SUBSTRINGS) == SUBSTRINGS) return NULL;
    /* A helper's forms differ in their lowest ten bits. */
    static const void *routines[COUNT_OF(helpers)][1 << 10];
    const void **routine = &routines[helper - helpers][form % COUNT_OF(routines[0])];
    if (!*routine) {
        enum part part = arena_enter(PART_ROUTINES);
        *routine = asm_next;
        helper->write(form);
        asm_byte(OP_RETURN);
        arena_enter(part);
    }
    return *routine;
}

const void *host_routine_for(const IRCallee *callee, IRExpr *const *arguments)
{
    for (const struct helper *helper = helpers; helper < helpers + COUNT_OF(helpers); helper++) {
        if (VG_(strcmp)(callee->name, helper->name) != 0) continue;
        if (helper->extension && !*helper->extension) return NULL;
        if (!helper->form_index) return routine_for(helper, 0);
        const IRExpr *form = arguments[helper->form_index];
        if (form->tag == Iex_Const)
            return routine_for(helper, (unsigned)form->Iex.Const.con->Ico.U64);
    }
    return NULL;
}
