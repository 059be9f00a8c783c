#include "tool/code/debug_info/own_info.h"

#define NO_FILE (-1)

/* The core reads an object once it has heard of both its code and its data. This is the data. */
static NSegment withheld;

WRAPPER(ULong, vgPlain_di_notify_mmap, Addr address, Bool may_be_own, Int file)
{
    const NSegment *segment = VG_(am_find_nsegment)(address);
    if (!may_be_own || segment->kind != SkFileV || !segment->hasW)
        return ORIGINAL(vgPlain_di_notify_mmap)(address, may_be_own, file);
    if (!withheld.start) withheld = *segment;
    return 0;
}

void own_info_prepare(const NSegment *segment)
{
    Addr data = withheld.start;
    if (!data || segment->dev != withheld.dev || segment->ino != withheld.ino) return;
    withheld.start = 0;
    ORIGINAL(vgPlain_di_notify_mmap)(data, True, NO_FILE);
}

/* The core comes this way only to unwind its own stack. */
WRAPPER(UInt, vgPlain_get_StackTrace_wrk, ThreadId thread, Addr *addresses, UInt limit,
        Addr *stack_pointers, Addr *frame_pointers, const void *registers, Addr stack_top)
{
    own_info_prepare(&withheld);
    return ORIGINAL(vgPlain_get_StackTrace_wrk)(thread, addresses, limit, stack_pointers,
                                                frame_pointers, registers, stack_top);
}
