/* Back-propagation with momentum, on the rows whose senders are active. It is bound by loads and stores,
 * so each weight comes from the outer caches once a trial. */
#include "rows.h"

/* A row of an output tile holds TILE weights and then their changes. A tile's active rows fit the nearest cache. */
#define TILE 32

/* Rows are fetched this many senders ahead, so a list of senders has as many spare entries. */
#define AHEAD 6

typedef struct {
    ptrdiff_t offset;   /* of the row within a tile */
    float value;        /* the sender's activation */
    float carry;        /* the row's weights are behind by carry * change */
    float decay;        /* and its changes shrink by this, this trial included */
    float owed_value;   /* an input's row still owes its changes owed_value * owed, */
    const float *owed;  /* the gradient of the last trial on which it was active */
} Sender;

typedef struct {
    /* Brings the inputs' rows up to date, and computes the hidden activations. The matrix has one tile. */
    void (*propagate)(const Matrix *matrix, const Sender *senders, int count, float *activations);
    /* Computes the outputs and updates their weights. errors[k] becomes sender k's back-propagated error.
     * `rates` has the learning rate of each column, 0 for padding; `sums` has SUM_LANES floats for each sender. */
    void (*learn_outputs)(const Matrix *matrix, const Sender *senders, int count, const float *targets,
                          const float *rates, int cross_entropy, float *sums, float *errors);
} BackpropRoutines;
