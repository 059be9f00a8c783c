#include "tool/mending/clang_dwarf.h"

#include "formatter/text/names.h"
#include "tool/base/messages.h"

#define LARGEST_32_BIT_LENGTH 0xffffffefU

enum { UNIT_COMPILE = 1, TAG_COMPILE_UNIT = 0x11 };
enum { AT_STMT_LIST = 0x10, AT_COMP_DIR = 0x1b };
enum {
    FORM_DATA2 = 0x05,
    FORM_SEC_OFFSET = 0x17,
    FORM_LINE_STRP = 0x1f,
    FORM_STRX1 = 0x25,
    FORM_STRX4 = 0x28
};

struct plain_unit {
    uint32_t length;
    uint16_t version;
    uint32_t abbreviations;
    uint8_t address_bytes, code;
    uint32_t line_table, directory;
} __attribute__((packed));

/* The second kind is for a table whose directory is unknown, and skips that field. */
static const uint8_t plain_abbreviations[] = {1,
                                              TAG_COMPILE_UNIT,
                                              0,
                                              AT_STMT_LIST,
                                              FORM_SEC_OFFSET,
                                              AT_COMP_DIR,
                                              FORM_LINE_STRP,
                                              0,
                                              0,
                                              2,
                                              TAG_COMPILE_UNIT,
                                              0,
                                              AT_STMT_LIST,
                                              FORM_SEC_OFFSET,
                                              0,
                                              0,
                                              0};

static const DebugInfo *mended; /* the object that is being read, if it has such units */

static uint32_t word_at(struct slice section, uint64_t offset)
{
    uint32_t word;
    image_read(section, offset, &word, sizeof word);
    return word;
}

/* Of the forms that clang puts before the line table's. 0 for any other. */
static unsigned form_bytes(uint8_t form)
{
    if (form >= FORM_STRX1 && form <= FORM_STRX4) return form - FORM_STRX1 + 1U;
    return form == FORM_DATA2 ? 2 : form == FORM_SEC_OFFSET ? 4 : 0;
}

/* If the unit is clang's, sets the offset of its line table. Its first abbreviation is the unit's
 * own, and starts with an indexed string. */
static bool is_indexed(const struct sections *sections, uint64_t unit, uint32_t *line_table)
{
    struct {
        uint16_t version;
        uint8_t type, address_bytes;
        uint32_t abbreviations;
        uint8_t code;
    } header;
    uint8_t shape[16]; /* code, tag, children, then pairs of attribute and form */
    image_read(sections->units, unit + 4, &header, sizeof header);
    if (header.version != 5 || header.type != UNIT_COMPILE || header.code != 1) return false;
    image_read(sections->abbreviations, header.abbreviations, shape, sizeof shape);
    if (shape[0] != 1 || shape[4] < FORM_STRX1 || shape[4] > FORM_STRX4) return false;
    uint64_t value = unit + 4 + offsetof(__typeof__(header), code) + 1;
    *line_table = UINT32_MAX;
    for (size_t at = 3; at + 1 < sizeof shape && form_bytes(shape[at + 1]); at += 2) {
        if (shape[at] == AT_STMT_LIST) *line_table = word_at(sections->units, value);
        value += form_bytes(shape[at + 1]);
    }
    return true;
}

/* A table's first directory is the compiler's, to which the others may be relative. */
static struct plain_unit plain_unit_for(struct slice lines, uint32_t table)
{
    enum { OPCODE_COUNT_OFFSET = 17 };
    uint8_t opcode_count;
    uint8_t format[4]; /* one field, which is the path, in this form; then how many there are */
    image_read(lines, table + OPCODE_COUNT_OFFSET, &opcode_count, 1);
    uint64_t at = (uint64_t)table + OPCODE_COUNT_OFFSET + opcode_count;
    image_read(lines, at, format, sizeof format);
    bool known = format[0] == 1 && format[2] == FORM_LINE_STRP && format[3] > 0;
    at += sizeof format + (format[3] >= 0x80);
    return (struct plain_unit){sizeof(struct plain_unit) - 4,
                               4,
                               0,
                               sizeof(Addr),
                               known ? 1 : 2,
                               table,
                               word_at(lines, at)};
}

static void read_units(lines_reader *read, DebugInfo *info, struct sections sections,
                       uint64_t start, uint64_t end)
{
    sections.units.offset += start;
    sections.units.bytes = end - start;
    if (end > start) read(info, sections);
}

static void read_plain_units(lines_reader *read, DebugInfo *info, struct sections sections,
                             const struct plain_unit *units, size_t count)
{
    size_t unit_bytes = count * sizeof *units;
    char *both = memory_allocate(unit_bytes + sizeof plain_abbreviations);
    VG_(memcpy)(both, units, unit_bytes);
    VG_(memcpy)(both + unit_bytes, plain_abbreviations, sizeof plain_abbreviations);
    void *image = image_of(both, unit_bytes + sizeof plain_abbreviations);
    VG_(free)(both);
    if (!image) return;
    sections.units = (struct slice){image, 0, unit_bytes};
    sections.abbreviations = (struct slice){image, unit_bytes, sizeof plain_abbreviations};
    read_units(read, info, sections, 0, unit_bytes);
    image_close(image);
}

void clang_dwarf_read_lines(lines_reader *read, DebugInfo *info, const struct sections *sections)
{
    VECTOR(struct plain_unit) units = {0};
    uint64_t unread = 0;
    mended = NULL;
    for (uint64_t unit = 0, next; unit < sections->units.bytes; unit = next) {
        uint32_t length = word_at(sections->units, unit);
        uint32_t table;
        next = unit + 4 + length;
        if (length > LARGEST_32_BIT_LENGTH || next > sections->units.bytes) break;
        if (!is_indexed(sections, unit, &table)) continue;
        mended = info;
        read_units(read, info, *sections, unread, unit);
        unread = next;
        if (table < sections->lines.bytes)
            VECTOR_PUSH(units, plain_unit_for(sections->lines, table));
    }
    read_units(read, info, *sections, unread, sections->units.bytes);
    if (units.count > 0) read_plain_units(read, info, *sections, units.items, units.count);
    VG_(free)(units.items);
}

/* It reads the inlined functions, after the lines. */
WRAPPER(void, vgModuleLocal_new_dwarf3_reader, DebugInfo *info, struct sections sections)
{
    if (info != mended || VALGRIND_AT_LEAST(3, 20))
        ORIGINAL(vgModuleLocal_new_dwarf3_reader)(info, sections);
    else
        message_note("This Valgrind cannot read the inlined functions in clang's DWARF 5. To see "
                     "those of %s, build it with -gdwarf-4.",
                     name_of_file(VG_(DebugInfo_get_filename)(info)));
}
