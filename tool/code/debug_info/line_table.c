#include "tool/code/debug_info/line_table.h"

enum opcode {
    EXTENDED,
    COPY,
    ADVANCE_PC,
    ADVANCE_LINE,
    SET_FILE,
    SET_COLUMN,
    CONST_ADD_PC = 8,
    FIXED_ADVANCE_PC,
    SET_ISA = 12,
    FIRST_SPECIAL,
    LAST_SPECIAL = 255
};
enum extended_opcode { END_SEQUENCE = 1, SET_ADDRESS };
enum { CONTENT_PATH = 1, CONTENT_DIRECTORY, FORM_UDATA = 0x0f, FORM_LINE_STRP = 0x1f };

#define OFFSET_BYTES 4
#define ADDRESS_BYTES 8

/* Bytes that are yet to be read. A read past the end gives zeros, and sets `failed`. */
struct cursor {
    const uint8_t *at, *end;
    bool failed;
};

struct table {
    struct cursor directories, files, program;
    int8_t line_base;
    uint8_t line_range;
};

struct row {
    uint64_t address;
    uint32_t file, line;
    bool is_last;
};

static uint8_t take_byte(struct cursor *cursor)
{
    if (cursor->at < cursor->end) return *cursor->at++;
    cursor->failed = true;
    return 0;
}

static inline uint64_t take_fixed(struct cursor *cursor, unsigned bytes)
{
    uint64_t value = 0;
    for (unsigned index = 0; index < bytes; index++)
        value |= (uint64_t)take_byte(cursor) << 8 * index;
    return value;
}

static inline uint64_t take_leb128(struct cursor *cursor, bool is_signed)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = take_byte(cursor);
        value |= (byte & 0x7f) << shift;
        if (byte < 0x80) return is_signed ? value - ((byte & 0x40) << 1 << shift) : value;
    }
    cursor->failed = true;
    return 0;
}

static inline struct cursor take_part(struct cursor *cursor, uint64_t bytes)
{
    const uint8_t *start = cursor->at;
    if (bytes <= (uint64_t)(cursor->end - start))
        cursor->at += bytes;
    else
        cursor->failed = true;
    return (struct cursor){start, cursor->at, cursor->failed};
}

static void expect(struct cursor *cursor, const uint8_t *bytes, size_t count)
{
    for (size_t index = 0; index < count; index++)
        if (take_byte(cursor) != bytes[index]) cursor->failed = true;
}

#define EXPECT(cursor, ...)                                                                        \
    expect(cursor, (const uint8_t[]){__VA_ARGS__}, sizeof((const uint8_t[]){__VA_ARGS__}))

static bool open_table(struct line_section section, uint32_t offset, struct table *table)
{
    struct cursor rest = {section.bytes, section.bytes + section.size, false};
    take_part(&rest, offset);
    struct cursor unit = take_part(&rest, take_fixed(&rest, OFFSET_BYTES));
    EXPECT(&unit, 5, 0, ADDRESS_BYTES, 0); /* the version, and no segments */
    struct cursor header = take_part(&unit, take_fixed(&unit, OFFSET_BYTES));
    EXPECT(&header, 1, 1); /* addresses advance in bytes, and instructions are not bundled */
    take_byte(&header);    /* whether rows start statements */
    table->line_base = (int8_t)take_byte(&header);
    table->line_range = take_byte(&header);
    EXPECT(&header, FIRST_SPECIAL, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1); /* the usual operands */
    EXPECT(&header, 1, CONTENT_PATH, FORM_LINE_STRP);
    table->directories = take_part(&header, take_leb128(&header, false) * OFFSET_BYTES);
    EXPECT(&header, 2, CONTENT_PATH, FORM_LINE_STRP, CONTENT_DIRECTORY, FORM_UDATA);
    table->files = header;
    table->program = unit;
    return !header.failed && table->line_range > 0;
}

bool line_table_file(struct line_section section, uint32_t table_offset, uint32_t number,
                     struct line_file *file)
{
    struct table table;
    if (!open_table(section, table_offset, &table)) return false;
    if (number >= take_leb128(&table.files, false)) return false;
    uint64_t directory = 0;
    for (uint64_t index = 0; index <= number && !table.files.failed; index++) {
        file->name = (uint32_t)take_fixed(&table.files, OFFSET_BYTES);
        directory = take_leb128(&table.files, false);
    }
    struct cursor own = table.directories;
    take_part(&own, directory * OFFSET_BYTES);
    file->directory = (uint32_t)take_fixed(&own, OFFSET_BYTES);
    file->compiler_directory = (uint32_t)take_fixed(&table.directories, OFFSET_BYTES);
    return !table.files.failed && !own.failed;
}

static inline void run_extended(struct cursor *program, struct row *row)
{
    struct cursor operation = take_part(program, take_leb128(program, false));
    uint8_t opcode = take_byte(&operation);
    if (opcode == SET_ADDRESS) row->address = take_fixed(&operation, ADDRESS_BYTES);
    row->is_last = opcode == END_SEQUENCE;
    program->failed |= operation.failed;
}

/* Runs one instruction. Returns whether it completes a row. */
static inline bool run(const struct table *table, struct cursor *program, struct row *row)
{
    unsigned opcode = take_byte(program);
    if (opcode >= FIRST_SPECIAL) {
        row->address += (opcode - FIRST_SPECIAL) / table->line_range;
        row->line += (opcode - FIRST_SPECIAL) % table->line_range + (uint32_t)table->line_base;
        return true;
    }
    switch (opcode) {
    case EXTENDED: run_extended(program, row); return row->is_last;
    case COPY: return true;
    case ADVANCE_PC: row->address += take_leb128(program, false); break;
    case ADVANCE_LINE: row->line += (uint32_t)take_leb128(program, true); break;
    case SET_FILE: row->file = (uint32_t)take_leb128(program, false); break;
    case CONST_ADD_PC: row->address += (LAST_SPECIAL - FIRST_SPECIAL) / table->line_range; break;
    case FIXED_ADVANCE_PC: row->address += take_fixed(program, 2); break;
    case SET_COLUMN:
    case SET_ISA: take_leb128(program, false); break;
    default: break;
    }
    return false;
}

bool line_table_step(struct line_section section, struct line_position *position,
                     struct line_range *whole, line_visitor *visit, void *context)
{
    struct table table;
    if (!open_table(section, position->table, &table)) return false;
    struct cursor program = table.program;
    take_part(&program, position->sequence);
    struct row row = {.file = 1, .line = 1, .is_last = program.at == program.end};
    struct row from = row;
    whole->start = 0;
    for (bool is_first = true; !row.is_last && !program.failed;) {
        if (!run(&table, &program, &row)) continue;
        if (row.address < from.address) return false;
        if (is_first)
            whole->start = row.address;
        else if (visit && row.address > from.address)
            visit((struct line_range){from.address, row.address, position->table, from.file,
                                      from.line},
                  context);
        from = row;
        is_first = false;
    }
    whole->end = row.address;
    position->sequence = (uint32_t)(program.at - table.program.at);
    if (program.at == program.end)
        *position = (struct line_position){(uint32_t)(program.end - section.bytes), 0};
    return !program.failed;
}
