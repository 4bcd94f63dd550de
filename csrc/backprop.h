/* Back-propagation with momentum, on the rows whose senders are active. */
#include "rows.h"

/* A row of a tile holds TILE weights, then their changes, so the active rows of a tile stay in the nearest cache. */
#define TILE 32

typedef struct {
    ptrdiff_t offset; /* of the row within a tile */
    float value;      /* the sender's activation */
    float carry;      /* the row's weights are behind by carry * change */
    float decay;      /* and its changes shrink by this, this trial included */
} Sender;

typedef struct {
    void (*propagate)(const Matrix *matrix, const Sender *senders, int count, float *activations);
    /* Computes the outputs and updates their weights. errors[k] becomes sender k's back-propagated error.
     * `rates` has the learning rate of each column, 0 for padding; `sums` has SUM_LANES floats for each sender. */
    void (*learn_outputs)(const Matrix *matrix, const Sender *senders, int count, const float *targets,
                          const float *rates, int cross_entropy, float *sums, float *errors);
    void (*adjust)(const Matrix *matrix, const Sender *senders, int count, const float *deltas);
} BackpropRoutines;
