/* No state passes this, so that no sequence is long enough to overflow. */
#define CEILING 20.0f
/* Gradients much smaller than the root of this are not scaled up to a full step. */
#define LEAST_SQUARE 1e-4f

/* Six rows of sums, a row of `right` and one factor fill the registers. */
#define PRODUCT_ROWS 6
#define PRODUCT_VECTORS ((REGISTERS - 1) / (PRODUCT_ROWS + 1))

INLINE void multiply_block(Steps out, const float *left, ptrdiff_t row_stride, ptrdiff_t term_stride, Steps right,
                           int terms, int first, int column, int height, int n) {
    const float *factors = left + first * row_stride, *row = right.values + column;
    vf sums[PRODUCT_ROWS][BLOCK], term[BLOCK];
    UNROLL for (int r = 0; r < height; r++) {
        UNROLL for (int i = 0; i < n; i++) sums[r][i] = vf_set(0.0f);
    }
    for (int k = 0; k < terms; k++, factors += term_stride, row += right.stride) {
        UNROLL for (int i = 0; i < n; i++) term[i] = vf_hold(vf_load(row + i * LANES));
        UNROLL for (int r = 0; r < height; r++) {
            vf factor = vf_set(factors[r * row_stride]);
            UNROLL for (int i = 0; i < n; i++) sums[r][i] = vf_fma(factor, term[i], sums[r][i]);
        }
    }
    UNROLL for (int r = 0; r < height; r++) {
        UNROLL for (int i = 0; i < n; i++)
            vf_store(out.values + (first + r) * out.stride + column + i * LANES, sums[r][i]);
    }
}

static void gated_multiply(Steps out, int rows, int width, const float *left, ptrdiff_t row_stride,
                           ptrdiff_t term_stride, Steps right, int terms) {
    FOR_BLOCKS_OF(PRODUCT_VECTORS, width, FOR_PIECES(first, height, rows, PRODUCT_ROWS,
        multiply_block(out, left, row_stride, term_stride, right, terms, first, column, height, n)))
}

/* Sixteen rows at a time fill a cache line of each row of `out`. */
static void gated_transpose(Steps out, Steps matrix, int rows, int columns) {
    for (int first = 0; first < rows; first += SUM_LANES) {
        for (int column = 0; column < columns; column++) {
            const float *from = matrix.values + first * matrix.stride + column;
            float *to = out.values + column * out.stride + first;
            UNROLL for (int r = 0; r < SUM_LANES; r++) to[r] = from[r * matrix.stride];
        }
    }
}

static void gated_set_controls(float *controls, const float *keep_offsets, int width) {
    float *gain = controls + GAIN * width, *keep = controls + KEEP * width, *readout = controls + READOUT * width;
    for (int i = 0; i < width; i += LANES) {
        vf_store(gain + i, vf_add(vf_set(1.0f), vf_load(gain + i)));
        vf_store(keep + i, vf_logistic(vf_add(vf_load(keep_offsets + i), vf_load(keep + i))));
        vf_store(readout + i, vf_add(vf_set(1.0f), vf_load(readout + i)));
    }
}

INLINE vf gated_candidate(const float *controls, int width, vf context) {
    vf net = vf_fma(vf_load(controls + GAIN * width), context, vf_load(controls + DRIVE * width));
    return vf_min(vf_set(CEILING), vf_max(vf_set(0.0f), net));
}

static void gated_advance(const GatedStep *step, int width) {
    const GatedStep s = *step;
    for (int i = 0; i < width; i += LANES) {
        const float *controls = s.controls + i;
        vf candidate = gated_candidate(controls, width, vf_load(s.context + i));
        vf state = vf_fma(vf_load(controls + KEEP * width), vf_sub(vf_load(s.previous + i), candidate), candidate);
        vf_store(s.state + i, state);
        vf_store(s.passed + i, vf_mul(state, vf_load(s.context_mask + i)));
        vf_store(s.sent + i, vf_mul(vf_mul(state, vf_load(s.output_mask + i)), vf_load(controls + READOUT * width)));
    }
}

INLINE void add_product_to(float *total, vf a, vf b) { vf_store(total, vf_fma(a, b, vf_load(total))); }

static void gated_retreat(const GatedStep *step, float *kept, const float *returned, int width) {
    const GatedStep s = *step;
    const vf one = vf_set(1.0f);
    for (int i = 0; i < width; i += LANES) {
        const float *controls = s.controls + i;
        float *errors = s.control_errors + i;
        vf context = vf_load(s.context + i), keep = vf_load(controls + KEEP * width);
        vf candidate = gated_candidate(controls, width, context);
        /* 0 where the candidate is at either bound, and otherwise 1. */
        vf slope = vf_min(one, vf_mul(vf_mul(candidate, vf_set(1e30f)), vf_sub(vf_set(CEILING), candidate)));

        vf sent_error = vf_mul(vf_load(s.sent + i), vf_load(s.output_mask + i));
        vf later_error = vf_fma(vf_load(returned + i), vf_load(s.context_mask + i), vf_load(kept + i));
        vf state_error = vf_fma(sent_error, vf_load(controls + READOUT * width), later_error);
        vf net_error = vf_mul(vf_mul(state_error, vf_sub(one, keep)), slope);

        add_product_to(errors + DRIVE * width, net_error, one);
        add_product_to(errors + GAIN * width, net_error, context);
        add_product_to(errors + KEEP * width, vf_mul(state_error, vf_slope(keep)),
                       vf_sub(vf_load(s.previous + i), candidate));
        add_product_to(errors + READOUT * width, sent_error, vf_load(s.state + i));
        vf_store(s.context + i, vf_mul(net_error, vf_load(controls + GAIN * width)));
        vf_store(kept + i, vf_mul(state_error, keep));
    }
}

static void gated_softmax(float *values, const float *live, int width) { softmax_of(values, live, width); }

static void gated_adapt(const Matrix *matrix, const Matrix *squares, AdamStep step) {
    float *weights = matrix->weights, *means = weights + matrix->plane_stride;
    float *mean_squares = squares->weights, *gradients = mean_squares + squares->plane_stride;
    for (ptrdiff_t i = 0, size = matrix->rows * matrix->row_stride; i < size; i += LANES) {
        vf gradient = vf_load(gradients + i), square = vf_load(mean_squares + i);
        vf mean = vf_fma(vf_set(step.momentum), vf_sub(vf_load(means + i), gradient), gradient);
        square = vf_fma(vf_set(step.novelty), vf_sub(vf_mul(gradient, gradient), square), square);
        vf change = vf_div(vf_mul(vf_set(step.rate), mean), vf_sqrt(vf_add(square, vf_set(LEAST_SQUARE))));
        vf_store(weights + i, vf_fma(vf_set(step.shrink), vf_load(weights + i), change));
        vf_store(means + i, mean);
        vf_store(mean_squares + i, square);
        vf_store(gradients + i, vf_set(0.0f));
    }
}

static const GatedRoutines gated_routines = {gated_multiply, gated_transpose, gated_set_controls, gated_advance,
                                             gated_retreat,  gated_softmax,   gated_adapt};
