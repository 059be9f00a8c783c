#include "tool/base/memory.h"
#include "tool/machine/model.h"

#define POOL_BYTES ((size_t)32 << 20)
#define HUGE_PAGE_BYTES ((size_t)2 << 20)
#define ADVISE_HUGE_PAGES 14

SysRes VG_(do_syscall)(UWord number, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord, RegWord,
                       RegWord);

/* The models' tables are read at random, so huge pages spare the host many TLB misses. */
static char *huge_pages(size_t bytes)
{
    char *pages = memory_pages(bytes + HUGE_PAGE_BYTES);
    pages += -(uintptr_t)pages % HUGE_PAGE_BYTES;
    VG_(do_syscall)(__NR_madvise, (UWord)pages, bytes, ADVISE_HUGE_PAGES, 0, 0, 0, 0, 0);
    return pages;
}

/* Not memory_permanent, whose low addresses are too few for this and better spent on code. What is
 * too large for the pool is mostly sparse, and gets ordinary pages. */
void *model_memory(size_t bytes)
{
    static char *next, *end;
    bytes = VG_ROUNDUP(bytes, 16);
    if (bytes > POOL_BYTES / 8) return memory_pages(bytes);
    if (bytes >= HOST_LINE_BYTES * 16) next += -(uintptr_t)next % HOST_LINE_BYTES;
    if (bytes > (size_t)(end - next)) {
        next = huge_pages(POOL_BYTES);
        end = next + POOL_BYTES;
    }
    next += bytes;
    return next - bytes;
}
