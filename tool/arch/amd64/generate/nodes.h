/* A block as a list of steps, each of which is a few host instructions and may yield a value.
 *
 * Code is generated in three passes. The first turns IR statements into nodes, in order. A node may
 * absorb those that feed it, such as an address or a comparison. The second runs backwards, and
 * finds what is needed and for how long. The third gives out registers as it writes each node. */
#ifndef TOOL_ARCH_AMD64_GENERATE_NODES_H
#define TOOL_ARCH_AMD64_GENERATE_NODES_H

#include "tool/arch/amd64/run/convention.h"
#include "tool/base/ir.h"

/* The guest state's first words, up to the vectors, are followed one by one. Each is a slot. */
#define SLOT_OF(offset) ((offset) / 8)
#define SLOT_COUNT SLOT_OF(STATE_OFFSET(YMM0))
#define SLOTS(first, last)                                                                         \
    (uint64_t)(BIT(SLOT_OF(STATE_OFFSET(last)) + 1) - BIT(SLOT_OF(STATE_OFFSET(first))))
#define ALL_SLOTS UINT64_MAX /* and all lanes, which have the bits above */

/* The first two inputs are an address's base and index, or what a condition compares. */
enum { INPUT_LEFT, INPUT_RIGHT, INPUT_REST, MAX_INPUTS = INPUT_REST + 6 };

struct node;
typedef void node_writer(struct node *node);

struct node {
    node_writer *write; /* NULL for a constant */
    struct node *previous, *next;
    int64_t constant; /* or an offset, or an immediate */
    void *subject;
    Addr instruction; /* the program's */
    uint64_t reads;   /* the slots that must be up to date here */
    uint64_t writes;  /* it is needed if one of these is read */
    union {
        uint32_t opcode;
        int32_t delay; /* of a cache test's time, past the clock */
    };
    uint16_t span;     /* the bytes that a cache test covers */
    uint8_t size;      /* of the operation, in bytes */
    uint8_t scale;     /* of the index */
    uint8_t condition; /* or ALWAYS */
    uint8_t written_pin;
    bool has_effect;

    /* Its value. Bits above those of its IR type may hold anything. */
    uint8_t bytes;        /* 8 in an integer register, 16 or 32 in a vector register */
    uint16_t clean_bits;  /* those above are zero */
    struct node **halves; /* if it was made of two, the low one first */
    bool is_used;
    bool is_kept; /* the program keeps it in a register, so it is computed anyway */

    /* From the second pass. Positions fall from the first node to the last, which has 1. */
    uint8_t wish; /* the pinned register that it should be computed in, or 0 */
    int32_t position, last_use, wished_at;

    /* Where the value is. */
    uint32_t registers;
    struct operand home; /* none if it is not memory */
    uint16_t cell;       /* if that is one; else 0 */

    uint8_t input_count;
    struct node *inputs[MAX_INPUTS];
};

struct nodes {
    struct node *first, *last;
    const IRTypeEnv *types;
    struct node **values; /* by temporary */
    Addr instruction;     /* the one that is being turned into nodes */
    Addr next_instruction;
    uint64_t fault_reads; /* the slots that must be up to date at a fault */
};

extern struct nodes nodes;

void nodes_start(const IRTypeEnv *types, uint64_t fault_reads);

/* Appends a node whose value is an integer. Inputs may be NULL. */
struct node *node_add(node_writer *write, unsigned size, struct node *left, struct node *right);
void node_set_input(struct node *node, unsigned index, struct node *input);
void node_move_after(struct node *node, struct node *anchor);
struct node *node_constant(uint64_t value);

/* Marks a node that is needed for what it does, or because it may fault. */
struct node *node_effect(struct node *node, uint64_t reads);
struct node *node_may_fault(struct node *node);

/* The value of a temporary or an integer constant. */
struct node *node_of(const IRExpr *atom);

static inline IRType type_of(const IRExpr *atom)
{
    return ir_type_of_atom(nodes.types, atom);
}

/* Whether it is a constant that an instruction of this size can hold. */
static inline bool node_is_immediate(const struct node *node, unsigned size)
{
    return !node->write && (size < 8 || fits_int32(node->constant));
}

static inline bool node_is_vector(const struct node *node)
{
    return node->bytes > 8;
}

/* The second pass. It takes the nodes that are not needed out of the list. */
void nodes_find_uses(void);

#endif
