#include "tool/code/debug_info/lazy_lines.h"

#include "tool/base/memory.h"
#include "tool/base/names.h"
#include "tool/code/debug_info/line_table.h"
#include "tool/code/elf.h"

/* The limits of an entry in the core's table. */
#define MAX_ENTRY_BYTES 4095
#define MAX_LINE 0xfffff

/* The core numbers its files from 0, and ours lie above them. */
#define FIRST_FILE 0x80000000U
#define NO_ENTRY (-1)

void vgModuleLocal_addLineInfo(DebugInfo *info, UInt file, Addr start, Addr end, Int line, Int);

/* Places and runs start with their addresses in the file, by which they are sorted and found. */
struct place {
    struct span span;
    uint32_t table, file, line;
    Int entry; /* in the core's table, once it has been asked for */
};

/* Sequences that follow each other both in the section and in the code. */
struct run {
    struct span span;
    struct line_position first;
    VECTOR(struct place) places; /* empty until it is asked for */
};

struct lines {
    DebugInfo *info;
    struct line_section tables;
    char *strings;
    size_t string_bytes;
    VECTOR(struct run) runs;
    Int entry_count;
};

struct file {
    const char *directory, *name;
};

static VECTOR(struct lines) adopted;
static VECTOR(struct file) files;
static struct names texts;

static Int compare_starts(const void *left, const void *right)
{
    Addr first = ((const struct span *)left)->start;
    Addr second = ((const struct span *)right)->start;
    return (first > second) - (first < second);
}

static void *find_span(void *items, size_t count, size_t item_bytes, Addr address)
{
    for (size_t low = 0, high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        struct span *span = (struct span *)((char *)items + middle * item_bytes);
        if (span_holds(*span, address)) return span;
        if (address < span->start)
            high = middle;
        else
            low = middle + 1;
    }
    return NULL;
}

#define FIND_SPAN(vector, address)                                                                 \
    find_span((vector).items, (vector).count, sizeof *(vector).items, address)
#define LAST_OF(vector) (&(vector).items[(vector).count - 1])

static bool list_runs(struct lines *lines)
{
    for (struct line_position next = {0}; next.table < lines->tables.size;) {
        struct line_position first = next;
        struct line_range whole;
        if (!line_table_step(lines->tables, &next, &whole, NULL, NULL)) return false;
        /* The linker leaves the code that it discards at address 0. */
        if (whole.start == 0 || whole.start == whole.end) continue;
        if (lines->runs.count > 0 && LAST_OF(lines->runs)->span.end == whole.start)
            LAST_OF(lines->runs)->span.end = whole.end;
        else
            VECTOR_PUSH(lines->runs,
                        (struct run){.span = {whole.start, whole.end}, .first = first});
    }
    return true;
}

static bool sort_runs(struct lines *lines)
{
    struct run *runs = lines->runs.items;
    VG_(ssort)(runs, lines->runs.count, sizeof *runs, compare_starts);
    for (size_t index = 1; index < lines->runs.count; index++)
        if (runs[index].span.start < runs[index - 1].span.end) return false;
    return true;
}

static void release(struct lines *lines)
{
    for (size_t index = 0; index < lines->runs.count; index++)
        VG_(free)(lines->runs.items[index].places.items);
    VG_(free)(lines->runs.items);
    VG_(free)(lines->tables.bytes);
    VG_(free)(lines->strings);
}

/* With a zero after it, which ends any string. */
static void *copy_of(struct slice section)
{
    void *copy = VG_(malloc)("beachcache", section.bytes + 1);
    image_read(section, 0, copy, section.bytes + 1);
    return copy;
}

bool lazy_lines_adopt(DebugInfo *info, const struct sections *sections)
{
    if (!sections->line_strings.image || sections->lines.bytes > UINT32_MAX) return false;
    struct lines lines = {
        .info = info,
        .tables = {copy_of(sections->lines), (uint32_t)sections->lines.bytes},
        .strings = copy_of(sections->line_strings),
        .string_bytes = sections->line_strings.bytes,
    };
    bool usable = list_runs(&lines) && sort_runs(&lines);
    if (usable)
        VECTOR_PUSH(adopted, lines);
    else
        release(&lines);
    return usable;
}

void lazy_lines_forget_unloaded(const DebugInfo *fresh)
{
    for (size_t index = adopted.count; index-- > 0;) {
        const DebugInfo *info = VG_(next_DebugInfo)(NULL);
        while (info && info != adopted.items[index].info) info = VG_(next_DebugInfo)(info);
        if (info && info != fresh) continue;
        release(&adopted.items[index]);
        adopted.items[index] = adopted.items[--adopted.count];
    }
}

/* The core joins neighbours by their line numbers, whatever their files. */
static bool is_continued_by(const struct place *place, struct line_range range)
{
    return place->span.end == range.start && place->line == range.line &&
           range.end - place->span.start <= MAX_ENTRY_BYTES;
}

/* As the core does, this distrusts all but the first byte of a long range. */
static void add_place(struct line_range range, void *context)
{
    struct run *run = context;
    if (range.line > MAX_LINE || !span_holds(run->span, range.start)) return;
    if (range.end - range.start > MAX_ENTRY_BYTES) range.end = range.start + 1;
    if (run->places.count > 0 && is_continued_by(LAST_OF(run->places), range))
        LAST_OF(run->places)->span.end = range.end;
    else
        VECTOR_PUSH(run->places,
                    (struct place){
                        {range.start, range.end}, range.table, range.file, range.line, NO_ENTRY});
}

static void decode(const struct lines *lines, struct run *run)
{
    struct line_position next = run->first;
    struct line_range whole = {0};
    while (whole.end != run->span.end &&
           line_table_step(lines->tables, &next, &whole, add_place, run))
        continue;
}

static const char *string_at(const struct lines *lines, uint32_t offset)
{
    return lines->strings + VG_MIN(offset, lines->string_bytes);
}

/* 0 is the core's number for an unknown file. */
static UInt add_file(const struct lines *lines, const struct place *place)
{
    struct line_file file;
    if (!line_table_file(lines->tables, place->table, place->file, &file)) return 0;
    const char *base = string_at(lines, file.compiler_directory);
    const char *directory = string_at(lines, file.directory);
    bool whole = directory[0] == '/' || base[0] == '\0';
    char *path = memory_printf("%s%s%s", whole ? "" : base, whole ? "" : "/", directory);
    VECTOR_PUSH(files, (struct file){names_add(&texts, path)->text,
                                     names_add(&texts, string_at(lines, file.name))->text});
    VG_(free)(path);
    return FIRST_FILE + (UInt)files.count - 1;
}

/* The core takes its answer from an entry of its table, so one is added for each place. They are
 * never searched, and all get the same address so that the core does not join them. */
static Word entry_at(struct lines *lines, Addr address)
{
    struct run *run = FIND_SPAN(lines->runs, address);
    if (!run) return NO_ENTRY;
    if (run->places.count == 0) decode(lines, run);
    struct place *place = FIND_SPAN(run->places, address);
    if (!place) return NO_ENTRY;
    if (place->entry == NO_ENTRY) {
        Addr text = VG_(DebugInfo_get_text_avma)(lines->info);
        UInt file = add_file(lines, place);
        vgModuleLocal_addLineInfo(lines->info, file, text, text + 1, (Int)place->line, 0);
        place->entry = lines->entry_count++;
    }
    return place->entry;
}

WRAPPER(Word, vgModuleLocal_search_one_loctab, const DebugInfo *info, Addr address)
{
    for (size_t index = 0; index < adopted.count; index++)
        if (adopted.items[index].info == info)
            return entry_at(&adopted.items[index],
                            address - (Addr)VG_(DebugInfo_get_text_bias)(info));
    return ORIGINAL(vgModuleLocal_search_one_loctab)(info, address);
}

WRAPPER(const HChar *, vgModuleLocal_fndn_ix2filename, const DebugInfo *info, UInt file)
{
    if (file >= FIRST_FILE) return files.items[file - FIRST_FILE].name;
    return ORIGINAL(vgModuleLocal_fndn_ix2filename)(info, file);
}

WRAPPER(const HChar *, vgModuleLocal_fndn_ix2dirname, const DebugInfo *info, UInt file)
{
    if (file >= FIRST_FILE) return files.items[file - FIRST_FILE].directory;
    return ORIGINAL(vgModuleLocal_fndn_ix2dirname)(info, file);
}
