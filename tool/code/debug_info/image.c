#include "tool/code/debug_info/image.h"

#include "tool/base/memory.h"

void *vgModuleLocal_img_from_local_file(const HChar *path);
SizeT vgModuleLocal_img_get_some(void *into, void *image, uint64_t offset, SizeT bytes);
void vgModuleLocal_img_done(void *image);
SizeT VG_(mkstemp_fullname_bufsz)(SizeT name_length);
Int VG_(mkstemp)(const HChar *name, HChar *path);

void image_read(struct slice slice, uint64_t offset, void *into, size_t bytes)
{
    size_t present = offset < slice.bytes ? VG_MIN(bytes, slice.bytes - offset) : 0;
    for (size_t done = 0; done < present;)
        done += vgModuleLocal_img_get_some((char *)into + done, slice.image,
                                           slice.offset + offset + done, present - done);
    VG_(memset)((char *)into + present, 0, bytes - present);
}

/* The core makes images only of files. */
void *image_of(const void *bytes, size_t count)
{
    char *path = memory_allocate(VG_(mkstemp_fullname_bufsz)(sizeof "image"));
    Int file = VG_(mkstemp)("image", path);
    void *image = NULL;
    if (file >= 0) {
        if (count <= INT32_MAX && VG_(write)(file, bytes, (Int)count) == (Int)count)
            image = vgModuleLocal_img_from_local_file(path);
        VG_(close)(file);
        VG_(unlink)(path);
    }
    VG_(free)(path);
    return image;
}

void image_close(void *image)
{
    vgModuleLocal_img_done(image);
}
