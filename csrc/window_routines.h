#include "rows_routines.h"

/* Rows whose products are taken together, so that they share the loads of the other vector. */
#define ROWS_TOGETHER 4

static void add_bands(float *net, const Matrix *matrix, const int32_t *rows, const float *values,
                      const int32_t *starts, int count) {
    const Matrix m = *matrix;
    for (int k = 0; k < count; k++) {
        const float *row = m.weights + rows[k] * m.row_stride;
        float *band = net + starts[k];
        for (int i = 0; i < m.tile_width; i += LANES)
            vf_store(band + i, vf_fma(vf_set(values[k]), vf_load(row + i), vf_load(band + i)));
    }
}

static void rectify(float *hidden, const float *net, const float *gains, int width) {
    for (int i = 0; i < width; i += LANES) {
        vf above_zero = vf_max(vf_set(0.0f), vf_add(vf_load(hidden + i), vf_load(net + i)));
        vf_store(hidden + i, vf_mul(vf_load(gains + i), above_zero));
    }
}

INLINE void folded_products(vf *folded, Matrix m, const int32_t *rows, const float *hidden, int n) {
    vf sums[ROWS_TOGETHER][PARTS];
    const float *row[ROWS_TOGETHER];
    UNROLL for (int k = 0; k < n; k++) {
        row[k] = m.weights + rows[k] * m.row_stride;
        UNROLL for (int p = 0; p < PARTS; p++) sums[k][p] = vf_set(0.0f);
    }
    for (int i = 0; i < m.tile_width; i += SUM_LANES) {
        UNROLL for (int p = 0; p < PARTS; p++) {
            vf activations = vf_load(hidden + i + p * LANES);
            UNROLL for (int k = 0; k < n; k++)
                sums[k][p] = vf_fma(activations, vf_load(row[k] + i + p * LANES), sums[k][p]);
        }
    }
    UNROLL for (int k = 0; k < n; k++) folded[k] = vf_fold(sums[k]);
}

static void row_products(float *out, const Matrix *matrix, const int32_t *rows, int count, const float *hidden) {
    const Matrix m = *matrix;
    for (int done = 0; done < count; done += LANES) {
        vf folded[LANES];
        UNROLL for (int k = 0; k < LANES; k++) folded[k] = vf_set(0.0f);
        FOR_PIECES(first, n, count - done < LANES ? count - done : LANES, ROWS_TOGETHER,
                   folded_products(folded + first, m, rows + done + first, hidden, n))
        vf_store(out + done, vf_totals(folded));
    }
}

static void exponentiate(float *values, float largest, int count) {
    for (int i = 0; i < count; i += LANES) vf_store(values + i, vf_exp(vf_sub(vf_load(values + i), vf_set(largest))));
}

/* The compiler vectorises this for the target. */
static void through_rectifier(float *errors, const float *hidden, const float *gains, int width) {
    for (int i = 0; i < width; i++) {
        float error = errors[i] * gains[i];
        errors[i] = hidden[i] > 0 ? error : 0;
    }
}

static void step_rows(const Matrix *matrix, const int32_t *rows, const float *steps, int count, const float *vector,
                      const int32_t *starts) {
    const Matrix m = *matrix;
    for (int k = 0; k < count; k++) {
        float *row = m.weights + rows[k] * m.row_stride;
        const float *band = starts ? vector + starts[k] : vector;
        vf step = vf_set(steps[k]);
        for (int i = 0; i < m.tile_width; i += LANES)
            vf_store(row + i, vf_fma(step, vf_load(band + i), vf_load(row + i)));
        if (m.has_removals)
            for (int i = 0; i < m.tile_width; i += LANES)
                vf_store(row + i, vf_mul(vf_load(row + i), vf_load(row + m.plane_stride + i)));
    }
}

static const WindowRoutines window_routines = {add_bands,    rectify,           row_products,
                                               exponentiate, through_rectifier, step_rows};
