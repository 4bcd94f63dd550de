/* The simple recurrent network, unrolled over one sequence. Its matrices have a single tile. */
#include "rows.h"

/* One row of values for each time step. */
typedef struct {
    float *values;
    ptrdiff_t stride;
} Steps;

#include "srn_gated.h"

typedef struct {
    /* `states` come with the input's share of the net input, and leave as the hidden activations.
     * `previous` is NULL at the start of a sequence. `spare` has SUM_LANES floats for each unit. */
    void (*advance)(const Matrix *context, const float *previous, const Steps *states, int steps, float *spare);
    /* The output activations of all steps. A state is preceded by the bias's 1, and `live` is 0 on padding. */
    void (*emit)(const Matrix *output, const Steps *states, int steps, int softmax, const float *live,
                 const Steps *activations);
    /* Turns one step's output activations into deltas, learning rate included. */
    void (*output_deltas)(float *activations, const float *targets, const float *live, float rate, int softmax,
                          int width);
    /* The hidden deltas of all steps, from those of the outputs. */
    void (*retreat)(const Matrix *output, const Matrix *context, const Steps *output_deltas, const Steps *states,
                    const Steps *deltas, int steps, float *spare);
    /* One update with momentum, from the gradient summed over one or more steps. */
    void (*update)(const Matrix *matrix, const Steps *senders, const Steps *deltas, int steps, float momentum);
    /* Adds value * deltas to a row's changes. */
    void (*nudge)(const Matrix *matrix, int row, float value, const float *deltas);
    const GatedRoutines *gated;
} SrnRoutines;
