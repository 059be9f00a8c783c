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

/* Both start with their addresses in the file, by which they are sorted and found. */
struct place {
    struct span span;
    uint32_t file, line;
    Word entry; /* in the core's table, once it has been asked for */
};

struct sequence {
    struct span span;
    const uint8_t *table, *program;
    VECTOR(struct place) places; /* empty until it is asked for */
};

struct lines {
    DebugInfo *info;
    uint8_t *tables, *tables_end;
    char *strings;
    size_t string_bytes;
    VECTOR(struct sequence) sequences;
    Word entry_count;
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

static bool list_sequences(struct lines *lines)
{
    struct cursor section = {lines->tables, lines->tables_end, false};
    while (section.at < section.end) {
        struct sequence sequence = {.table = section.at};
        struct line_table table;
        if (!line_table_open(&section, &table)) return false;
        while (table.program.at < table.program.end) {
            struct line_range whole;
            sequence.program = table.program.at;
            if (!line_table_next_sequence(&table, &whole, NULL, NULL)) return false;
            sequence.span = (struct span){whole.start, whole.end};
            /* The linker leaves the code that it discards at address 0. */
            if (whole.start != 0 && whole.start < whole.end)
                VECTOR_PUSH(lines->sequences, sequence);
        }
    }
    return true;
}

static bool sort_sequences(struct lines *lines)
{
    struct sequence *sequences = lines->sequences.items;
    VG_(ssort)(sequences, lines->sequences.count, sizeof *sequences, compare_starts);
    for (size_t index = 1; index < lines->sequences.count; index++)
        if (sequences[index].span.start < sequences[index - 1].span.end) return false;
    return true;
}

static void release(struct lines *lines)
{
    for (size_t index = 0; index < lines->sequences.count; index++)
        VG_(free)(lines->sequences.items[index].places.items);
    VG_(free)(lines->sequences.items);
    VG_(free)(lines->tables);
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
    if (!sections->line_strings.image) return false;
    struct lines lines = {
        .info = info,
        .tables = copy_of(sections->lines),
        .strings = copy_of(sections->line_strings),
        .string_bytes = sections->line_strings.bytes,
    };
    lines.tables_end = lines.tables + sections->lines.bytes;
    bool usable = list_sequences(&lines) && sort_sequences(&lines);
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

/* As the core does, this distrusts all but the first byte of a long range, and joins neighbours by
 * their line numbers alone. */
static void add_place(struct line_range range, void *context)
{
    struct sequence *sequence = context;
    if (range.line > MAX_LINE) return;
    if (range.end - range.start > MAX_ENTRY_BYTES) range.end = range.start + 1;
    size_t count = sequence->places.count;
    struct place *last = count ? &sequence->places.items[count - 1] : NULL;
    if (last && last->line == range.line && last->span.end == range.start &&
        range.end - last->span.start <= MAX_ENTRY_BYTES)
        last->span.end = range.end;
    else
        VECTOR_PUSH(sequence->places,
                    (struct place){{range.start, range.end}, range.file, range.line, NO_ENTRY});
}

static struct line_table table_of(const struct lines *lines, const struct sequence *sequence)
{
    struct cursor section = {sequence->table, lines->tables_end, false};
    struct line_table table;
    line_table_open(&section, &table);
    table.program.at = sequence->program;
    return table;
}

static const char *string_at(const struct lines *lines, uint32_t offset)
{
    return lines->strings + VG_MIN(offset, lines->string_bytes);
}

/* 0 is the core's number for an unknown file. */
static UInt add_file(const struct lines *lines, struct line_table table, uint32_t number)
{
    struct line_file file;
    if (!line_table_file(&table, number, &file)) return 0;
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
    struct sequence *sequence = FIND_SPAN(lines->sequences, address);
    if (!sequence) return NO_ENTRY;
    if (sequence->places.count == 0) {
        struct line_table table = table_of(lines, sequence);
        line_table_next_sequence(&table, &(struct line_range){0}, add_place, sequence);
    }
    struct place *place = FIND_SPAN(sequence->places, address);
    if (!place) return NO_ENTRY;
    if (place->entry == NO_ENTRY) {
        Addr text = VG_(DebugInfo_get_text_avma)(lines->info);
        UInt file = add_file(lines, table_of(lines, sequence), place->file);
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
