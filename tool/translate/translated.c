#include "tool/translate/translated.h"

#define SPAN_BYTES ((Addr)1 << 23)

/* A bit for each address, modulo the span, so that neighbouring blocks share a line. */
static uint8_t starts[SPAN_BYTES / 8];

static uint8_t *byte_for(Addr address)
{
    return &starts[address % SPAN_BYTES / 8];
}

void translated_note(Addr address)
{
    *byte_for(address) |= (uint8_t)(1U << address % 8);
}

WRAPPER(Bool, vgPlain_search_transtab, Addr *code, UShort *sector, UShort *entry, Addr address,
        Bool updates_cache)
{
    return (*byte_for(address) >> address % 8 & 1) &&
           ORIGINAL(vgPlain_search_transtab)(code, sector, entry, address, updates_cache);
}
