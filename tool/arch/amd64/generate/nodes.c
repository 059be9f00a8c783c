#include "tool/arch/amd64/generate/nodes.h"

struct nodes nodes;

static struct node *new_node(void)
{
    struct node *node = LibVEX_Alloc(sizeof *node);
    __builtin_memset(node, 0, offsetof(struct node, inputs));
    node->bytes = 8;
    node->clean_bits = 64;
    return node;
}

void nodes_start(const IRTypeEnv *types, uint64_t fault_reads)
{
    nodes = (struct nodes){.types = types, .fault_reads = fault_reads};
    nodes.first = nodes.last = new_node();
    nodes.values = LibVEX_Alloc((SizeT)types->types_used * sizeof *nodes.values);
}

static void link_after(struct node *node, struct node *anchor)
{
    node->previous = anchor;
    node->next = anchor->next;
    *(anchor->next ? &anchor->next->previous : &nodes.last) = node;
    anchor->next = node;
}

static void unlink_node(struct node *node)
{
    node->previous->next = node->next;
    *(node->next ? &node->next->previous : &nodes.last) = node->previous;
}

void node_move_after(struct node *node, struct node *anchor)
{
    unlink_node(node);
    link_after(node, anchor);
}

void node_set_input(struct node *node, unsigned index, struct node *input)
{
    while (node->input_count <= index) node->inputs[node->input_count++] = NULL;
    node->inputs[index] = input;
    if (input) input->is_used = true;
}

struct node *node_add(node_writer *write, unsigned size, struct node *left, struct node *right)
{
    struct node *node = new_node();
    node->write = write;
    node->size = (uint8_t)size;
    node->condition = ALWAYS;
    node->instruction = nodes.instruction;
    node_set_input(node, INPUT_LEFT, left);
    node_set_input(node, INPUT_RIGHT, right);
    link_after(node, nodes.last);
    return node;
}

struct node *node_constant(uint64_t value)
{
    struct node *node = new_node();
    node->constant = (int64_t)value;
    node->clean_bits = (uint16_t)(64 - __builtin_clzl(value | 1));
    return node;
}

struct node *node_effect(struct node *node, uint64_t reads)
{
    node->has_effect = true;
    node->reads = reads;
    return node;
}

struct node *node_may_fault(struct node *node)
{
    return node_effect(node, nodes.fault_reads);
}

struct node *node_of(const IRExpr *atom)
{
    if (atom->tag == Iex_RdTmp) return nodes.values[atom->Iex.RdTmp.tmp];
    const IRConst *constant = atom->Iex.Const.con;
    switch (constant->tag) {
    case Ico_U1: return node_constant(constant->Ico.U1 & 1);
    case Ico_U8: return node_constant(constant->Ico.U8);
    case Ico_U16: return node_constant(constant->Ico.U16);
    case Ico_U32:
    case Ico_F32:
    case Ico_F32i: return node_constant(constant->Ico.U32);
    default: return node_constant(constant->Ico.U64);
    }
}

void nodes_find_uses(void)
{
    uint64_t wanted = 0;     /* slots that are read before they are written again */
    int32_t next_reader = 0; /* of any slot */
    int32_t position = 0;
    for (struct node *node = nodes.last; node != nodes.first; node = node->previous) {
        if (!node->has_effect && !node->last_use && !(wanted & node->writes)) {
            unlink_node(node);
            continue;
        }
        node->position = ++position;
        if (next_reader > node->wished_at) node->wish = 0;
        if (node->reads) next_reader = position;
        wanted = (wanted & ~node->writes) | node->reads;
        for (unsigned index = 0; index < node->input_count; index++) {
            struct node *input = node->inputs[index];
            if (input && !input->last_use) input->last_use = position;
            if (input && node->written_pin)
                input->wish = node->written_pin, input->wished_at = position;
        }
    }
}
