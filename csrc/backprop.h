/* The vector routines of backprop.pyx, which states the equations and the meaning of `coast`, `decay` and the
 * pending term. They are bound by loads and stores, so each weight comes from the outer caches once a trial. */
#include "rows.h"

/* A row of an output tile holds TILE weights and then their changes. A tile's active rows fit the nearest cache. */
#define TILE 32

/* Rows are fetched this many senders ahead, so a list of senders has as many spare entries. */
#define AHEAD 8

/* A sending unit that is active on this trial, and its row of weights w and changes v. */
typedef struct {
    ptrdiff_t offset;            /* of the row within a tile */
    float activation;
    float coast;                 /* w += coast * v brings the row up to this trial */
    float decay;                 /* v *= decay is the momentum of its idle trials and this one */
    float pending_input;         /* an input's v still lacks pending_input * pending_deltas, */
    const float *pending_deltas; /* the term of the last trial on which it was active */
} Sender;

/* What the output units learn on one trial. Each array has a float for each column, padding included. */
typedef struct {
    const float *targets;
    const float *rates;       /* 0 for padding */
    const float *extra_input; /* added to the net inputs, unless NULL */
    int cross_entropy;
} Lesson;

typedef struct {
    /* Brings the inputs' rows up to date, and computes the hidden activations. The matrix has one tile. */
    void (*propagate)(const Matrix *matrix, const Sender *senders, int count, float *activations);
    /* Computes the outputs and updates their weights. errors[k] becomes the sum of w * delta over sender k's row.
     * `sums` is scratch space, of SUM_LANES floats for each sender. */
    void (*learn_outputs)(const Matrix *matrix, const Sender *senders, int count, const Lesson *lesson, float *sums,
                          float *errors);
} BackpropRoutines;
