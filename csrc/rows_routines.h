#ifndef WORDSIM_ROWS_ROUTINES_H
#define WORDSIM_ROWS_ROUTINES_H

#include "vector_math.h"

/* Two rows of this many accumulators fit the sixteen registers of AVX2. */
#define BLOCK 6

/* Runs `statement` with `name` a constant equal to `value`, which is from 1 to `most`, and at most 6. */
#define WITH_CONSTANT(name, value, most, ...)                           \
    switch (value) {                                                    \
    case 1: { enum { name = 1 }; __VA_ARGS__; } break;                  \
    case 2: if (2 <= (most)) { enum { name = 2 }; __VA_ARGS__; } break; \
    case 3: if (3 <= (most)) { enum { name = 3 }; __VA_ARGS__; } break; \
    case 4: if (4 <= (most)) { enum { name = 4 }; __VA_ARGS__; } break; \
    case 5: if (5 <= (most)) { enum { name = 5 }; __VA_ARGS__; } break; \
    default: if (6 <= (most)) { enum { name = 6 }; __VA_ARGS__; }       \
    }

/* The last two pieces are about equal, since a small one makes poor use of the pipelines. */
INLINE int piece_size(int left, int most) { return left <= most ? left : left < 2 * most ? (left + 1) / 2 : most; }

/* Cuts `total` into pieces of at most `most`, and runs `statement` on each: it starts at `first`, and its size
 * is the constant `name`. */
#define FOR_PIECES(first, name, total, most, ...)                            \
    for (int first = 0, name##_left = (total), name##_size; name##_left > 0; \
         name##_left -= name##_size, first += name##_size) {                 \
        name##_size = piece_size(name##_left, most);                         \
        WITH_CONSTANT(name, name##_size, most, __VA_ARGS__)                  \
    }

/* Runs `statement` on blocks of columns: `column` is the first float, and `n` a constant count of vectors. */
#define FOR_BLOCKS_OF(most, width, ...) \
    FOR_PIECES(vector, n, vectors_for(width), most, const int column = vector * LANES; __VA_ARGS__)
#define FOR_BLOCKS(width, ...) FOR_BLOCKS_OF(BLOCK, width, __VA_ARGS__)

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

static void logistic(float *values, int width) {
    for (int i = 0; i < width; i += LANES) vf_store(values + i, vf_logistic(vf_load(values + i)));
}

static void catch_up(const Matrix *matrix, int row, float coast, float decay) {
    const Matrix m = *matrix;
    for (int tile = 0; tile < m.tiles; tile++) {
        float *weights = m.weights + tile * m.tile_stride + row * m.row_stride, *changes = weights + m.plane_stride;
        for (int i = 0; i < m.tile_width; i += LANES) {
            vf change = vf_load(changes + i);
            vf_store(weights + i, vf_fma(vf_set(coast), change, vf_load(weights + i)));
            vf_store(changes + i, vf_mul(vf_set(decay), change));
        }
    }
}

static const RowRoutines row_routines = {combine, logistic, catch_up};

#endif
