/* A hash table from a pair of words to a pointer. All zero is an empty table. */
#ifndef TOOL_BASE_PAIRS_H
#define TOOL_BASE_PAIRS_H

#include "tool/base/sdk.h"

struct pair {
    uintptr_t first, second;
    void *value; /* NULL in a free slot */
};

struct pairs {
    struct pair *slots;
    size_t capacity, count;
};

/* The pair's value, or NULL. */
void *pairs_find(const struct pairs *table, uintptr_t first, uintptr_t second);

/* Adds a pair that is not in the table. The value is not NULL. */
void pairs_add(struct pairs *table, uintptr_t first, uintptr_t second, void *value);

/* Frees the table, though not the values, and leaves it empty. */
void pairs_clear(struct pairs *table);

uint64_t hash_bytes(const void *bytes, size_t count);

#define HASH_FACTOR 0x9e3779b97f4a7c15U
#define HASH_ROTATION 29

/* Its high bits are the well-mixed ones. */
static inline uint64_t hash_words(uint64_t first, uint64_t second)
{
    return (first + (second << HASH_ROTATION | second >> (64 - HASH_ROTATION))) * HASH_FACTOR;
}

#endif
