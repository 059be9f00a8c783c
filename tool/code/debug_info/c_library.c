/* Reads inline chains for every object but the C library. Its debug information comes with
 * Valgrind, and those chains would take a quarter of a short run's time, to name functions that
 * nobody using the library can change. It keeps its symbols and lines. */
#include "tool/base/sdk.h"

static Bool read_object(Bool (*read)(DebugInfo *), DebugInfo *info)
{
    static const char *const parts[] = {"*/libc.so.6", "*/libm.so.6", "*/ld-linux*"};
    Bool wanted = VG_(clo_read_inline_info);
    for (size_t index = 0; index < COUNT_OF(parts); index++)
        if (VG_(string_match)(parts[index], VG_(DebugInfo_get_filename)(info)))
            VG_(clo_read_inline_info) = False;
    Bool done = read(info);
    VG_(clo_read_inline_info) = wanted;
    return done;
}

#if VALGRIND_AT_LEAST(3, 22)
WRAPPER(Bool, vgModuleLocal_read_elf_debug, DebugInfo *info)
{
    return read_object(ORIGINAL(vgModuleLocal_read_elf_debug), info);
}
#else
WRAPPER(Bool, vgModuleLocal_read_elf_debug_info, DebugInfo *info)
{
    return read_object(ORIGINAL(vgModuleLocal_read_elf_debug_info), info);
}
#endif
