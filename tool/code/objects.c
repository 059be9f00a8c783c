#include "tool/code/objects.h"

#include "formatter/profile/write/syntax.h"
#include "tool/base/memory.h"
#include "tool/code/debug_info/own_info.h"

struct names object_names;

static struct pairs objects; /* by name and inode */
static VECTOR(struct mapping) mappings;

static struct object *object_for(const char *path, uintptr_t inode)
{
    const struct name *name = names_add(&object_names, path);
    struct object *object = pairs_find(&objects, name->id, inode);
    if (object) return object;
    object = memory_permanent(sizeof *object);
    object->name = name;
    pairs_add(&objects, name->id, inode, object);
    return object;
}

struct object *objects_named(const char *name)
{
    return object_for(name, 0);
}

static const DebugInfo *debug_info_for(const char *path, Addr bias)
{
    const DebugInfo *info = NULL;
    while ((info = VG_(next_DebugInfo)(info)) != NULL)
        if (VG_(DebugInfo_get_text_size)(info) > 0 &&
            (Addr)VG_(DebugInfo_get_text_bias)(info) == bias &&
            VG_(strcmp)(VG_(DebugInfo_get_filename)(info), path) == 0)
            break;
    return info;
}

static const struct mapping *add_mapping(const NSegment *segment, const char *path, Addr address)
{
    struct mapping mapping = {
        .span = {segment->start, segment->end + 1},
        .object = object_for(path, segment->ino),
        .layout = elf_read_layout(segment),
    };
    own_info_prepare(segment);
    /* Newer versions of Valgrind put off reading an object's symbols until one is asked for. */
    const char *unused;
    VG_(get_fnname)(VG_(current_DiEpoch)(), address, &unused);
    mapping.debug_info = debug_info_for(path, mapping.layout.bias);
    VECTOR_PUSH(mappings, mapping);
    return &mappings.items[mappings.count - 1];
}

const struct mapping *objects_mapping_at(Addr address)
{
    static size_t latest;
    static struct mapping anonymous;
    if (latest < mappings.count && span_holds(mappings.items[latest].span, address))
        return &mappings.items[latest];
    for (latest = 0; latest < mappings.count; latest++)
        if (span_holds(mappings.items[latest].span, address)) return &mappings.items[latest];

    const NSegment *segment = VG_(am_find_nsegment)(address);
    const char *path = segment ? VG_(am_get_filename)(segment) : NULL;
    if (path) return add_mapping(segment, path, address);
    anonymous.span = segment ? (struct span){segment->start, segment->end + 1}
                             : (struct span){address, address + 1};
    if (!anonymous.object) anonymous.object = objects_named(SYNTAX_UNKNOWN);
    return &anonymous;
}

bool objects_forget(struct span span)
{
    size_t count = mappings.count;
    for (size_t index = count; index-- > 0;) {
        struct span mapped = mappings.items[index].span;
        if (mapped.start < span.end && span.start < mapped.end)
            mappings.items[index] = mappings.items[--mappings.count];
    }
    return mappings.count != count;
}
