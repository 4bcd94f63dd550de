/* The simple recurrent network, unrolled over one sequence. Its matrices have a single tile. */
#include "rows.h"

/* One row of values for each time step. */
typedef struct {
    float *values;
    ptrdiff_t stride;
} Steps;

#include "srn_gated.h"

typedef struct {
    /* `state` comes with the input's share of the net input, and leaves as the hidden activations.
     * `previous` is NULL at the start of a sequence. */
    void (*advance)(const Matrix *context, const float *previous, float *state);
    /* The output activations of all steps. A state is preceded by the bias's 1, and `live` is 0 on padding. */
    void (*emit)(const Matrix *output, const Steps *states, int steps, int softmax, const float *live,
                 const Steps *activations);
    /* Turns one step's output activations into deltas, learning rate included. */
    void (*output_deltas)(float *activations, const float *targets, const float *live, float rate, int softmax,
                          int width);
    /* A step's hidden deltas, from those of its outputs and those of the `next` step, if there is one. */
    void (*retreat)(const Matrix *output, const Matrix *context, const float *output_deltas, const float *next,
                    const float *state, float *deltas);
    /* One update with momentum, from the gradient summed over one or more steps. */
    void (*update)(const Matrix *matrix, const Steps *senders, const Steps *deltas, int steps, float momentum);
    /* Adds value * deltas to a row's changes. */
    void (*nudge)(const Matrix *matrix, int row, float value, const float *deltas);
    const GatedRoutines *gated;
} SrnRoutines;
