#include "tool/arch/amd64/generate/borrowed.h"

#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/vectors.h"
#include "tool/arch/amd64/run/gates.h"
#include "tool/base/memory.h"
#include "tool/base/pairs.h"

#define MAX_OPERANDS 4
#define IS_FIXED 0x100
#define MOST_CODE_BYTES 4096

struct routine {
    const uint8_t *code;
    IROp operation;
    uint16_t fixed[MAX_OPERANDS]; /* bytes that are constant, as some operations need them to be */
};

/* Routines take this for a guest state, which is followed by two shadows and room for spills. The
 * result and then the operands lie in its vector registers. */
static uint8_t own_state[3 * sizeof(VexGuestAMD64State) + LibVEX_N_SPILL_BYTES]
    __attribute__((aligned(32)));

static struct pairs routines;
static VexTranslateResult (*translate_whole)(VexTranslateArgs *);
static VexTranslateArgs first_translation;

/* A routine may overwrite any register, and ends with a jump to the second label. */
void borrowed_enter(const uint8_t *code, uint8_t *state);
extern const char borrowed_leave[];
__asm__(".pushsection .text\n"
        "borrowed_enter:\n"
        "    push %rbx; push %rbp; push %r12; push %r13; push %r14; push %r15; push %rax\n"
        "    mov %rsi, %rbp; jmp *%rdi\n"
        "borrowed_leave:\n"
        "    pop %rax; pop %r15; pop %r14; pop %r13; pop %r12; pop %rbp; pop %rbx; ret\n"
        ".popsection");

static Int offset_of(unsigned place)
{
    return STATE_OFFSET(YMM0) + (Int)place * CELL_BYTES;
}

static IRSB *build_block(void *closure, IRSB *decoded, const VexGuestLayout *layout,
                         const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                         IRType host_word)
{
    (void)layout, (void)extents, (void)host, (void)guest_word, (void)host_word;
    const struct routine *routine = closure;
    IROp operation = routine->operation;
    IRSB *out = deepCopyIRSBExceptStmts(decoded);
    IRType types[1 + MAX_OPERANDS];
    IRExpr *in[MAX_OPERANDS] = {NULL};
    unsigned count = 0;
    typeOfPrimop(operation, &types[0], &types[1], &types[2], &types[3], &types[4]);
    for (; count < MAX_OPERANDS && types[1 + count] != Ity_INVALID; count++)
        in[count] = routine->fixed[count]
                        ? IRExpr_Const(IRConst_U8((UChar)routine->fixed[count]))
                        : ir_value(out, IRExpr_Get(offset_of(1 + count), types[1 + count]));
    IRExpr *value = count == 4   ? IRExpr_Qop(operation, in[0], in[1], in[2], in[3])
                    : count == 3 ? IRExpr_Triop(operation, in[0], in[1], in[2])
                    : count == 2 ? IRExpr_Binop(operation, in[0], in[1])
                                 : IRExpr_Unop(operation, in[0]);
    addStmtToIRSB(out, IRStmt_Put(offset_of(0), ir_value(out, value)));
    return out;
}

static UInt needs_no_check(void *closure, VexRegisterUpdates *updates,
                           const VexGuestExtents *extents)
{
    (void)closure, (void)updates, (void)extents;
    return 0;
}

/* The translator wants some code to start from. */
static const uint8_t *make_code(struct routine *routine)
{
    static const uint8_t jump_to_itself[16] = {0xeb, 0xfe};
    static uint8_t code[MOST_CODE_BYTES];
    static uint8_t *room, *room_end;
    VexGuestExtents extents;
    Int size;
    VexTranslateArgs translation = {
        .arch_guest = VexArchAMD64,
        .archinfo_guest = first_translation.archinfo_guest,
        .arch_host = VexArchAMD64,
        .archinfo_host = first_translation.archinfo_host,
        .abiinfo_both = first_translation.abiinfo_both,
        .callback_opaque = routine,
        .guest_bytes = jump_to_itself,
        .guest_bytes_addr = (Addr)jump_to_itself,
        .chase_into_ok = first_translation.chase_into_ok,
        .guest_extents = &extents,
        .host_bytes = code,
        .host_bytes_size = sizeof code,
        .host_bytes_used = &size,
        .instrument1 = build_block,
        .needs_self_check = needs_no_check,
        .disp_cp_xassisted = borrowed_leave,
    };
    VexTranslateResult result = translate_whole(&translation);
    tl_assert(result.status == VexTransOK);
    if (room_end - room < size) {
        room = memory_pages(MOST_CODE_BYTES); /* Valgrind's pages are executable */
        room_end = room + MOST_CODE_BYTES;
    }
    VG_(memcpy)(room, code, (SizeT)size);
    room += size;
    return room - size + LibVEX_evCheckSzB(VexArchAMD64);
}

static void run(struct routine *routine)
{
    if (!routine->code) routine->code = make_code(routine);
    borrowed_enter(routine->code, own_state);
}

void borrowed_start(VexTranslateResult (*translate)(VexTranslateArgs *),
                    const VexTranslateArgs *translation)
{
    translate_whole = translate;
    first_translation = *translation;
}

void borrowed_write_call(struct node *node)
{
    for (unsigned index = INPUT_REST; index < node->input_count; index++) {
        const struct node *operand = node->inputs[index];
        unsigned scratch = node_is_vector(operand) ? XMM0 : RAX;
        copy_to(scratch, operand);
        asm_store(operand->bytes, at_static(own_state + offset_of(1 + index - INPUT_REST)),
                  scratch);
    }
    uint32_t saved = registers_save();
    asm_constant(RDI, (Addr)node->subject);
    gates_call_lightly((void *)run);
    registers_restore(saved);
    asm_load((unsigned)node->constant, node_is_vector(node) ? XMM0 : RAX,
             at_static(own_state + offset_of(0)));
}

static void write_borrowed(struct node *node)
{
    borrowed_write_call(node);
    asm_load(node->bytes, result_register(node), direct(node_is_vector(node) ? XMM0 : RAX));
}

static struct routine *routine_like(struct routine wanted)
{
    uint64_t fixed;
    VG_(memcpy)(&fixed, wanted.fixed, sizeof fixed);
    struct routine *routine = pairs_find(&routines, wanted.operation, fixed);
    if (routine) return routine;
    routine = memory_permanent(sizeof *routine);
    *routine = wanted;
    pairs_add(&routines, wanted.operation, fixed, routine);
    return routine;
}

struct node *borrowed_operation(IROp operation, IRExpr *const *operands, unsigned count,
                                IRType result)
{
    struct routine wanted = {.operation = operation};
    struct node *inputs[MAX_OPERANDS];
    for (unsigned index = 0; index < count; index++) {
        inputs[index] = vectors_typed_value(operands[index]);
        if (operands[index]->tag == Iex_Const && operands[index]->Iex.Const.con->tag == Ico_U8)
            wanted.fixed[index] = IS_FIXED | operands[index]->Iex.Const.con->Ico.U8;
    }
    struct node *node = vectors_give_type(node_add(write_borrowed, 8, NULL, NULL), result);
    for (unsigned index = 0; index < count; index++)
        node_set_input(node, INPUT_REST + index, inputs[index]);
    node->subject = routine_like(wanted);
    node->constant = sizeofIRType(result);
    return node;
}
