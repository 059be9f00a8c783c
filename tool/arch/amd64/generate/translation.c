/* Stands in for the second half of Valgrind's translator, from the instrumented IR to host code. */
#include "tool/arch/amd64/generate/borrowed.h"
#include "tool/arch/amd64/generate/exits.h"
#include "tool/arch/amd64/generate/registers.h"
#include "tool/arch/amd64/generate/state.h"
#include "tool/arch/amd64/generate/statements.h"
#include "tool/arch/amd64/model/requests.h"
#include "tool/arch/amd64/run/arena.h"
#include "tool/arch/amd64/run/returns.h"
#include "tool/arch/amd64/run/slices.h"
#include "tool/arch/inline_code.h"
#include "tool/options.h"

static enum { UNDECIDED, OURS, VALGRINDS } generator;

bool inline_code_available(void)
{
    return generator == OURS;
}

static bool examine_host(void)
{
    __builtin_cpu_init();
    if (options.host_extensions && __builtin_cpu_supports("avx"))
        host_has = (struct host_extensions){
            .avx = true,
            .avx2 = __builtin_cpu_supports("avx2"),
            .bmi2 = __builtin_cpu_supports("bmi2"),
            .fma = __builtin_cpu_supports("fma"),
            .aes = __builtin_cpu_supports("aes"),
            .pclmul = __builtin_cpu_supports("pclmul"),
        };
    return __builtin_cpu_supports("sse4.2");
}

/* The twin that runs while code is skipped starts at a statement, and only repeats the computations
 * before it. Returns where that is, or 0. */
static Int write_body(const IRSB *in, Int twin_start, struct exit_rules rules)
{
    Int bypass = 0;
    exit_rules = rules;
    nodes_start(in->tyenv, rules.may_drop_flags ? SLOTS(RAX, R15) : ALL_SLOTS);
    state_forget();
    state_start_instruction(rules.start, 0);
    for (Int index = 0; index < in->stmts_used; index++) {
        const IRStmt *statement = in->stmts[index];
        if (requests_holds(statement)) {
            if (!twin_start && requests_add(statement)) bypass = index + 1;
        } else if (index >= twin_start || statement->tag == Ist_WrTmp) {
            statements_add(statement);
        }
    }
    exits_add(NULL, in->next, in->jumpkind);
    nodes_find_uses();
    registers_write_nodes();
    return bypass;
}

static void write_block(struct block_code *block, const IRSB *in, struct exit_rules rules)
{
    block->entry = asm_next;
    if (rules.linked) slices_write_check(block, requests_may_leave_clock());
    block->warm_entry = asm_next;
    requests_start_block(block);
    Int twin_start = write_body(in, 0, rules);
    if (!twin_start) return;
    requests_start_twin();
    write_body(in, twin_start, rules);
}

static VexTranslateResult translate(VexTranslateArgs *translation)
{
    const VgCallbackClosure *closure = translation->callback_opaque;
    struct block_code *block = blocks_new(closure->nraddr);
    VexTranslateResult result = {.status = VexTransOK, .offs_profInc = -1};
    VexRegisterUpdates updates;
    requests_clear();
    const IRSB *in = LibVEX_FrontEnd(translation, &result, &updates);
    if (!in) return (VexTranslateResult){.status = VexTransAccessFail};
    struct exit_rules rules = {.start = closure->nraddr,
                               .linked = translation->disp_cp_xindir != NULL,
                               .may_drop_flags = updates <= VexRegUpdUnwindregsAtMemAccess};
    write_block(block, in, rules);
    blocks_write_stub(block, rules.linked, translation);
    result.status = VexTransOK;
    return result;
}

static void start(VexTranslateResult (*original)(VexTranslateArgs *), const VexTranslateArgs *first)
{
    generator = options.inline_code && examine_host() && !first->addProfInc ? OURS : VALGRINDS;
    if (generator != OURS) return;
    arena_start();
    gates_start();
    blocks_start(first);
    returns_start();
    borrowed_start(original, first);
}

/* A block of masked vector moves can outgrow what Valgrind's own generator has room for. It is then
 * made of fewer instructions. */
WRAPPER(VexTranslateResult, LibVEX_Translate, VexTranslateArgs *translation)
{
    if (generator == UNDECIDED) start(ORIGINAL(LibVEX_Translate), translation);
    if (generator == OURS) return translate(translation);
    Int usual_length = vex_control.guest_max_insns;
    VexTranslateResult result;
    do {
        result = ORIGINAL(LibVEX_Translate)(translation);
        vex_control.guest_max_insns /= 2;
    } while (result.status == VexTransOutputFull && vex_control.guest_max_insns > 0);
    vex_control.guest_max_insns = usual_length;
    return result;
}
