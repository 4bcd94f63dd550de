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

/* sums[r] += sum over k of a[r * across + k * along] * row k of b, for `height` of one or two. */
INLINE void multiply(vf sums[2][BLOCK], const float *a, ptrdiff_t across, ptrdiff_t along, const float *b,
                     ptrdiff_t stride, int count, int height, int n) {
    for (int k = 0; k < count; k++, a += along, b += stride) {
        vf first = vf_set(a[0]), last = vf_set(a[(height - 1) * across]);
        UNROLL for (int i = 0; i < n; i++) {
            vf row = vf_hold(vf_load(b + i * LANES));
            sums[0][i] = vf_fma(first, row, sums[0][i]);
            if (height == 2) sums[1][i] = vf_fma(last, row, sums[1][i]);
        }
    }
}

/* Runs `statement` on rows two at a time, with `height` a constant. */
#define FOR_PAIRS(row, count, statement)                                   \
    for (int row = 0; row < (count); row += 2) {                           \
        if (row + 1 < (count)) { enum { height = 2 }; statement; }         \
        else { enum { height = 1 }; statement; }                           \
    }

INLINE void emit_block(Matrix m, Steps states, Steps out, int step, int column, int height, int n) {
    vf sums[2][BLOCK];
    UNROLL for (int i = 0; i < n; i++) sums[0][i] = sums[1][i] = vf_set(0.0f);
    multiply(sums, states.values + step * states.stride - 1, states.stride, 1, m.weights + column, m.row_stride,
             m.rows, height, n);
    UNROLL for (int r = 0; r < height; r++) {
        UNROLL for (int i = 0; i < n; i++)
            vf_store(out.values + (step + r) * out.stride + column + i * LANES, sums[r][i]);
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
    FOR_BLOCKS(m.columns, FOR_PAIRS(step, steps, emit_block(m, in, out, step, column, height, n)))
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

/* The dot products of LANES rows with `deltas`. */
INLINE vf row_dots(const float *rows, ptrdiff_t stride, const float *deltas, int width) {
    vf sums[LANES][PARTS], folded[LANES];
    UNROLL for (int p = 0; p < PARTS; p++) {
        UNROLL for (int r = 0; r < LANES; r++) sums[r][p] = vf_set(0.0f);
        for (int i = p * LANES; i < width; i += SUM_LANES) {
            vf delta = vf_load(deltas + i);
            UNROLL for (int r = 0; r < LANES; r++) sums[r][p] = vf_fma(vf_load(rows + r * stride + i), delta, sums[r][p]);
        }
    }
    UNROLL for (int r = 0; r < LANES; r++) folded[r] = vf_fold(sums[r]);
    return vf_totals(folded);
}

static void send_back(const Matrix *output, const float *deltas, float *errors) {
    const Matrix m = *output;
    for (int j = 0; j < m.rows - 1; j += LANES)
        vf_store(errors + j, row_dots(m.weights + (j + 1) * m.row_stride, m.row_stride, deltas, m.columns));
}

static void retreat(const Matrix *context, const float *next, const float *state, float *errors) {
    const Matrix m = *context;
    for (int j = 0; j < m.rows; j += LANES) {
        vf error = vf_load(errors + j);
        if (next) error = vf_add(error, row_dots(m.weights + j * m.row_stride, m.row_stride, next, m.columns));
        vf_store(errors + j, vf_mul(error, vf_slope(vf_load(state + j))));
    }
}

INLINE void update_block(Matrix m, Steps senders, Steps deltas, int steps, float momentum, int row, int column,
                         int height, int n) {
    float *weights = m.weights + row * m.row_stride + column, *changes = weights + m.plane_stride;
    vf sums[2][BLOCK];
    UNROLL for (int r = 0; r < height; r++) {
        UNROLL for (int i = 0; i < n; i++)
            sums[r][i] = vf_mul(vf_set(momentum), vf_load(changes + r * m.row_stride + i * LANES));
    }
    multiply(sums, senders.values + row, 1, senders.stride, deltas.values + column, deltas.stride, steps, height, n);
    UNROLL for (int r = 0; r < height; r++) {
        UNROLL for (int i = 0; i < n; i++) {
            ptrdiff_t at = r * m.row_stride + i * LANES;
            vf_store(changes + at, sums[r][i]);
            vf_store(weights + at, vf_add(vf_load(weights + at), sums[r][i]));
        }
    }
}

static void update(const Matrix *matrix, const Steps *senders, const Steps *deltas, int steps, float momentum) {
    const Matrix m = *matrix;
    const Steps from = *senders, to = *deltas;
    FOR_BLOCKS(m.columns, FOR_PAIRS(row, m.rows, update_block(m, from, to, steps, momentum, row, column, height, n)))
}

static void nudge(const Matrix *matrix, int row, float value, const float *deltas) {
    float *changes = matrix->weights + matrix->plane_stride + row * matrix->row_stride;
    for (int i = 0, width = matrix->columns; i < width; i += LANES)
        vf_store(changes + i, vf_fma(vf_set(value), vf_load(deltas + i), vf_load(changes + i)));
}

static const SrnRoutines srn_routines = {advance, emit, output_deltas, send_back, retreat, update, nudge};
