#include "tests/unit/unit.h"
#include "tool/code/debug_info/line_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ROUNDS 20000
#define TEXT_BYTES 4096

#define WORD(value) (value) & 0xff, (value) >> 8, 0, 0
#define SET_ADDRESS(address) 0, 9, 2, WORD(address), WORD(0)
#define END_SEQUENCE 0, 1, 1
/* With the line base of -5 and the line range of 14 that the header gives. */
#define SPECIAL(bytes, lines) (13 + 14 * (bytes) + (lines) + 5)

enum { VERSION_AT = 4, LINE_RANGE_AT = 16, HEADER_BYTES = 46, TABLE_BYTES = 116 };

/* clang-format off */
static const uint8_t table[] = {
    WORD(TABLE_BYTES - 4), 5, 0, 8, 0, WORD(HEADER_BYTES),
    1, 1, 1, (uint8_t)-5, 14, 13, 0, 1, 1, 1, 1, 0, 0, 0, 1, 0, 0, 1,
    1, 1, 0x1f, 2, WORD(100), WORD(200),                /* two directories */
    2, 1, 0x1f, 2, 0x0f, 2, WORD(300), 0, WORD(400), 1, /* a file in each */

    SET_ADDRESS(0x1000), 3, 0xc7, 0x01, 1,              /* line 1 + 199 */
    SPECIAL(4, 2),
    5, 0x81, 0x01, 6, 0, 2, 4, 7,                       /* column, flag and discriminator */
    SPECIAL(0, 1),                                      /* line 202 gets no code */
    4, 0, 3, 0x9c, 0x7f, 8, 1,                          /* file 0, 100 lines back, 17 bytes on */
    2, 0x80, 0x02, 9, 0x00, 0x01, END_SEQUENCE,         /* 256 bytes on, twice */

    SET_ADDRESS(0x800), SPECIAL(0, 0), 2, 3, END_SEQUENCE,
};
/* clang-format on */

static void describe(struct line_range range, void *text)
{
    size_t length = strlen(text);
    CU_ASSERT(range.start < range.end);
    snprintf((char *)text + length, TEXT_BYTES - length, "%lx-%lx %u:%u:%u ", range.start,
             range.end, range.table, range.file, range.line);
}

/* Works on a copy of the exact size, so that the sanitizer sees any read beyond it. */
static const char *decode(const uint8_t *bytes, uint32_t size)
{
    static char text[TEXT_BYTES];
    struct line_section section = {memcpy(malloc(size), bytes, size), size};
    struct line_position next = {0};
    bool intact = true;
    text[0] = '\0';
    for (uint32_t steps = 0; intact && next.table < size; steps++) {
        struct line_range whole;
        struct line_file file;
        CU_ASSERT_FATAL(steps < size);
        for (uint32_t number = 0; number < 4; number++)
            line_table_file(section, next.table, number, &file);
        intact = line_table_step(section, &next, &whole, describe, text);
        CU_ASSERT(!intact || (whole.start <= whole.end && next.table <= size));
    }
    free(section.bytes);
    return intact ? text : NULL;
}

static const char *decode_changed(size_t at, uint8_t value)
{
    uint8_t bytes[sizeof table];
    memcpy(bytes, table, sizeof table);
    bytes[at] = value;
    return decode(bytes, sizeof bytes);
}

TEST(each_sequence_of_each_table_starts_afresh)
{
    uint8_t two[2 * sizeof table];
    memcpy(two, table, sizeof table);
    memcpy(two + sizeof table, table, sizeof table);
    const char *text = decode(two, sizeof two);
    CU_ASSERT_STRING_EQUAL(
        text ? text : "refused",
        "1000-1004 0:1:200 1004-1015 0:1:203 1015-1215 0:0:103 800-803 0:1:1 "
        "1000-1004 116:1:200 1004-1015 116:1:203 1015-1215 116:0:103 800-803 116:1:1 ");
}

TEST(a_file_has_its_own_directory_and_the_compilers)
{
    struct line_section section = {(uint8_t *)table, sizeof table};
    struct line_file file = {0};
    CU_ASSERT(line_table_file(section, 0, 0, &file));
    CU_ASSERT(file.compiler_directory == 100 && file.directory == 100 && file.name == 300);
    CU_ASSERT(line_table_file(section, 0, 1, &file));
    CU_ASSERT(file.compiler_directory == 100 && file.directory == 200 && file.name == 400);
    CU_ASSERT_FALSE(line_table_file(section, 0, 2, &file));
}

TEST(a_table_that_is_cut_short_or_of_another_form_is_refused)
{
    for (uint32_t size = 1; size < sizeof table; size++) CU_ASSERT_PTR_NULL(decode(table, size));
    CU_ASSERT_PTR_NULL(decode_changed(VERSION_AT, 4));
    CU_ASSERT_PTR_NULL(decode_changed(LINE_RANGE_AT, 0));
    CU_ASSERT_PTR_NULL(decode_changed(sizeof table - 1, 4)); /* the last sequence never ends */
}

TEST(a_mutated_table_is_refused_or_read_within_its_bounds)
{
    static const uint8_t likely[] = {0, 1, 2, 9, 0x7f, 0x80, 0xff};
    uint64_t seed = 1;
    int accepted = 0;
    for (int round = 0; round < ROUNDS; round++) {
        uint8_t bytes[sizeof table];
        memcpy(bytes, table, sizeof table);
        for (int change = 0; change <= round % 4; change++) {
            size_t at = unit_random(&seed) % sizeof bytes;
            size_t count = round % 5 ? 1 : unit_random(&seed) % 12 % (sizeof bytes - at);
            uint64_t value = unit_random(&seed);
            memset(bytes + at, round % 3 ? likely[value % sizeof likely] : (uint8_t)value, count);
        }
        accepted += decode(bytes, sizeof bytes) != NULL;
    }
    CU_ASSERT(accepted > 0 && accepted < ROUNDS);
}
