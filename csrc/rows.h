/* Rows of weights, one for each sending unit. A width is in floats, and is rounded up to whole vectors. */
typedef struct {
    /* out = sum of values[k] * row rows[k] */
    void (*combine)(float *out, const float *matrix, ptrdiff_t stride, const int32_t *rows, const float *values,
                    int count, int width);
    void (*logistic)(float *values, int width);
    /* Applies the momentum of idle trials: weights += carry * changes, changes *= decay. */
    void (*catch_up)(float *weights, float *changes, float carry, float decay, int width);
} RowRoutines;
