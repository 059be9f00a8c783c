/* Loads and stores. */
#ifndef TOOL_ARCH_AMD64_GENERATE_MEMORY_H
#define TOOL_ARCH_AMD64_GENERATE_MEMORY_H

#include "tool/arch/amd64/generate/nodes.h"

/* Of the program's memory. */
struct node *memory_load(struct node *address, IRType type);
void memory_store(struct node *address, struct node *value, IRType type);
void memory_load_if(const IRLoadG *load);
void memory_store_if(const IRStoreG *store);
void memory_compare_and_swap(const IRCAS *swap);
void memory_fence(void);

/* Of the guest state past its slots. The index may be NULL. The caller says why a store is needed.
 */
struct node *memory_load_state(int32_t offset, struct node *index, unsigned scale, IRType type);
struct node *memory_store_state(int32_t offset, struct node *index, unsigned scale,
                                struct node *value, IRType type);

/* Whether it is a load that may still go to either kind of register. */
bool memory_is_undecided(const struct node *node);

/* While a node is written. */
void memory_write_value(unsigned size, struct operand place, struct node *value);

#endif
