#include "rows_routines.h"

INLINE void advance_block(const float *weights, ptrdiff_t stride, const float *previous, int count, float *state,
                          int n) {
    vf sums[BLOCK];
    UNROLL for (int i = 0; i < n; i++) sums[i] = vf_load(state + i * LANES);
    add_rows(sums, weights, stride, NULL, previous, count, n);
    UNROLL for (int i = 0; i < n; i++) vf_store(state + i * LANES, vf_logistic(sums[i]));
}

static void advance(const Matrix *context, const float *previous, float *state) {
    const Matrix m = *context;
    int count = previous ? m.rows : 0;
    FOR_BLOCKS(m.columns, advance_block(m.weights + column, m.row_stride, previous, count, state + column, n))
}

/* Products take several steps at once: as many as there are registers for, given `n` vectors a step. */
#define MOST_STEPS 6
#define FITTING(n) ((REGISTERS - 2) / ((n) + 1))
#define STEPS_FOR(n) (FITTING(n) > MOST_STEPS ? MOST_STEPS : FITTING(n))

INLINE void emit_block(Matrix m, Steps states, Steps out, int first, int column, int steps, int n) {
    const float *sent = states.values + first * states.stride - 1, *weights = m.weights + column;
    vf sums[MOST_STEPS][BLOCK];
    UNROLL for (int t = 0; t < steps; t++) {
        UNROLL for (int i = 0; i < n; i++) sums[t][i] = vf_set(0.0f);
    }
    for (int row = 0; row < m.rows; row++, weights += m.row_stride) {
        UNROLL for (int i = 0; i < n; i++) {
            vf weight = vf_hold(vf_load(weights + i * LANES));
            UNROLL for (int t = 0; t < steps; t++)
                sums[t][i] = vf_fma(vf_set(sent[t * states.stride + row]), weight, sums[t][i]);
        }
    }
    UNROLL for (int t = 0; t < steps; t++) {
        UNROLL for (int i = 0; i < n; i++)
            vf_store(out.values + (first + t) * out.stride + column + i * LANES, sums[t][i]);
    }
}

INLINE void softmax_of(float *values, const float *live, int width) {
    float lanes[LANES];
    vf top = vf_set(-1e30f), parts[PARTS];
    for (int i = 0; i < width; i += LANES) {
        vf padding = vf_sub(vf_set(1.0f), vf_load(live + i));
        top = vf_max(top, vf_fma(padding, vf_set(-1e30f), vf_load(values + i)));
    }
    vf_store(lanes, top);
    UNROLL for (int half = LANES / 2; half > 0; half /= 2) {
        UNROLL for (int i = 0; i < half; i++) lanes[i] = lanes[i] > lanes[i + half] ? lanes[i] : lanes[i + half];
    }
    UNROLL for (int p = 0; p < PARTS; p++) {
        parts[p] = vf_set(0.0f);
        for (int i = p * LANES; i < width; i += SUM_LANES) {
            vf power = vf_mul(vf_load(live + i), vf_exp(vf_sub(vf_load(values + i), vf_set(lanes[0]))));
            vf_store(values + i, power);
            parts[p] = vf_add(parts[p], power);
        }
    }
    vf share = vf_div(vf_set(1.0f), vf_total(parts));
    for (int i = 0; i < width; i += LANES) vf_store(values + i, vf_mul(share, vf_load(values + i)));
}

static void emit(const Matrix *output, const Steps *states, int steps, int softmax, const float *live,
                 const Steps *activations) {
    const Matrix m = *output;
    const Steps in = *states, out = *activations;
    FOR_BLOCKS(m.columns, FOR_PIECES(first, count, steps, STEPS_FOR(n), emit_block(m, in, out, first, column, count, n)))
    if (softmax)
        for (int step = 0; step < steps; step++) softmax_of(out.values + step * out.stride, live, m.columns);
    else
        logistic(out.values, (int)(steps * out.stride));
}

static void output_deltas(float *activations, const float *targets, const float *live, float rate, int softmax,
                          int width) {
    for (int i = 0; i < width; i += LANES) {
        vf activation = vf_load(activations + i);
        vf delta = vf_mul(vf_sub(vf_load(targets + i), activation), vf_mul(vf_set(rate), vf_load(live + i)));
        vf_store(activations + i, softmax ? delta : vf_mul(delta, vf_slope(activation)));
    }
}

/* Adds the products of `height` rows with `deltas` to one part of each row's logical lanes. */
INLINE void add_products(vf *sums, const float *rows, ptrdiff_t stride, const float *deltas, int width, int part,
                         int height) {
    for (int i = part * LANES; i < width; i += SUM_LANES) {
        vf delta = vf_load(deltas + i);
        const float *row = rows + i;
        UNROLL for (int r = 0; r < height; r++) {
            if (r % 4 == 0) conceal(row);
            sums[r] = vf_fma(vf_load(row + r % 4 * stride), delta, sums[r]);
            if (r % 4 == 3) row += 4 * stride;
        }
    }
}

/* Both of a unit's errors share one sum, since totalling its lanes costs as much as the products. */
INLINE void retreat_block(Matrix output, Matrix context, const float *output_deltas, const float *next,
                          const float *state, float *deltas, int unit, int height) {
    vf folded[LANES], parts[LANES][PARTS];
    UNROLL for (int p = 0; p < PARTS; p++) {
        vf sums[LANES];
        UNROLL for (int r = 0; r < LANES; r++) sums[r] = vf_set(0.0f);
        add_products(sums, output.weights + (unit + 1) * output.row_stride, output.row_stride, output_deltas,
                     output.columns, p, height);
        add_products(sums, context.weights + unit * context.row_stride, context.row_stride, next,
                     next ? context.columns : 0, p, height);
        UNROLL for (int r = 0; r < LANES; r++) parts[r][p] = sums[r];
    }
    UNROLL for (int r = 0; r < LANES; r++) folded[r] = vf_fold(parts[r]);
    vf_store(deltas + unit, vf_mul(vf_totals(folded), vf_slope(vf_load(state + unit))));
}

static void retreat(const Matrix *output, const Matrix *context, const float *output_deltas, const float *next,
                    const float *state, float *deltas) {
    for (int unit = 0, units = context->rows; unit < units; unit += LANES) {
        if (units - unit > LANES / 2)
            retreat_block(*output, *context, output_deltas, next, state, deltas, unit, LANES);
        else
            retreat_block(*output, *context, output_deltas, next, state, deltas, unit, LANES / 2);
    }
}

/* The deltas of some steps stay in registers while the rows stream past. */
INLINE void update_block(Matrix m, Steps senders, Steps deltas, int first, int column, float momentum, int is_last,
                         int steps, int n) {
    const float *sent = senders.values + first * senders.stride;
    float *weights = m.weights + column, *changes = weights + m.plane_stride;
    vf held[MOST_STEPS][BLOCK], decay = vf_set(first ? 1.0f : momentum);
    UNROLL for (int t = 0; t < steps; t++) {
        UNROLL for (int i = 0; i < n; i++)
            held[t][i] = vf_load(deltas.values + (first + t) * deltas.stride + column + i * LANES);
    }
    for (int row = 0; row < m.rows; row++, weights += m.row_stride, changes += m.row_stride) {
        vf sums[BLOCK];
        UNROLL for (int i = 0; i < n; i++) sums[i] = vf_mul(decay, vf_load(changes + i * LANES));
        UNROLL for (int t = 0; t < steps; t++) {
            vf value = vf_set(sent[t * senders.stride + row]);
            UNROLL for (int i = 0; i < n; i++) sums[i] = vf_fma(value, held[t][i], sums[i]);
        }
        UNROLL for (int i = 0; i < n; i++) vf_store(changes + i * LANES, sums[i]);
        if (is_last) {
            UNROLL for (int i = 0; i < n; i++)
                vf_store(weights + i * LANES, vf_add(vf_load(weights + i * LANES), sums[i]));
        }
    }
}

static void update(const Matrix *matrix, const Steps *senders, const Steps *deltas, int steps, float momentum) {
    const Matrix m = *matrix;
    const Steps from = *senders, to = *deltas;
    FOR_BLOCKS_OF(REGISTERS / MOST_STEPS, m.columns, FOR_PIECES(first, count, steps, MOST_STEPS,
        update_block(m, from, to, first, column, momentum, first + count == steps, count, n)))
}

static void nudge(const Matrix *matrix, int row, float value, const float *deltas) {
    float *changes = matrix->weights + matrix->plane_stride + row * matrix->row_stride;
    for (int i = 0, width = matrix->columns; i < width; i += LANES)
        vf_store(changes + i, vf_fma(vf_set(value), vf_load(deltas + i), vf_load(changes + i)));
}

#include "srn_gated_routines.h"

static const SrnRoutines srn_routines = {advance, emit, output_deltas, retreat, update, nudge, &gated_routines};
