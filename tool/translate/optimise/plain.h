/* Plain blocks, which are nearly all that a large program has: they compute with integers of up to
 * a word, and only read and write registers and memory, call pure helpers, and branch. */
#ifndef TOOL_TRANSLATE_OPTIMISE_PLAIN_H
#define TOOL_TRANSLATE_OPTIMISE_PLAIN_H

#include "tool/base/ir.h"

#define STATE_WORDS 128
#define PIECES_PER_WORD 16

/* An aligned part of a word of the guest's state. The whole word is number 1, and the halves of
 * number n are 2n and 2n + 1. */
struct piece {
    unsigned word, number;
};

/* Some pieces of each word, as a bit for each number. */
struct piece_set {
    uint16_t words[STATE_WORDS];
};

static inline bool is_plain_type(IRType type)
{
    return type >= Ity_I1 && type <= Ity_I64;
}

static inline bool is_piece(Int offset, IRType type)
{
    return type >= Ity_I8 && type <= Ity_I64 && offset < STATE_WORDS * 8 &&
           (offset & ((1 << (type - Ity_I8)) - 1)) == 0;
}

static inline struct piece piece_at(Int offset, IRType type)
{
    return (struct piece){(unsigned)offset / 8, (8 + (unsigned)offset % 8) >> (type - Ity_I8)};
}

static inline bool pieces_have(const struct piece_set *set, struct piece piece)
{
    return set->words[piece.word] >> piece.number & 1;
}

static inline void pieces_add(struct piece_set *set, struct piece piece)
{
    set->words[piece.word] |= (uint16_t)(1U << piece.number);
}

/* Those are the piece itself, the ones that hold it, and the ones that it holds. */
static inline void pieces_remove_overlapping(struct piece_set *set, struct piece piece)
{
    static const uint16_t overlapping[PIECES_PER_WORD] = {
        0,      0xfffe, 0x0f36, 0xf0ca, 0x0316, 0x0c26, 0x304a, 0xc08a,
        0x0116, 0x0216, 0x0426, 0x0826, 0x104a, 0x204a, 0x408a, 0x808a};
    set->words[piece.word] &= (uint16_t)~overlapping[piece.number];
}

/* A block with the same temporaries and end, and no statements yet. */
static inline IRSB *block_like(const IRSB *block, Int capacity)
{
    IRSB *like = LibVEX_Alloc(sizeof *like);
    *like = *block;
    like->stmts = LibVEX_Alloc((SizeT)capacity * sizeof(IRStmt *));
    like->stmts_size = capacity;
    like->stmts_used = 0;
    return like;
}

#endif
