/* Rows of weights, one for each sending unit, with the bias as row 0.
 * A width is in floats, and is rounded up to whole vectors. */
#ifndef WORDSIM_ROWS_H
#define WORDSIM_ROWS_H

/* A matrix while it learns. It is cut into tiles of columns, and has up to three planes: the weights,
 * their last changes, and 1 or 0 for connections that are there or removed. Strides are in floats. */
typedef struct {
    float *weights;
    int rows, columns, tile_width, tiles, has_removals;
    ptrdiff_t row_stride, tile_stride, plane_stride;
} Matrix;

typedef struct {
    /* out = sum of values[k] * row rows[k] */
    void (*combine)(float *out, const float *matrix, ptrdiff_t stride, const int32_t *rows, const float *values,
                    int count, int width);
    void (*logistic)(float *values, int width);
    /* Applies the momentum of a row's idle trials: weight += coast * change, change *= decay. */
    void (*catch_up)(const Matrix *matrix, int row, float coast, float decay);
} RowRoutines;

#endif
