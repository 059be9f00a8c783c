#include "tool/code/debug_info/own_info.h"

#include "tool/code/elf.h"

#define NO_FILE (-1)

static struct span unread; /* the tool's segments, which the core announces in rising order */

WRAPPER(ULong, vgPlain_di_notify_mmap, Addr address, Bool may_be_own, Int file)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    if (VALGRIND_AT_LEAST(3, 22) || !may_be_own || segment->kind != SkFileV)
        return ORIGINAL(vgPlain_di_notify_mmap)(address, may_be_own, file);
    if (!unread.start) unread.start = segment->start;
    unread.end = segment->end + 1;
    return 0;
}

void own_info_prepare(Addr address)
{
    if (!span_holds(unread, address)) return;
    struct span span = unread;
    unread = (struct span){0};
    for (Addr start = span.start, next; start < span.end; start = next) {
        const NSegment *segment = VG_(am_find_nsegment)(start);
        next = segment ? segment->end + 1 : start + VKI_PAGE_SIZE;
        if (segment) ORIGINAL(vgPlain_di_notify_mmap)(start, True, NO_FILE);
    }
}

/* The core comes this way only to unwind its own stack. */
WRAPPER(UInt, vgPlain_get_StackTrace_wrk, ThreadId thread, Addr *addresses, UInt limit,
        Addr *stack_pointers, Addr *frame_pointers, const void *registers, Addr stack_top)
{
    own_info_prepare(unread.start);
    return ORIGINAL(vgPlain_get_StackTrace_wrk)(thread, addresses, limit, stack_pointers,
                                                frame_pointers, registers, stack_top);
}
