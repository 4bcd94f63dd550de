#include <string.h>

#include "rows_routines.h"

#define TILE_VECTORS (TILE / LANES)
#define LINE 16 /* floats in a cache line */

/* With AVX-512 a row of a tile is so short that four at a time are a tenth faster. With AVX2 they are slower. */
#if defined(TARGET_AVX512) && defined(__GNUC__)
#define UNROLL_SENDERS _Pragma("GCC unroll 4")
#else
#define UNROLL_SENDERS
#endif

INLINE void propagate_block(Matrix m, const Sender *senders, int count, float *activations, int column,
                            int has_removals, int n) {
    vf sums[BLOCK];
    UNROLL for (int i = 0; i < n; i++) sums[i] = vf_set(0.0f);
    for (const Sender *sender = senders; sender < senders + count; sender++) {
        float *weights = m.weights + column + sender->offset, *changes = weights + m.plane_stride;
        const float *pending_deltas = sender->pending_deltas + column, *coming = m.weights + column + sender[AHEAD].offset;
        vf activation = vf_set(sender->activation), coast = vf_set(sender->coast), decay = vf_set(sender->decay);
        vf pending_input = vf_set(sender->pending_input);
        UNROLL for (int i = 0; i < n * LANES; i += LINE) {
            prefetch(coming + i);
            prefetch(coming + i + m.plane_stride);
        }
        UNROLL for (int i = 0; i < n; i++) {
            vf delta = vf_load(pending_deltas + i * LANES);
            if (has_removals) delta = vf_mul(delta, vf_load(changes + m.plane_stride + i * LANES));
            vf change = vf_mul_add(pending_input, delta, vf_load(changes + i * LANES));
            vf weight = vf_mul_add(coast, change, vf_load(weights + i * LANES));
            vf_store(weights + i * LANES, weight);
            vf_store(changes + i * LANES, vf_mul(decay, change));
            sums[i] = vf_fma(activation, weight, sums[i]);
        }
    }
    UNROLL for (int i = 0; i < n; i++) vf_store(activations + column + i * LANES, vf_logistic(sums[i]));
}

static void propagate(const Matrix *matrix, const Sender *senders, int count, float *activations) {
    const Matrix m = *matrix;
    if (m.has_removals)
        FOR_BLOCKS(m.columns, propagate_block(m, senders, count, activations, column, 1, n))
    else
        FOR_BLOCKS(m.columns, propagate_block(m, senders, count, activations, column, 0, n))
}

/* Adds a sender's part to the net inputs of one tile. It reads the row as if it were up to date. */
INLINE void send_forward(const float *tile, const Sender *sender, vf *net) {
    const float *row = tile + sender->offset;
    vf activation = vf_set(sender->activation), coast = vf_set(sender->coast);
    UNROLL for (int i = 0; i < 2 * TILE; i += LINE) prefetch(tile + sender[AHEAD].offset + i);
    UNROLL for (int i = 0; i < TILE_VECTORS; i++) {
        vf weight = vf_mul_add(coast, vf_load(row + TILE + i * LANES), vf_load(row + i * LANES));
        net[i] = vf_hold(vf_fma(activation, weight, net[i]));
    }
}

/* The delta rule for a sender's row of one tile: its error gains w * delta, and v = decay * v + activation * delta. */
INLINE void send_back(float *tile, const Sender *sender, const vf *deltas, float *error, int has_removals) {
    float *row = tile + sender->offset;
    vf activation = vf_set(sender->activation), coast = vf_set(sender->coast), decay = vf_set(sender->decay);
    vf sum[PARTS];
    UNROLL for (int p = 0; p < PARTS; p++) sum[p] = vf_load(error + p * LANES);
    UNROLL for (int i = 0; i < TILE_VECTORS; i++) {
        float *at = row + i * LANES;
        vf change = vf_hold(vf_load(at + TILE)), weight = vf_mul_add(coast, change, vf_load(at));
        vf delta = has_removals ? vf_mul(deltas[i], vf_load(at + 2 * TILE)) : deltas[i];
        sum[i % PARTS] = vf_hold(vf_mul_add(weight, delta, sum[i % PARTS]));
        vf_store(at, weight);
        vf_store(at + TILE, vf_fma(activation, delta, vf_mul(decay, change)));
    }
    UNROLL for (int p = 0; p < PARTS; p++) vf_store(error + p * LANES, sum[p]);
}

/* Turns a tile's net inputs into its deltas, and clears them for the next tile. */
INLINE void tile_deltas(Lesson lesson, int column, vf *net, vf *deltas) {
    UNROLL for (int i = 0; i < TILE_VECTORS; i++, column += LANES) {
        vf output = vf_logistic(lesson.extra_input ? vf_add(net[i], vf_load(lesson.extra_input + column)) : net[i]);
        deltas[i] = vf_mul(vf_sub(vf_load(lesson.targets + column), output), vf_load(lesson.rates + column));
        if (!lesson.cross_entropy) deltas[i] = vf_mul(deltas[i], vf_slope(output));
        net[i] = vf_set(0.0f);
    }
}

/* Output units do not depend on each other, so a tile goes forward and back while it is in the cache.
 * Going back through one tile hides the wait for the memory of the next. */
INLINE void learn_tiles(Matrix m, const Sender *senders, int count, Lesson lesson, float *sums, int has_removals) {
    vf net[TILE_VECTORS], deltas[TILE_VECTORS];
    float *tile = m.weights;
    int column = 0;
    UNROLL for (int i = 0; i < TILE_VECTORS; i++) net[i] = vf_set(0.0f);
    for (int k = 0; k < count; k++) send_forward(tile, senders + k, net);
    for (; column + TILE < m.columns; column += TILE, tile += m.tile_stride) {
        tile_deltas(lesson, column, net, deltas);
        UNROLL_SENDERS for (ptrdiff_t k = 0; k < count; k++) {
            const Sender *sender = senders + k;
            send_forward(tile + m.tile_stride, sender, net);
            send_back(tile, sender, deltas, sums + k * SUM_LANES, has_removals);
        }
    }
    tile_deltas(lesson, column, net, deltas);
    for (int k = 0; k < count; k++) send_back(tile, senders + k, deltas, sums + k * SUM_LANES, has_removals);
}

static void learn_outputs(const Matrix *matrix, const Sender *senders, int count, const Lesson *lesson, float *sums,
                          float *errors) {
    memset(sums, 0, (size_t)count * SUM_LANES * sizeof(float));
    if (matrix->has_removals)
        learn_tiles(*matrix, senders, count, *lesson, sums, 1);
    else
        learn_tiles(*matrix, senders, count, *lesson, sums, 0);
    for (int k = 0; k < count; k += LANES) {
        vf folded[LANES], parts[PARTS];
        UNROLL for (int i = 0; i < LANES; i++) {
            UNROLL for (int p = 0; p < PARTS; p++) parts[p] = vf_load(sums + (k + i) * SUM_LANES + p * LANES);
            folded[i] = vf_fold(parts);
        }
        vf_store(errors + k, vf_totals(folded));
    }
}

static const BackpropRoutines backprop_routines = {propagate, learn_outputs};
