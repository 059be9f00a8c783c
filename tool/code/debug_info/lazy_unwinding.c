#include "tool/code/debug_info/lazy_unwinding.h"

#include "tool/base/guest_memory.h"
#include "tool/base/memory.h"
#include "tool/code/debug_info/image.h"

void vgModuleLocal_canonicaliseCFI(DebugInfo *info);
void vgModuleLocal_finish_CFSI_arrays(DebugInfo *info);

/* An object's .eh_frame. */
struct table {
    DebugInfo *info; /* freed if the object has been unloaded */
    Addr text, address;
    struct slice section; /* its image is closed once the object has been read */
};

static VECTOR(struct table) unread;
static bool has_unwound;

static bool take_unread(const DebugInfo *info, struct table *table)
{
    for (size_t index = 0; index < unread.count; index++) {
        if (unread.items[index].info != info) continue;
        *table = unread.items[index];
        unread.items[index] = unread.items[--unread.count];
        return true;
    }
    return false;
}

void lazy_unwinding_forget(const DebugInfo *fresh)
{
    take_unread(fresh, &(struct table){0});
}

WRAPPER(void, vgModuleLocal_read_callframe_info_dwarf3, DebugInfo *info, struct slice section,
        Addr address, Bool is_eh_frame)
{
    struct table first;
    if (take_unread(info, &first)) {
        /* The core cannot add to what it has sorted, so an object's tables are read together. */
        ORIGINAL(vgModuleLocal_read_callframe_info_dwarf3)
        (info, first.section, first.address, True);
    } else if (!has_unwound && is_eh_frame && VG_(DebugInfo_get_text_size)(info) > 0 &&
               guest_bytes(address, section.bytes)) {
        VECTOR_PUSH(unread,
                    (struct table){info, VG_(DebugInfo_get_text_avma)(info), address, section});
        return;
    }
    ORIGINAL(vgModuleLocal_read_callframe_info_dwarf3)(info, section, address, is_eh_frame);
}

static void read_from_memory(struct table table)
{
    if (VG_(find_DebugInfo)(VG_(current_DiEpoch)(), table.text) != table.info) return;
    const void *bytes = guest_bytes(table.address, table.section.bytes);
    void *image = bytes ? image_of(bytes, table.section.bytes) : NULL;
    if (!image) return;
    struct slice copy = {image, 0, table.section.bytes};
    ORIGINAL(vgModuleLocal_read_callframe_info_dwarf3)(table.info, copy, table.address, True);
    image_close(image);
    vgModuleLocal_canonicaliseCFI(table.info);
    vgModuleLocal_finish_CFSI_arrays(table.info);
}

WRAPPER(Bool, vgPlain_use_CF_info, void *registers, Addr stack_low, Addr stack_high)
{
    has_unwound = true;
    while (unread.count > 0) read_from_memory(unread.items[--unread.count]);
    return ORIGINAL(vgPlain_use_CF_info)(registers, stack_low, stack_high);
}
