#include "tool/simulate/misses.h"

#include "tool/simulate/levels.h"

static inline bool hits_first_level(enum side side, Addr address, uint32_t size, uint64_t time)
{
    struct first_level *level = &levels.first[side];
    if (!levels.is_stamped[side]) return cache_access(&level->plain, address, size);
    uint64_t line = address >> level->stamped.map.line_bits;
    uint64_t last = (address + size - 1) >> level->stamped.map.line_bits;
    bool hit = true;
    do hit &= stamped_touch(&level->stamped, line, time);
    while (line++ < last);
    return hit;
}

void misses_simulate(struct site *site, Addr lowest_address, uint64_t time)
{
    enum side side = site->shape.kind == SITE_FETCH ? SIDE_CODE : SIDE_DATA;
    for (unsigned left = site->shape.run_length; left > 0; left--, site = site_after(site)) {
        struct site_shape shape = site->shape;
        Addr address = lowest_address + shape.run_offset;
        if (hits_first_level(side, address, shape.size, time)) continue;
        site_charge_slot(site, SLOT_L1_MISSES, EVENT_I1MR + shape.kind, 1);
        if (!cache_access(&levels.last, address, shape.size))
            site_charge_slot(site, SLOT_LL_MISSES, EVENT_ILMR + shape.kind, 1);
    }
}
