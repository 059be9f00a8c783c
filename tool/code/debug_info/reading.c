/* Chooses how much of an object's debug information the core reads when the object is loaded.
 *
 * That of the C library comes with Valgrind, and reading it whole would take most of a short run's
 * time. It keeps its symbols, and its lines are read on demand. Its inline chains are left out:
 * they name functions that nobody using the library can change. */
#include "tool/code/debug_info/lazy_lines.h"
#include "tool/code/debug_info/lazy_unwinding.h"
#include "tool/mending/clang_dwarf.h"

static bool is_c_library(const DebugInfo *info)
{
    static const char *const parts[] = {"*/libc.so.6", "*/libm.so.6", "*/ld-linux*"};
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        if (VG_(string_match)(parts[index], VG_(DebugInfo_get_filename)(info))) return true;
    return false;
}

static void start_object(const DebugInfo *info)
{
    lazy_lines_forget_unloaded(info);
    lazy_unwinding_forget(info);
}

static Bool read_object(Bool (*read)(DebugInfo *), DebugInfo *info)
{
    Bool wanted = VG_(clo_read_inline_info);
    if (is_c_library(info)) VG_(clo_read_inline_info) = False;
    Bool done = read(info);
    VG_(clo_read_inline_info) = wanted;
    return done;
}

#if VALGRIND_AT_LEAST(3, 22)
/* These versions read the symbols and unwind tables at once, and the rest when it is asked for. */
WRAPPER(Bool, vgModuleLocal_read_elf_object, DebugInfo *info)
{
    start_object(info);
    return ORIGINAL(vgModuleLocal_read_elf_object)(info);
}

WRAPPER(Bool, vgModuleLocal_read_elf_debug, DebugInfo *info)
{
    return read_object(ORIGINAL(vgModuleLocal_read_elf_debug), info);
}
#else
WRAPPER(Bool, vgModuleLocal_read_elf_debug_info, DebugInfo *info)
{
    start_object(info);
    return read_object(ORIGINAL(vgModuleLocal_read_elf_debug_info), info);
}
#endif

WRAPPER(void, vgModuleLocal_read_debuginfo_dwarf3, DebugInfo *info, struct sections sections)
{
    if (is_c_library(info) && lazy_lines_adopt(info, &sections)) return;
    clang_dwarf_read_lines(ORIGINAL(vgModuleLocal_read_debuginfo_dwarf3), info, &sections);
}
