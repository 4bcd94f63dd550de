#include <string.h>

#include "vector_math.h"

#define TILE_VECTORS (TILE / LANES)

INLINE void tile_activations(vf *activations, const float *tile, const Sender *senders, int count) {
    UNROLL for (int i = 0; i < TILE_VECTORS; i++) activations[i] = vf_set(0.0f);
    for (const Sender *sender = senders; sender < senders + count; sender++) {
        const float *row = tile + sender->offset;
        UNROLL for (int i = 0; i < TILE_VECTORS; i++) {
            vf weight = vf_fma(vf_set(sender->carry), vf_load(row + TILE + i * LANES), vf_load(row + i * LANES));
            activations[i] = vf_fma(vf_set(sender->value), weight, activations[i]);
        }
    }
    UNROLL for (int i = 0; i < TILE_VECTORS; i++) activations[i] = vf_logistic(activations[i]);
}

/* One pass catches each row up, adds its share of the backward sum (if `sums` is given) and updates it. */
INLINE void tile_update(float *tile, ptrdiff_t next_tile, const Sender *senders, int count, const vf *deltas,
                        float *sums, int has_removals) {
    for (int k = 0; k < count; k++) {
        float *row = tile + senders[k].offset;
        vf value = vf_set(senders[k].value), carry = vf_set(senders[k].carry), decay = vf_set(senders[k].decay);
        vf sum[PARTS];
        UNROLL for (int i = 0; i < 2 * TILE; i += 16) prefetch(row + next_tile + i);
        UNROLL for (int p = 0; p < PARTS; p++) sum[p] = sums ? vf_load(sums + k * SUM_LANES + p * LANES) : value;
        UNROLL for (int i = 0; i < TILE_VECTORS; i++) {
            float *at = row + i * LANES;
            vf change = vf_load(at + TILE), weight = vf_fma(carry, change, vf_load(at));
            vf delta = has_removals ? vf_mul(deltas[i], vf_load(at + 2 * TILE)) : deltas[i];
            sum[i % PARTS] = vf_fma(weight, delta, sum[i % PARTS]);
            change = vf_fma(value, delta, vf_mul(decay, change));
            vf_store(at + TILE, change);
            vf_store(at, vf_add(weight, change));
        }
        if (sums) {
            UNROLL for (int p = 0; p < PARTS; p++) vf_store(sums + k * SUM_LANES + p * LANES, sum[p]);
        }
    }
}

INLINE void update_tile_of(const Matrix *matrix, int tile, const Sender *senders, int count, const vf *deltas,
                           float *sums) {
    float *start = matrix->weights + tile * matrix->tile_stride;
    ptrdiff_t next_tile = tile + 1 < matrix->tiles ? matrix->tile_stride : 0;
    if (matrix->has_removals)
        tile_update(start, next_tile, senders, count, deltas, sums, 1);
    else
        tile_update(start, next_tile, senders, count, deltas, sums, 0);
}

static void propagate(const Matrix *matrix, const Sender *senders, int count, float *activations) {
    for (int tile = 0; tile < matrix->tiles; tile++) {
        vf values[TILE_VECTORS];
        tile_activations(values, matrix->weights + tile * matrix->tile_stride, senders, count);
        UNROLL for (int i = 0; i < TILE_VECTORS; i++) vf_store(activations + tile * TILE + i * LANES, values[i]);
    }
}

/* Output units do not depend on each other, so a tile goes forward and back while it is in the cache. */
static void learn_outputs(const Matrix *matrix, const Sender *senders, int count, const float *targets,
                          const float *rates, int cross_entropy, float *sums, float *errors) {
    memset(sums, 0, (size_t)count * SUM_LANES * sizeof(float));
    for (int tile = 0; tile < matrix->tiles; tile++) {
        vf outputs[TILE_VECTORS], deltas[TILE_VECTORS];
        tile_activations(outputs, matrix->weights + tile * matrix->tile_stride, senders, count);
        UNROLL for (int i = 0; i < TILE_VECTORS; i++) {
            int column = tile * TILE + i * LANES;
            deltas[i] = vf_mul(vf_sub(vf_load(targets + column), outputs[i]), vf_load(rates + column));
            if (!cross_entropy) deltas[i] = vf_mul(deltas[i], vf_slope(outputs[i]));
        }
        update_tile_of(matrix, tile, senders, count, deltas, sums);
    }
    for (int k = 0; k < count; k += LANES) {
        vf folded[LANES], parts[PARTS];
        UNROLL for (int i = 0; i < LANES; i++) {
            UNROLL for (int p = 0; p < PARTS; p++) parts[p] = vf_load(sums + (k + i) * SUM_LANES + p * LANES);
            folded[i] = vf_fold(parts);
        }
        vf_store(errors + k, vf_totals(folded));
    }
}

static void adjust(const Matrix *matrix, const Sender *senders, int count, const float *deltas) {
    for (int tile = 0; tile < matrix->tiles; tile++) {
        vf values[TILE_VECTORS];
        UNROLL for (int i = 0; i < TILE_VECTORS; i++) values[i] = vf_load(deltas + tile * TILE + i * LANES);
        update_tile_of(matrix, tile, senders, count, values, NULL);
    }
}

static const BackpropRoutines backprop_routines = {propagate, learn_outputs, adjust};
