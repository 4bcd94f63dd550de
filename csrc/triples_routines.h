#include "vector.h"

#define BLOCK_VECTORS (TRIPLE_WORDS / DOUBLE_LANES)

static void match(uint8_t *flags, int units, const uint64_t *masks, int symbols, const int32_t *codes, int length) {
    const int boundary = symbols - 1;
    vb bits[BLOCK_VECTORS];
    UNROLL for (int k = 0; k < BLOCK_VECTORS; k++) bits[k] = vb_set(0);
    for (int i = 0, before = boundary; i < length; before = codes[i++]) {
        const uint64_t *left = masks + before * TRIPLE_WORDS, *middle = masks + (symbols + codes[i]) * TRIPLE_WORDS;
        const uint64_t *right = masks + (2 * symbols + (i + 1 < length ? codes[i + 1] : boundary)) * TRIPLE_WORDS;
        UNROLL for (int k = 0, at = 0; k < BLOCK_VECTORS; k++, at += DOUBLE_LANES)
            bits[k] = vb_or(bits[k], vb_and(vb_and(vb_load(left + at), vb_load(middle + at)), vb_load(right + at)));
    }
    for (int first = 0; first < units; first += 64) {
        UNROLL for (int k = 0; k < BLOCK_VECTORS; k++) {
            vb_store(flags + first + 8 * DOUBLE_LANES * k, vb_and(bits[k], vb_set(0x0101010101010101)));
            bits[k] = vb_halve(bits[k]);
        }
    }
}

static const TripleRoutines triple_routines = {match};
