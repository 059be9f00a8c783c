/* Valgrind's tool interface, and the few things of its core that no installed header declares. */
#ifndef TOOL_BASE_SDK_H
#define TOOL_BASE_SDK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <pub_tool_basics.h>
#include <pub_tool_vki.h>

#include <pub_tool_aspacemgr.h>
#include <pub_tool_clientstate.h>
#include <pub_tool_clreq.h>
#include <pub_tool_debuginfo.h>
#include <pub_tool_hashtable.h>
#include <pub_tool_libcassert.h>
#include <pub_tool_libcbase.h>
#include <pub_tool_libcfile.h>
#include <pub_tool_libcprint.h>
#include <pub_tool_libcproc.h>
#include <pub_tool_machine.h>
#include <pub_tool_mallocfree.h>
#include <pub_tool_options.h>
#include <pub_tool_seqmatch.h>
#include <pub_tool_threadstate.h>
#include <pub_tool_tooliface.h>
#include <pub_tool_vkiscnums.h>
#include <pub_tool_wordfm.h>
#include <pub_tool_xarray.h>

#define VALGRIND_AT_LEAST(major, minor)                                                            \
    (__VALGRIND_MAJOR__ * 100 + __VALGRIND_MINOR__ >= (major)*100 + (minor))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Starts the definition of a function that the linker puts in front of one of the core's, which
 * stays reachable as ORIGINAL(name). The build looks for this macro at the start of a line. */
#define WRAPPER(type, name, ...)                                                                   \
    type ORIGINAL(name)(__VA_ARGS__) __asm__("__real_" #name);                                     \
    type wrapper_##name(__VA_ARGS__) __asm__("__wrap_" #name);                                     \
    type wrapper_##name(__VA_ARGS__)
#define ORIGINAL(name) original_##name

extern Bool VG_(clo_read_inline_info);
extern Bool VG_(clo_trace_children);
extern Int VG_(clo_sanity_level);
extern VexControl vex_control; /* the translator's own copy of its settings */
void VG_(discard_translations)(Addr start, ULong bytes, const HChar *who);
extern XArray *VG_(clo_fullpath_after);
SysRes VG_(am_mmap_anon_float_valgrind)(SizeT bytes);
Bool VG_(am_notify_mprotect)(Addr start, SizeT bytes, UInt protection);
SizeT VG_(arena_malloc_usable_size)(Int arena, void *block);
SysRes VG_(do_syscall)(UWord number, UWord, UWord, UWord, UWord, UWord, UWord, UWord, UWord);
const HChar *VG_(strerror)(UWord error);

/* An object's symbols, sorted by address. Unwanted outputs may be NULL. */
Int VG_(DebugInfo_syms_howmany)(const DebugInfo *info);
void VG_(DebugInfo_syms_getidx)(const DebugInfo *info, Int index, Addr *address, UInt *size,
                                const HChar **name, const HChar ***aliases, Bool *is_text,
                                Bool *is_ifunc, Bool *is_global);

/* Not from generated code. */
static inline void discard_all_translations(void)
{
    VG_(discard_translations)(VKI_PAGE_SIZE, (ULong)0 - VKI_PAGE_SIZE, "beachcache");
}

#endif
