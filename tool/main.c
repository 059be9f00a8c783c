/* Registers the tool with Valgrind, and starts its parts in order. */
#include "tool/arch/inline_code.h"
#include "tool/calls/contexts.h"
#include "tool/feature.h"
#include "tool/lifecycle/lifecycle.h"
#include "tool/options.h"
#include "tool/process/rank.h"
#include "tool/process/threads.h"
#include "tool/regions/regions.h"
#include "tool/simulate/shapes.h"
#include "tool/simulate/simulate.h"
#include "tool/translate/instrument.h"
#include "tool/translate/precision.h"
#include "tool/translate/translated.h"

#define AVERAGE_TRANSLATION_BYTES 50

static void forget_code(Addr start, size_t bytes, bool for_new_code)
{
    struct span span = {start, start + bytes};
    if (functions_forget(span) || for_new_code) contexts_forget_targets(span);
}

static void memory_mapped(Addr start, SizeT bytes, Bool readable, Bool writable, Bool executable,
                          ULong debug_info)
{
    (void)readable, (void)writable, (void)debug_info;
    /* All code outside files is one function, so only a file can change what an address means. */
    const NSegment *segment = executable ? VG_(am_find_nsegment)(start) : NULL;
    forget_code(start, bytes, segment && segment->kind == SkFileC);
    FEATURES_CALL(memory_mapped, start, bytes);
}

static void memory_unmapped(Addr start, SizeT bytes)
{
    forget_code(start, bytes, false);
    FEATURES_CALL(memory_unmapped, start, bytes);
}

/* A thread's first block is translated before Valgrind says that the thread runs. */
static IRSB *instrument(VgCallbackClosure *closure, IRSB *block, const VexGuestLayout *layout,
                        const VexGuestExtents *extents, const VexArchInfo *host, IRType guest_word,
                        IRType host_word)
{
    (void)extents, (void)host, (void)guest_word, (void)host_word;
    threads_switch_to(closure->tid);
    translated_note(closure->nraddr);
    return instrument_block(closure, block, layout);
}

static void translation_discarded(Addr address, VexGuestExtents extents)
{
    (void)extents;
    inline_code_discard(address);
    stretches_note_discard();
}

static void before_syscall(ThreadId thread, UInt number, UWord *arguments, UInt count)
{
    (void)count;
    threads_switch_to(thread);
    FEATURES_CALL(before_syscall, number, arguments);
}

static void after_syscall(ThreadId thread, UInt number, UWord *arguments, UInt count, SysRes result)
{
    (void)count;
    threads_switch_to(thread);
    FEATURES_CALL(after_syscall, number, arguments, result);
}

static Bool serve_request(ThreadId thread, UWord *arguments, UWord *result)
{
    bool handled = false;
    threads_switch_to(thread);
    FEATURES_CALL(request, arguments, result, &handled);
    instrument_after_request();
    return handled;
}

static void start(void)
{
    /* Every call and return must end a block. Chasing also counts instructions that do not run. */
    VG_(clo_vex_control).guest_chase = False;
    VG_(clo_vex_control).iropt_unroll_thresh = 0;

    columns_start();
    shapes_start();
    FEATURES_CALL(configure);
    shapes_complete();
    simulate_start();
    sources_start();
    contexts_start();
    regions_start();
    threads_start();
    lifecycle_start();
    FEATURES_CALL(start);
}

static void register_tool(void)
{
    VG_(details_name)("beachcache");
    VG_(details_version)(BEACHCACHE_VERSION);
    VG_(details_description)("a cache simulator and analyzer");
    VG_(details_copyright_author)("Copyright (C) the beachcache authors, under the GNU GPL.");
    VG_(details_bug_reports_to)("the maintainers of beachcache");
    VG_(details_avg_translation_sizeB)(AVERAGE_TRANSLATION_BYTES);

    precision_register();
    VG_(clo_read_inline_info) = True;

    /* One banner is enough for an MPI job. */
    if (rank_info()->rank > 0) VG_(clo_verbosity) = 0;

    VG_(basic_tool_funcs)(start, instrument, lifecycle_finish);
    VG_(needs_superblock_discards)(translation_discarded);
    VG_(needs_client_requests)(serve_request);
    VG_(needs_syscall_wrapper)(before_syscall, after_syscall);
    VG_(track_new_mem_mmap)(memory_mapped);
    VG_(track_die_mem_munmap)(memory_unmapped);
    options_register();
    threads_register();
}

VG_DETERMINE_INTERFACE_VERSION(register_tool)
