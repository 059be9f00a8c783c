/* Decodes DWARF 5 line tables in the one form that the GNU assembler writes. Any bytes are safe to
 * give it. It uses neither Valgrind nor libc, and allocates nothing. */
#ifndef TOOL_CODE_DEBUG_INFO_LINE_TABLE_H
#define TOOL_CODE_DEBUG_INFO_LINE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bytes that are yet to be read. A read past the end gives zeros, and sets `failed`. */
struct cursor {
    const uint8_t *at, *end;
    bool failed;
};

struct line_table {
    struct cursor directories, files;
    struct cursor program; /* the sequences that are yet to be read */
    int8_t line_base;
    uint8_t line_range;
};

/* The code from `start` up to `end` comes from one line. */
struct line_range {
    uint64_t start, end;
    uint32_t file, line;
};

/* Offsets into .debug_line_str, unchecked. A relative directory lies in the compiler's. */
struct line_file {
    uint32_t compiler_directory, directory, name;
};

typedef void line_visitor(struct line_range range, void *context);

/* Steps `section` over its next table. False if that is damaged, or of another form. */
bool line_table_open(struct cursor *section, struct line_table *table);

/* Steps the program over a sequence, whose ranges adjoin in rising order and are not empty. Each is
 * shown to `visit`, unless that is NULL. Only the addresses of `whole` are set. False if the
 * sequence is damaged. */
bool line_table_next_sequence(struct line_table *table, struct line_range *whole,
                              line_visitor *visit, void *context);

/* False if the table has no such file. */
bool line_table_file(const struct line_table *table, uint32_t number, struct line_file *file);

#endif
