#include "rows_routines.h"

/* Context weights with more rows than this do not fit a first-level cache, and a pass over them waits for the
 * second. Two steps then share a pass as far as they can. No sum changes its order, so neither do the bits. */
#define WIDE 96

INLINE float *row_at(Steps steps, int step) { return steps.values + step * steps.stride; }

INLINE void advance_block(const float *weights, ptrdiff_t stride, const float *previous, int count, float *state,
                          int n) {
    vf sums[BLOCK];
    UNROLL for (int i = 0; i < n; i++) sums[i] = vf_load(state + i * LANES);
    add_rows(sums, weights, stride, NULL, previous, count, n);
    UNROLL for (int i = 0; i < n; i++) vf_store(state + i * LANES, vf_logistic(sums[i]));
}

/* The sums of the even rows and of the odd rows, as `add_rows` keeps them. */
typedef struct {
    vf even[BLOCK], odd[BLOCK];
} RowSums;

INLINE void go_on_adding(RowSums *sums, const float *weights, ptrdiff_t stride, const float *values, int row,
                         int end, int n) {
    for (; row + 1 < end; row += 2) {
        accumulate(sums->even, values[row], weights + row * stride, n);
        accumulate(sums->odd, values[row + 1], weights + (row + 1) * stride, n);
    }
    if (row < end) accumulate(sums->even, values[row], weights + row * stride, n);
}

INLINE void activate(float *state, const RowSums *sums, int n) {
    UNROLL for (int i = 0; i < n; i++) vf_store(state + i * LANES, vf_logistic(vf_add(sums->even[i], sums->odd[i])));
}

INLINE int rows_known_after(Matrix m, int column, int n) {
    return column + n * LANES < m.rows ? column + n * LANES : m.rows;
}

/* Finishes these columns of `state`, and adds for `next` all the rows whose state is known by then. */
INLINE void begin_two_steps(Matrix m, const float *previous, float *state, float *next, float *odd_sums, int column,
                            int n) {
    const float *weights = m.weights + column;
    RowSums now, later;
    UNROLL for (int i = 0; i < n; i++) {
        now.even[i] = vf_load(state + column + i * LANES);
        later.even[i] = vf_load(next + column + i * LANES);
        now.odd[i] = later.odd[i] = vf_set(0.0f);
    }
    for (int row = 0; row < column; row += 2) {
        go_on_adding(&now, weights, m.row_stride, previous, row, row + 2, n);
        go_on_adding(&later, weights, m.row_stride, state, row, row + 2, n);
    }
    go_on_adding(&now, weights, m.row_stride, previous, column, m.rows, n);
    activate(state + column, &now, n);
    go_on_adding(&later, weights, m.row_stride, state, column, rows_known_after(m, column, n), n);
    UNROLL for (int i = 0; i < n; i++) {
        vf_store(next + column + i * LANES, later.even[i]);
        vf_store(odd_sums + column + i * LANES, later.odd[i]);
    }
}

INLINE void end_two_steps(Matrix m, const float *state, float *next, const float *odd_sums, int column, int n) {
    RowSums later;
    UNROLL for (int i = 0; i < n; i++) {
        later.even[i] = vf_load(next + column + i * LANES);
        later.odd[i] = vf_load(odd_sums + column + i * LANES);
    }
    go_on_adding(&later, m.weights + column, m.row_stride, state, rows_known_after(m, column, n), m.rows, n);
    activate(next + column, &later, n);
}

/* Two steps keep four sums for each vector of columns, in half of the registers. */
#define TWO_STEP_BLOCK (REGISTERS / 8)

static void advance_two_steps(const Matrix *context, const float *previous, float *state, float *next, float *spare) {
    const Matrix m = *context;
    FOR_BLOCKS_OF(TWO_STEP_BLOCK, m.columns, begin_two_steps(m, previous, state, next, spare, column, n))
    FOR_BLOCKS_OF(TWO_STEP_BLOCK, m.columns, end_two_steps(m, state, next, spare, column, n))
}

static void advance(const Matrix *context, const float *previous, const Steps *states, int steps, float *spare) {
    const Matrix m = *context;
    const Steps all = *states;
    for (int step = 0; step < steps; previous = row_at(all, step++)) {
        float *state = row_at(all, step);
        int count = previous ? m.rows : 0;
        if (count > WIDE && (steps - step) % 2 == 0) {
            advance_two_steps(context, previous, state, row_at(all, ++step), spare);
            continue;
        }
        FOR_BLOCKS(m.columns, advance_block(m.weights + column, m.row_stride, previous, count, state + column, n))
    }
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

/* Adds the products of `height` rows with `deltas`, from column `first` up to `end`, to one part of each row's
 * logical lanes. Where these rows are in the cache already, it is a good time to ask for the next ones. */
INLINE void add_products(vf *sums, const float *rows, ptrdiff_t stride, const float *deltas, int first, int end,
                         int part, int height, int prefetches) {
    for (int i = first + part * LANES; i < end; i += SUM_LANES) {
        vf delta = vf_load(deltas + i);
        const float *row = rows + i;
        UNROLL for (int r = 0; r < height; r++) {
            if (r % 4 == 0) conceal(row);
            if (prefetches) prefetch(row + (r % 4 + LANES) * stride);
            sums[r] = vf_fma(vf_load(row + r % 4 * stride), delta, sums[r]);
            if (r % 4 == 3) row += 4 * stride;
        }
    }
}

typedef struct {
    Matrix output, context;
    Steps output_deltas, states, deltas;
    float *unfinished;
} Backward;

/* A unit's sum can be done at once, or be begun with the later deltas that are known and be ended afterwards. */
enum { WHOLE, BEGIN, END };

/* Both of a unit's errors share one sum, since totalling its lanes costs as much as the products. */
INLINE void retreat_block(Backward b, int step, int columns, int unit, int height, int stage) {
    const int known = (unit + LANES) / SUM_LANES * SUM_LANES;
    float *unfinished = b.unfinished + unit * SUM_LANES;
    vf folded[LANES], parts[LANES][PARTS];
    UNROLL for (int p = 0; p < PARTS; p++) {
        vf sums[LANES];
        UNROLL for (int r = 0; r < LANES; r++)
            sums[r] = stage == END ? vf_load(unfinished + (r * PARTS + p) * LANES) : vf_set(0.0f);
        if (stage != END)
            add_products(sums, b.output.weights + (unit + 1) * b.output.row_stride, b.output.row_stride,
                         row_at(b.output_deltas, step), 0, b.output.columns, p, height, 0);
        add_products(sums, b.context.weights + unit * b.context.row_stride, b.context.row_stride,
                     row_at(b.deltas, step + 1), stage == END ? known : 0, stage == BEGIN ? known : columns, p, height,
                     stage == BEGIN);
        UNROLL for (int r = 0; r < LANES; r++) {
            if (stage == BEGIN) vf_store(unfinished + (r * PARTS + p) * LANES, sums[r]);
            parts[r][p] = sums[r];
        }
    }
    if (stage == BEGIN) return;
    UNROLL for (int r = 0; r < LANES; r++) folded[r] = vf_fold(parts[r]);
    vf slope = vf_slope(vf_load(row_at(b.states, step) + unit));
    vf_store(row_at(b.deltas, step) + unit, vf_mul(vf_totals(folded), slope));
}

static void retreat_two_steps(const Backward *backward, int step) {
    const Backward b = *backward;
    const int units = b.context.rows, last = (units - 1) / LANES * LANES;
    for (int unit = 0; unit <= last; unit += LANES) {
        retreat_block(b, step, units, unit, LANES, WHOLE);
        retreat_block(b, step - 1, units, unit, LANES, BEGIN);
    }
    /* Turning back finds the last rows still in the cache, and leaves the first ones there. */
    for (int unit = last; unit >= 0; unit -= LANES) retreat_block(b, step - 1, units, unit, LANES, END);
}

static void retreat(const Matrix *output, const Matrix *context, const Steps *output_deltas, const Steps *states,
                    const Steps *deltas, int steps, float *spare) {
    const Backward b = {*output, *context, *output_deltas, *states, *deltas, spare};
    const int units = b.context.rows;
    for (int step = steps - 1; step >= 0; step--) {
        const int columns = step < steps - 1 ? units : 0;
        if (columns > WIDE && step > 0) {
            retreat_two_steps(&b, step--);
            continue;
        }
        for (int unit = 0; unit < units; unit += LANES) {
            if (units - unit > LANES / 2)
                retreat_block(b, step, columns, unit, LANES, WHOLE);
            else
                retreat_block(b, step, columns, unit, LANES / 2, WHOLE);
        }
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
