/* Jumps to a place that is not written yet. */
#ifndef TOOL_ARCH_AMD64_MODEL_LABELS_H
#define TOOL_ARCH_AMD64_MODEL_LABELS_H

#include "tool/arch/amd64/run/assembler.h"

#define MAX_JUMPS_TO_LABEL 96

struct label {
    uint8_t *jump_ends[MAX_JUMPS_TO_LABEL];
    unsigned count;
    bool returns; /* its instruction is a return */
};

static inline void jump_to(struct label *label, enum condition condition)
{
    tl_assert(label->count < MAX_JUMPS_TO_LABEL);
    if (condition == ALWAYS && label->returns)
        asm_byte(OP_RETURN);
    else
        label->jump_ends[label->count++] = asm_jump(condition, NULL);
}

static inline void place_label(const struct label *label)
{
    for (unsigned index = 0; index < label->count; index++)
        asm_aim(label->jump_ends[index], asm_next);
}

#endif
