#ifndef WORDSIM_ROWS_ROUTINES_H
#define WORDSIM_ROWS_ROUTINES_H

#include "vector_math.h"

/* Two rows of this many accumulators fit the sixteen registers of AVX2. */
#define BLOCK 6

/* Runs `statement` on even blocks of columns: `column` is the first float, and `n` a constant count of vectors. */
#define FOR_BLOCKS(width, statement)                                                                        \
    for (int left = vectors_for(width), column = 0, size; left > 0; left -= size, column += size * LANES) { \
        size = left <= BLOCK ? left : left <= 2 * BLOCK ? (left + 1) / 2 : BLOCK - 1;                       \
        switch (size) {                                                                                     \
        case 1: { enum { n = 1 }; statement; break; }                                                       \
        case 2: { enum { n = 2 }; statement; break; }                                                       \
        case 3: { enum { n = 3 }; statement; break; }                                                       \
        case 4: { enum { n = 4 }; statement; break; }                                                       \
        case 5: { enum { n = 5 }; statement; break; }                                                       \
        default: { enum { n = 6 }; statement; }                                                             \
        }                                                                                                   \
    }

INLINE void accumulate(vf *sums, float value, const float *row, int n) {
    UNROLL for (int i = 0; i < n; i++) sums[i] = vf_fma(vf_set(value), vf_load(row + i * LANES), sums[i]);
}

/* Adds weighted rows to `sums`: the listed ones or, without a list, the first `count`.
 * Odd rows go to a second set of sums, which halves the chain of dependent additions. */
INLINE void add_rows(vf *sums, const float *matrix, ptrdiff_t stride, const int32_t *rows, const float *values,
                     int count, int n) {
    vf odd[BLOCK];
    int k = 0;
    UNROLL for (int i = 0; i < n; i++) odd[i] = vf_set(0.0f);
    for (; k + 1 < count; k += 2) {
        accumulate(sums, values[k], matrix + (rows ? rows[k] : k) * stride, n);
        accumulate(odd, values[k + 1], matrix + (rows ? rows[k + 1] : k + 1) * stride, n);
    }
    if (k < count) accumulate(sums, values[k], matrix + (rows ? rows[k] : k) * stride, n);
    UNROLL for (int i = 0; i < n; i++) sums[i] = vf_add(sums[i], odd[i]);
}

INLINE void combine_block(float *out, const float *matrix, ptrdiff_t stride, const int32_t *rows,
                          const float *values, int count, int n) {
    vf sums[BLOCK];
    UNROLL for (int i = 0; i < n; i++) sums[i] = vf_set(0.0f);
    add_rows(sums, matrix, stride, rows, values, count, n);
    UNROLL for (int i = 0; i < n; i++) vf_store(out + i * LANES, sums[i]);
}

static void combine(float *out, const float *matrix, ptrdiff_t stride, const int32_t *rows, const float *values,
                    int count, int width) {
    FOR_BLOCKS(width, combine_block(out + column, matrix + column, stride, rows, values, count, n))
}

/* The compiler vectorises this for the target. */
static void expand(float *out, const uint8_t *flags, float off, float on, int count) {
    for (int i = 0; i < count; i++) out[i] = flags[i] ? on : off;
}

static void logistic(float *values, int width) {
    for (int i = 0; i < width; i += LANES) vf_store(values + i, vf_logistic(vf_load(values + i)));
}

static void catch_up(const Matrix *matrix, int row, float carry, float decay) {
    const Matrix m = *matrix;
    for (int tile = 0; tile < m.tiles; tile++) {
        float *weights = m.weights + tile * m.tile_stride + row * m.row_stride, *changes = weights + m.plane_stride;
        for (int i = 0; i < m.tile_width; i += LANES) {
            vf change = vf_load(changes + i);
            vf_store(weights + i, vf_fma(vf_set(carry), change, vf_load(weights + i)));
            vf_store(changes + i, vf_mul(vf_set(decay), change));
        }
    }
}

static const RowRoutines row_routines = {combine, expand, logistic, catch_up};

#endif
