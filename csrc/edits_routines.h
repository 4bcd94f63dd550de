#ifndef WORDSIM_EDITS_ROUTINES_H
#define WORDSIM_EDITS_ROUTINES_H

#include "vector.h"

#define PLANE_VECTORS (EDIT_PLANE / DOUBLE_LANES)
/* Visits each vector of a plane: it is the v-th, and starts at `at`. */
#define OVER_PLANE UNROLL for (int v = 0, at = 0; v < PLANE_VECTORS; v++, at += DOUBLE_LANES)

INLINE vb vb_not(vb a) { return vb_xor(a, vb_set(~(uint64_t)0)); }
INLINE void edit_store(uint64_t *place, vb bits) { vb_store((uint8_t *)place, bits); }

INLINE int edit_any(const vb *plane) {
    vb any = vb_set(0);
    OVER_PLANE any = vb_or(any, plane[v]);
    return vb_any(any);
}

/* Takes one from the spare edits of the words in `spent`. Those that had none left are no longer `near`. */
INLINE void edit_spend(uint64_t *spare, int digits, vb *spent, vb *near) {
    for (int digit = 0; digit < digits; digit++, spare += EDIT_PLANE) OVER_PLANE {
        vb before = vb_load(spare + at);
        edit_store(spare + at, vb_xor(before, spent[v]));
        spent[v] = vb_and_not(spent[v], before);
    }
    OVER_PLANE near[v] = vb_and_not(near[v], spent[v]);
}

/* One cell of the table. `down` holds the step down into the cell on its left, and then that into this one.
 * `rises` and `falls` hold the step across into the cell above, and then that into this one. */
INLINE void edit_cell(const uint64_t *same, uint64_t *down, vb *rises, vb *falls, vb *grown) {
    OVER_PLANE {
        vb down_rises = vb_load(down + at), down_falls = vb_load(down + EDIT_PLANE + at);
        vb level = vb_or(vb_or(vb_load(same + at), down_falls), falls[v]);
        edit_store(down + at, vb_or(falls[v], vb_not(vb_or(level, rises[v]))));
        edit_store(down + EDIT_PLANE + at, vb_and(level, rises[v]));
        rises[v] = vb_or(down_falls, vb_not(vb_or(level, down_rises)));
        falls[v] = vb_and(level, down_rises);
        grown[v] = vb_not(level);
    }
}

/* Leaves in `near` the words with no more than `spare` edits beyond the difference in length, and in the
 * tile's digits how many of those each did not need. Returns whether there are any. */
INLINE int edit_search(const EditTile *tile, const int32_t *item, int length, int spare, int digits, vb *near) {
    const vb all = vb_set(~(uint64_t)0), none = vb_set(0);
    const int longer_by = tile->length - length;
    /* A path that strays from the diagonals between the table's two corners pays to go and to come back. */
    const int above = (longer_by > 0 ? longer_by : 0) + spare / 2, below = above - longer_by;
    for (int digit = 0; digit < digits; digit++)
        OVER_PLANE edit_store(tile->digits + digit * EDIT_PLANE + at, spare >> digit & 1 ? all : none);
    OVER_PLANE near[v] = vb_load(tile->present + at);
    for (int j = 0, entered = 0; j < tile->length; j++) {
        const uint64_t *has = tile->has + (ptrdiff_t)j * tile->symbols * EDIT_PLANE;
        vb rises[PLANE_VECTORS], falls[PLANE_VECTORS], grown[PLANE_VECTORS];
        /* Every step into the band from outside rises. */
        for (; entered < length && entered <= j + below; entered++) OVER_PLANE {
            edit_store(tile->steps + 2 * entered * EDIT_PLANE + at, all);
            edit_store(tile->steps + (2 * entered + 1) * EDIT_PLANE + at, none);
        }
        OVER_PLANE rises[v] = all, falls[v] = none;
        for (int i = j > above ? j - above : 0; i < entered; i++) {
            edit_cell(has + item[i] * EDIT_PLANE, tile->steps + 2 * i * EDIT_PLANE, rises, falls, grown);
            if (i == j - longer_by) {
                edit_spend(tile->digits, digits, grown, near);
                if (!edit_any(near)) return 0;
            }
        }
    }
    return 1;
}

INLINE void edit_insert(int16_t *least, ptrdiff_t kept, int distance) {
    ptrdiff_t place = kept - 1;
    for (; place > 0 && least[place - 1] > distance; place--) least[place] = least[place - 1];
    least[place] = (int16_t)distance;
}

static void edit_lower(const EditTile *given, const int32_t *item, int length, int16_t *least, ptrdiff_t kept) {
    const EditTile copy = *given, *tile = &copy;
    const int longest = length > tile->length ? length : tile->length, gap = 2 * longest - length - tile->length;
    const int most = least[kept - 1] > longest ? longest : least[kept - 1] - 1;
    int digits = 0;
    vb near[PLANE_VECTORS];
    while ((most - gap) >> digits) digits++;
    if (!edit_search(tile, item, length, most - gap, digits, near)) return;
    /* Nearest first, so that few of many words need be looked at. */
    for (int distance = gap; distance <= most && distance < least[kept - 1]; distance++) {
        uint64_t found[EDIT_PLANE];
        vb matching[PLANE_VECTORS];
        OVER_PLANE matching[v] = near[v];
        for (int digit = 0; digit < digits; digit++) OVER_PLANE {
            vb wanted = vb_set((most - distance) >> digit & 1 ? ~(uint64_t)0 : 0);
            matching[v] = vb_and_not(matching[v], vb_xor(wanted, vb_load(tile->digits + digit * EDIT_PLANE + at)));
        }
        if (!edit_any(matching)) continue;
        OVER_PLANE edit_store(found + at, matching[v]);
        for (int k = 0; k < EDIT_PLANE; k++)
            for (uint64_t bits = found[k]; bits && distance < least[kept - 1]; bits &= bits - 1)
                edit_insert(least, kept, distance);
    }
}

static const EditRoutines edit_routines = {edit_lower};

#endif
