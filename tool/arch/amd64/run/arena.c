#include "tool/arch/amd64/run/arena.h"

#include "tool/base/memory.h"

#define MEGABYTE ((size_t)1 << 20)
#define USUAL_BYTES (128 * MEGABYTE)
#define RARE_BYTES (192 * MEGABYTE)
#define ROUTINE_BYTES (4 * MEGABYTE)
#define LARGEST_BLOCK_BYTES (2 * MEGABYTE)
#define ALL_ACCESS (VKI_PROT_READ | VKI_PROT_WRITE | VKI_PROT_EXEC)

static uint8_t memory[USUAL_BYTES + RARE_BYTES + ROUTINE_BYTES] __attribute__((aligned(4096)));
static uint8_t *const starts[PART_COUNT + 1] = {
    memory, memory + USUAL_BYTES, memory + USUAL_BYTES + RARE_BYTES, memory + sizeof memory};
static uint8_t *nexts[PART_COUNT];
static enum part current;

void arena_start(void)
{
    SysRes result = memory_protect(memory, sizeof memory, ALL_ACCESS);
    if (sr_isError(result)) {
        VG_(fmsg)
        ("beachcache: cannot make memory executable: %s. Try --inline-code=no\n",
         VG_(strerror)(sr_Err(result)));
        VG_(exit)(1);
    }
    nexts[PART_ROUTINES] = starts[PART_ROUTINES];
    arena_empty();
}

enum part arena_enter(enum part part)
{
    enum part previous = current;
    nexts[previous] = asm_next;
    asm_next = nexts[part];
    current = part;
    return previous;
}

uint8_t *arena_next(enum part part)
{
    return part == current ? asm_next : nexts[part];
}

uint8_t *arena_align(void)
{
    return asm_next = (uint8_t *)VG_ROUNDUP(asm_next, HOST_LINE_BYTES);
}

void arena_branch_off(enum condition condition)
{
    asm_jump(condition, nexts[PART_RARE]);
    arena_enter(PART_RARE);
}

void arena_rejoin(void)
{
    asm_jump(ALWAYS, nexts[PART_USUAL]);
    arena_enter(PART_USUAL);
}

bool arena_holds(enum part part, Addr address)
{
    return address >= (Addr)starts[part] && address < (Addr)starts[part + 1];
}

bool arena_is_full(void)
{
    return arena_next(PART_USUAL) > starts[PART_RARE] - LARGEST_BLOCK_BYTES ||
           arena_next(PART_RARE) > starts[PART_ROUTINES] - LARGEST_BLOCK_BYTES;
}

void arena_empty(void)
{
    asm_next = starts[PART_USUAL];
    nexts[PART_RARE] = starts[PART_RARE];
}
