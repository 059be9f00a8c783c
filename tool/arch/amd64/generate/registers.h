/* Gives values their places while the nodes are written. Its moves leave the flags alone.
 *
 * A pinned register always holds what the program last put there, or is about to. A value may also
 * have a home in memory: a slot of the guest state that holds it anyway, or a cell. */
#ifndef TOOL_ARCH_AMD64_GENERATE_REGISTERS_H
#define TOOL_ARCH_AMD64_GENERATE_REGISTERS_H

#include "tool/arch/amd64/generate/nodes.h"

/* The third pass. */
void registers_write_nodes(void);

/* For the inputs of the node that is being written. They stay there until it writes its result. */
unsigned in_register(struct node *value);
struct operand anywhere(struct node *value);
struct operand address_in(struct node *node);

/* Copies a value to a register that the caller owns. */
void copy_to(unsigned target, const struct node *value);

/* Comes after the inputs, and may be the register of any of them. */
unsigned result_register(struct node *node);

/* Moves a value that is still needed out of a register, which may then be overwritten. */
void registers_vacate(unsigned number);
/* Notes that a vacant register now holds a value. */
void registers_assign(unsigned number, struct node *value);

/* The same for a slot of the guest state. */
void registers_vacate_slot(unsigned slot);
void registers_assign_slot(unsigned slot, struct node *value);

/* Before the guest state changes unseen. */
void registers_vacate_state(void);

/* Around a call. The first returns the temporaries that it has stored in their cells. */
uint32_t registers_save(void);
void registers_restore(uint32_t saved);

struct operand in_cell(unsigned cell);

/* Those that hold a value. */
uint32_t registers_temporaries(void);

#endif
