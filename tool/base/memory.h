/* The tool's memory. All of it comes zeroed, and running out ends the run with a message. */
#ifndef TOOL_BASE_MEMORY_H
#define TOOL_BASE_MEMORY_H

#include "tool/base/sdk.h"

#define HOST_LINE_BYTES ((size_t)64)

/* Release with VG_(free). */
void *memory_allocate(size_t bytes);

/* Never released, and aligned to 16 bytes. While a pool lasts it lies below 2 GiB, where generated
 * code can name it in four bytes. */
void *memory_permanent(size_t bytes);

/* The same, at the start of a line of the host's cache. */
void *memory_permanent_lines(size_t bytes);

/* Whole pages, which cost nothing until they are touched. Never released. */
void *memory_pages(size_t bytes);

/* Changes what may be done with the tool's own pages, and tells Valgrind. */
SysRes memory_protect(void *pages, size_t bytes, UInt protection);

/* A growing array. All zero is an empty one. */
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

#define VECTOR_PUSH(vector, ...)                                                                   \
    do {                                                                                           \
        if ((vector).count == (vector).capacity)                                                   \
            (vector).items =                                                                       \
                memory_grow((vector).items, &(vector).capacity, sizeof(__typeof__(__VA_ARGS__)));  \
        (vector).items[(vector).count++] = (__VA_ARGS__);                                          \
    } while (0)

/* Doubles an array's capacity. The new part is not zeroed. */
void *memory_grow(void *items, size_t *capacity, size_t item_bytes);

/* The formatted text in new memory, for VG_(free). */
char *memory_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
