#include "tool/code/debug_info/lazy_unwinding.h"

#include "tool/base/guest_memory.h"
#include "tool/base/memory.h"
#include "tool/code/debug_info/image.h"

void vgModuleLocal_canonicaliseCFI(DebugInfo *info);

/* An object's .eh_frame. */
struct table {
    DebugInfo *info; /* freed if the object has been unloaded */
    Addr text, address;
    size_t bytes;
    bool is_late; /* the core has already sorted what it knows of the object */
};

static VECTOR(struct table) unread;
static bool has_unwound;

static void read_from_memory(struct table table);

static struct table *find_unread(const DebugInfo *info)
{
    for (size_t index = 0; index < unread.count; index++)
        if (unread.items[index].info == info) return &unread.items[index];
    return NULL;
}

void lazy_unwinding_forget(const DebugInfo *info)
{
    struct table *table = find_unread(info);
    if (table) *table = unread.items[--unread.count];
}

WRAPPER(void, vgModuleLocal_read_callframe_info_dwarf3, DebugInfo *info, struct slice section,
        Addr address, Bool is_eh_frame)
{
    struct table *first = find_unread(info);
    if (first) {
        /* The core cannot add to what it has sorted, so an object's tables are read together. */
        first->is_late = false; /* it will sort them after this one */
        read_from_memory(*first);
        lazy_unwinding_forget(info);
    } else if (!has_unwound && is_eh_frame && VG_(DebugInfo_get_text_size)(info) > 0 &&
               guest_bytes(address, section.bytes)) {
        VECTOR_PUSH(unread, (struct table){info, VG_(DebugInfo_get_text_avma)(info), address,
                                           section.bytes, false});
        return;
    }
    ORIGINAL(vgModuleLocal_read_callframe_info_dwarf3)(info, section, address, is_eh_frame);
}

WRAPPER(void, vgModuleLocal_finish_CFSI_arrays, DebugInfo *info)
{
    struct table *table = find_unread(info);
    if (table) table->is_late = true;
    ORIGINAL(vgModuleLocal_finish_CFSI_arrays)(info);
}

static void read_from_memory(struct table table)
{
    const void *bytes = guest_bytes(table.address, table.bytes);
    void *image = bytes ? image_of(bytes, table.bytes) : NULL;
    if (!image) return;
    struct slice copy = {image, 0, table.bytes};
    ORIGINAL(vgModuleLocal_read_callframe_info_dwarf3)(table.info, copy, table.address, True);
    image_close(image);
    if (!table.is_late) return;
    vgModuleLocal_canonicaliseCFI(table.info);
    ORIGINAL(vgModuleLocal_finish_CFSI_arrays)(table.info);
}

WRAPPER(Bool, vgPlain_use_CF_info, void *registers, Addr stack_low, Addr stack_high)
{
    has_unwound = true;
    while (unread.count > 0) {
        struct table table = unread.items[--unread.count];
        if (VG_(find_DebugInfo)(VG_(current_DiEpoch)(), table.text) == table.info)
            read_from_memory(table);
    }
    return ORIGINAL(vgPlain_use_CF_info)(registers, stack_low, stack_high);
}
