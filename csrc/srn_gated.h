/* The gated recurrent network, a batch of sequences at a time. srn_gated.pyx has its equations. */

/* What a symbol sets in the hidden layer: these four vectors, `width` floats apart. */
enum { DRIVE, GAIN, KEEP, READOUT, CONTROLS };

/* One step of one sequence. Each member has a value for each hidden unit. */
typedef struct {
    const float *controls, *previous, *context_mask, *output_mask;
    float *control_errors;
    float *context; /* on the way back, its error */
    float *state;
    float *passed;  /* the state as the next step's context weights get it */
    float *sent;    /* the state as the output weights get it; on the way back, its error */
} GatedStep;

typedef struct {
    float rate, momentum, novelty, shrink;
} AdamStep;

typedef struct {
    /* out[r] = sum over k of left[r * row_stride + k * term_stride] * right[k], in order of k */
    void (*multiply)(Steps out, int rows, int width, const float *left, ptrdiff_t row_stride, ptrdiff_t term_stride,
                     Steps right, int terms);
    void (*transpose)(Steps out, Steps matrix, int rows, int columns);
    /* Turns a symbol's four net inputs into its controls. */
    void (*set_controls)(float *controls, const float *keep_offsets, int width);
    void (*advance)(const GatedStep *step, int width);
    /* `kept` and `returned` are the errors from the next step, through its gate and its context weights.
     * `kept` leaves as this step's. */
    void (*retreat)(const GatedStep *step, float *kept, const float *returned, int width);
    void (*softmax)(float *values, const float *live, int width);
    /* One update. The planes of `matrix` are the weights and the mean gradients, and those of `squares` are
     * the mean squared gradients and the gradients, which leave as zeros. */
    void (*adapt)(const Matrix *matrix, const Matrix *squares, AdamStep step);
} GatedRoutines;
