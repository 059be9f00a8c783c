/* Cuts a block's IR into stretches, and finds the accesses in them as Cachegrind counts them. */
#ifndef TOOL_TRANSLATE_SCAN_H
#define TOOL_TRANSLATE_SCAN_H

#include "tool/base/memory.h"
#include "tool/costs/stretches.h"

/* How a site is to be simulated. */
struct site_plan {
    Int statement; /* it goes before this one */
    IRExpr *value; /* what its model gets; for a branch, the exit's guard */
    bool inverted; /* a branch that is taken when its exit is not */
    /* Where the first site of a run has inline tests: the run's bytes. */
    IRExpr *base;
    int32_t offset;
    unsigned span;
};

enum stretch_end {
    END_OF_BLOCK,
    END_AT_EXIT,     /* the statement at `next` */
    END_AT_GUARDED,  /* the statement at `next` is an access that may not happen */
    END_OF_FUNCTION, /* the instruction at `next` is another function's */
};

struct scan {
    const IRSB *in;
    Int next;           /* the first statement that is not scanned */
    Int first_borrowed; /* instructions from here on are a stub's, and charged to the one before */
    bool inline_data;   /* data accesses may form runs */
    struct extent extent;

    /* The latest instruction. */
    Addr address, end_address;
    struct source_line line;
    uint64_t fetched_line; /* the latest line of I1, plus one; 0 if not known */

    /* The latest stretch. */
    struct stretch *stretch; /* NULL if it was empty */
    VECTOR(struct site_plan) plans;
    enum stretch_end end;
};

/* `first` is the block's first IMark. */
void scan_start(struct scan *scan, const IRSB *in, Int first);

/* Scans up to the next end. `keep_empty` gives even an empty stretch a counter. */
void scan_stretch(struct scan *scan, bool keep_empty);

/* After END_AT_GUARDED: makes that access a stretch, and returns its guard. */
IRExpr *scan_guarded(struct scan *scan);

#endif
