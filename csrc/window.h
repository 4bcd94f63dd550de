/* Rectified units and a softmax, on listed rows of weights. A matrix has one tile and no plane of changes, and
 * its rows, like the vectors here, are padded with zeros to a multiple of SUM_LANES. */
#include "rows.h"

typedef struct {
    /* net[starts[k] ...] += values[k] * row rows[k] */
    void (*add_bands)(float *net, const Matrix *matrix, const int32_t *rows, const float *values,
                      const int32_t *starts, int count);
    /* hidden = gains * max(0, hidden + net) */
    void (*rectify)(float *hidden, const float *net, const float *gains, int width);
    /* out[k] = row rows[k] . hidden; `out` has room for `count` rounded up to SUM_LANES */
    void (*products)(float *out, const Matrix *matrix, const int32_t *rows, int count, const float *hidden);
    /* values = e^(values - largest), with room as in `products` */
    void (*exponentiate)(float *values, float largest, int count);
    /* errors *= the slope of `rectify` */
    void (*through_rectifier)(float *errors, const float *hidden, const float *gains, int width);
    /* row rows[k] += steps[k] * vector[starts[k] ...], but for removed connections. No `starts` means all 0. */
    void (*step_rows)(const Matrix *matrix, const int32_t *rows, const float *steps, int count,
                      const float *vector, const int32_t *starts);
} WindowRoutines;
