#include <string.h>

#include "rows_routines.h"

#define TILE_VECTORS (TILE / LANES)
#define LINE 16 /* floats in a cache line */

INLINE void propagate_block(Matrix m, const Sender *senders, int count, float *activations, int column,
                            int has_removals, int n) {
    vf sums[BLOCK];
    UNROLL for (int i = 0; i < n; i++) sums[i] = vf_set(0.0f);
    for (const Sender *sender = senders; sender < senders + count; sender++) {
        float *weights = m.weights + column + sender->offset, *changes = weights + m.plane_stride;
        const float *owed = sender->owed + column, *coming = m.weights + column + sender[AHEAD].offset;
        vf value = vf_set(sender->value), carry = vf_set(sender->carry), decay = vf_set(sender->decay);
        vf owed_value = vf_set(sender->owed_value);
        UNROLL for (int i = 0; i < n * LANES; i += LINE) {
            prefetch(coming + i + LINE / 2);
            prefetch(coming + i + LINE / 2 + m.plane_stride);
        }
        UNROLL for (int i = 0; i < n; i++) {
            vf delta = vf_load(owed + i * LANES);
            if (has_removals) delta = vf_mul(delta, vf_load(changes + m.plane_stride + i * LANES));
            vf change = vf_mul_add(owed_value, delta, vf_load(changes + i * LANES));
            vf weight = vf_mul_add(carry, change, vf_load(weights + i * LANES));
            vf_store(weights + i * LANES, weight);
            vf_store(changes + i * LANES, vf_mul(decay, change));
            sums[i] = vf_fma(value, weight, sums[i]);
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

/* One pass over the active rows goes back through the tile `behind`, and forward through the tile `ahead`:
 * the arithmetic of the first hides the wait for the memory of the second. */
INLINE void pass(float *behind, const vf *deltas, float *sums, const float *ahead, vf *net, const Sender *senders,
                 int count, int back, int forward, int has_removals) {
    UNROLL for (int i = 0; i < TILE_VECTORS; i++) net[i] = vf_set(0.0f);
    for (const Sender *sender = senders; sender < senders + count; sender++, sums += SUM_LANES) {
        vf value = vf_set(sender->value), carry = vf_set(sender->carry);
        if (forward) {
            const float *row = ahead + sender->offset;
            UNROLL for (int i = 0; i < 2 * TILE; i += LINE) prefetch(ahead + sender[AHEAD].offset + i);
            UNROLL for (int i = 0; i < TILE_VECTORS; i++) {
                vf weight = vf_mul_add(carry, vf_load(row + TILE + i * LANES), vf_load(row + i * LANES));
                net[i] = vf_hold(vf_fma(value, weight, net[i]));
            }
        }
        if (back) {
            float *row = behind + sender->offset;
            vf decay = vf_set(sender->decay), sum[PARTS];
            UNROLL for (int p = 0; p < PARTS; p++) sum[p] = vf_load(sums + p * LANES);
            UNROLL for (int i = 0; i < TILE_VECTORS; i++) {
                float *at = row + i * LANES;
                vf change = vf_hold(vf_load(at + TILE)), weight = vf_mul_add(carry, change, vf_load(at));
                vf delta = has_removals ? vf_mul(deltas[i], vf_load(at + 2 * TILE)) : deltas[i];
                sum[i % PARTS] = vf_hold(vf_mul_add(weight, delta, sum[i % PARTS]));
                vf_store(at, weight);
                vf_store(at + TILE, vf_fma(value, delta, vf_mul(decay, change)));
            }
            UNROLL for (int p = 0; p < PARTS; p++) vf_store(sums + p * LANES, sum[p]);
        }
    }
}

/* Output units do not depend on each other, so a tile goes forward and back while it is in the cache. */
INLINE void learn_tiles(Matrix m, const Sender *senders, int count, const float *targets, const float *rates,
                        int cross_entropy, float *sums, int has_removals) {
    vf net[TILE_VECTORS], deltas[TILE_VECTORS];
    float *tile = m.weights;
    pass(tile, deltas, sums, tile, net, senders, count, 0, 1, has_removals);
    for (int left = m.tiles; left > 0; left--, tile += m.tile_stride, targets += TILE, rates += TILE) {
        UNROLL for (int i = 0; i < TILE_VECTORS; i++) {
            vf output = vf_logistic(net[i]);
            deltas[i] = vf_mul(vf_sub(vf_load(targets + i * LANES), output), vf_load(rates + i * LANES));
            if (!cross_entropy) deltas[i] = vf_mul(deltas[i], vf_slope(output));
        }
        if (left > 1)
            pass(tile, deltas, sums, tile + m.tile_stride, net, senders, count, 1, 1, has_removals);
        else
            pass(tile, deltas, sums, tile, net, senders, count, 1, 0, has_removals);
    }
}

static void learn_outputs(const Matrix *matrix, const Sender *senders, int count, const float *targets,
                          const float *rates, int cross_entropy, float *sums, float *errors) {
    memset(sums, 0, (size_t)count * SUM_LANES * sizeof(float));
    if (matrix->has_removals)
        learn_tiles(*matrix, senders, count, targets, rates, cross_entropy, sums, 1);
    else
        learn_tiles(*matrix, senders, count, targets, rates, cross_entropy, sums, 0);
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
