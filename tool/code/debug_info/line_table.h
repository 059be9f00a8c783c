/* Decodes DWARF 5 line tables in the one form that the GNU assembler writes. Any bytes are safe to
 * give it. It uses neither Valgrind nor libc, and allocates nothing. */
#ifndef TOOL_CODE_DEBUG_INFO_LINE_TABLE_H
#define TOOL_CODE_DEBUG_INFO_LINE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The contents of .debug_line: tables, each with a program that is a series of sequences. */
struct line_section {
    uint8_t *bytes;
    uint32_t size;
};

/* A table's offset in the section, and a sequence's in its program. All zero is the first, and the
 * section's size as `table` is the end. */
struct line_position {
    uint32_t table, sequence;
};

/* The code from `start` up to `end` comes from one line, of a file that `table` lists. */
struct line_range {
    uint64_t start, end;
    uint32_t table, file, line;
};

/* Offsets into .debug_line_str, unchecked. A relative directory lies in the compiler's. */
struct line_file {
    uint32_t compiler_directory, directory, name;
};

typedef void line_visitor(struct line_range range, void *context);

/* Steps over a sequence, whose ranges adjoin in rising order and are not empty. Each is shown to
 * `visit`, unless that is NULL, and `whole` gets the addresses of them all. False if the table is
 * damaged or of another form. */
bool line_table_step(struct line_section section, struct line_position *position,
                     struct line_range *whole, line_visitor *visit, void *context);

/* False if the table has no such file. */
bool line_table_file(struct line_section section, uint32_t table_offset, uint32_t number,
                     struct line_file *file);

#endif
