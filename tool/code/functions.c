#include "tool/code/functions.h"

#include "formatter/profile/write/syntax.h"
#include "formatter/text/names.h"
#include "tool/arch/arch.h"
#include "tool/base/memory.h"
#include "tool/code/symbols.h"
#include "tool/feature.h"
#include "tool/options.h"

/* Stand-ins for an entry address, for code that has none. */
#define NO_ENTRY ((Addr)-1)
#define STUBS_ENTRY ((Addr)-2)

#define RECENT_EXTENTS 256
#define RECENT_GRAIN_BITS 7

struct ownership {
    struct function *function;
    Addr entry; /* in the file */
};

static struct pairs by_entry; /* by object and the entry's file address */
static struct pairs by_name;  /* by object, and by name and the entry's source file */
static struct names texts;
static VECTOR(struct function *) functions;
static struct extent recent[RECENT_EXTENTS];

static struct function *add_function(struct object *object, const char *name)
{
    struct function *function = memory_permanent(sizeof *function);
    VECTOR_PUSH(functions, function);
    function->id = (uint32_t)functions.count;
    function->object = object;
    function->name = names_add(&texts, name)->text;
    return function;
}

struct function *functions_invent(const char *object, const char *name)
{
    return add_function(objects_named(object), name);
}

/* Some viewers know a function by its name alone, so one without a symbol carries its object's. */
static struct function *add_nameless(struct object *object, const char *label)
{
    const char *file = name_of_file(object->name->text);
    bool in_file = VG_(strcmp)(file, SYNTAX_UNKNOWN) != 0;
    char *name = memory_printf("%s in %s", label, in_file ? file : "generated code");
    struct function *function = add_function(object, name);
    VG_(free)(name);
    return function;
}

static struct function *function_without_entry(struct object *object, Addr stand_in)
{
    struct function *function = pairs_find(&by_entry, (uintptr_t)object, stand_in);
    if (function) return function;
    function = add_nameless(object, stand_in == STUBS_ENTRY ? "<plt>" : SYNTAX_UNKNOWN);
    function->is_stub = stand_in == STUBS_ENTRY;
    pairs_add(&by_entry, (uintptr_t)object, stand_in, function);
    return function;
}

static struct function *announce(struct function *function, const struct mapping *mapping,
                                 Addr entry)
{
    function->file_address = entry - mapping->layout.bias;
    function->entry_line = sources_line_at(entry);
    FEATURES_CALL(function_found, function);
    return function;
}

static struct function *function_without_symbol(const struct mapping *mapping, Addr entry)
{
    Addr file_address = entry - mapping->layout.bias;
    struct function *function = pairs_find(&by_entry, (uintptr_t)mapping->object, file_address);
    if (function) return function;
    char number[24];
    VG_(sprintf)(number, "0x%lx", file_address);
    function = add_nameless(mapping->object, number);
    pairs_add(&by_entry, (uintptr_t)mapping->object, file_address, function);
    return announce(function, mapping, entry);
}

/* Symbols that readers cannot tell apart, such as the variants of a destructor, are one function.
 */
static struct function *function_of_symbol(const struct mapping *mapping, struct symbol symbol)
{
    const struct name *file = sources_get(sources_line_at(symbol.span.start).source)->file;
    const char *text;
    if (!VG_(get_fnname)(VG_(current_DiEpoch)(), symbol.span.start, &text)) text = symbol.name;
    const struct name *name = names_add(&texts, text);
    uintptr_t key = (uintptr_t)name->id << 32 | file->id;
    struct function *function = pairs_find(&by_name, (uintptr_t)mapping->object, key);
    if (function) return function;
    function = add_function(mapping->object, name->text);
    function->symbol = VG_(strdup)("beachcache", symbol.name);
    pairs_add(&by_name, (uintptr_t)mapping->object, key, function);
    return announce(function, mapping, symbol.span.start);
}

static void own_by_symbol(const struct mapping *mapping, Int index, struct extent *extent)
{
    /* Remembered, since naming a symbol is slow. */
    static struct pairs by_symbol;
    Addr part = extent->span.start - extent->bias;
    struct ownership *known = pairs_find(&by_symbol, (uintptr_t)mapping->object, part);
    if (!known) {
        struct symbol owner = symbols_owner_of(mapping, index);
        known = memory_permanent(sizeof *known);
        *known =
            (struct ownership){function_of_symbol(mapping, owner), owner.span.start - extent->bias};
        pairs_add(&by_symbol, (uintptr_t)mapping->object, part, known);
    }
    extent->function = known->function;
    extent->entry = known->entry + extent->bias;
}

/* Narrows `span` to the stub section that holds `address`, or else to the gap between them. */
static bool find_stubs(const struct elf_layout *layout, Addr address, struct span *span)
{
    for (unsigned index = 0; index < ELF_MAX_STUB_SECTIONS; index++) {
        struct span stubs = layout->stubs[index];
        if (span_holds(stubs, address)) {
            *span = stubs;
            return true;
        }
        if (stubs.end <= address && stubs.end > span->start) span->start = stubs.end;
        if (stubs.start > address && stubs.start < span->end) span->end = stubs.start;
    }
    return false;
}

/* For --skip-plt=no. What is left of the section, which serves lazy binding, stays a stub. */
static void own_by_stub(const struct mapping *mapping, Addr address, struct extent *extent)
{
    struct plain_stub stub;
    Addr entry = VG_ROUNDDN(address, sizeof(Addr));
    extent->span = (struct span){address, address + 1};
    if (!arch_read_plain_stub(entry, &stub)) return;
    if (address >= entry + stub.lengths[0] + stub.lengths[1]) return;
    extent->entry = entry;
    extent->function = function_without_symbol(mapping, entry);
}

static struct extent find_extent(Addr address)
{
    struct mapping mapping = *objects_mapping_at(address);
    struct extent extent = {.span = mapping.span, .bias = mapping.layout.bias};
    if (find_stubs(&mapping.layout, address, &extent.span)) {
        extent.function = function_without_entry(mapping.object, STUBS_ENTRY);
        if (!options.skip_plt) own_by_stub(&mapping, address, &extent);
        return extent;
    }
    Int symbol = symbols_find(&mapping, address, &extent.span);
    if (symbol >= 0) {
        own_by_symbol(&mapping, symbol, &extent);
        return extent;
    }
    extent.entry = elf_find_function(&mapping.layout, address, &extent.span);
    extent.function = extent.entry ? function_without_symbol(&mapping, extent.entry)
                                   : function_without_entry(mapping.object, NO_ENTRY);
    return extent;
}

struct extent functions_extent_at(Addr address)
{
    static struct extent *latest = recent;
    if (span_holds(latest->span, address)) return *latest;
    struct extent *known = &recent[(address >> RECENT_GRAIN_BITS) % RECENT_EXTENTS];
    if (!span_holds(known->span, address)) *known = find_extent(address);
    latest = known;
    return *known;
}

bool functions_forget(struct span span)
{
    for (size_t index = 0; index < RECENT_EXTENTS; index++) recent[index].span = (struct span){0};
    return objects_forget(span);
}

bool functions_match(const struct function *function, const char *glob)
{
    if (VG_(string_match)(glob, function->name)) return true;
    if (function->symbol && VG_(string_match)(glob, function->symbol)) return true;
    char *with_parameters = memory_printf("%s(*", glob);
    char *in_module = memory_printf("__*_MOD_%s", glob);
    char *external = memory_printf("%s_", glob);
    bool matches = VG_(string_match)(with_parameters, function->name) ||
                   VG_(string_match)(in_module, function->name) ||
                   VG_(string_match)(external, function->name);
    VG_(free)(with_parameters);
    VG_(free)(in_module);
    VG_(free)(external);
    return matches;
}

uint32_t functions_count(void)
{
    return (uint32_t)functions.count;
}

struct function *functions_get(uint32_t id)
{
    return functions.items[id - 1];
}
