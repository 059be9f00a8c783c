/* Valgrind's own stack for each of the program's threads. It would fill each with a pattern, only
 * to tell later how much is unused, and so spend a megabyte and two milliseconds on every thread.
 */
#include "tool/base/memory.h"

#define GUARD_BYTES (2 * VKI_PAGE_SIZE)
#define TOP_MARGIN_BYTES 32 /* it also keeps the alignment that Valgrind gives */

extern Word VG_(clo_valgrind_stacksize);

WRAPPER(void *, vgPlain_am_alloc_VgStack, Addr *stack_pointer)
{
    size_t bytes = GUARD_BYTES + (size_t)VG_(clo_valgrind_stacksize);
    SysRes mapped = VG_(am_mmap_anon_float_valgrind)(bytes);
    if (sr_isError(mapped)) return NULL;
    void *stack = (void *)sr_Res(mapped);
    if (sr_isError(memory_protect(stack, GUARD_BYTES, VKI_PROT_NONE))) return NULL;
    *stack_pointer = (Addr)stack + bytes - TOP_MARGIN_BYTES;
    return stack;
}

/* What is unused is still zero. */
WRAPPER(SizeT, vgPlain_am_get_VgStack_unused_szB, const uint8_t *stack, SizeT most)
{
    SizeT unused = 0;
    while (unused < most && unused < (SizeT)VG_(clo_valgrind_stacksize) &&
           !stack[GUARD_BYTES + unused])
        unused++;
    return unused;
}
