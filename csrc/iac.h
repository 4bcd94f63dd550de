/* Trials of interactive activation, whose equations are in wordsim/_kernels/iac.pyx. Arrays are rows of
 * IAC_WIDTH numbers. Sums run down each column and are then folded in half, so no bit depends on the target. */
enum { IAC_WIDTH = 16, IAC_BLOCK = 64 * IAC_WIDTH, IAC_LARGEST_QUANTUM = 16, IAC_DIGITS = 32, IAC_MOST_GROUPS = 127 };

typedef struct {
    int32_t first, size; /* the number of its first unit, and how many it has */
    int32_t sigmoid, from_zero, floor_at_rest, sleeps;
    double minimum, maximum, decay, bias, inhibition, steepness, crossover, noise;
    double silent; /* g(0) */

    /* The awake units are packed into slots. */
    int32_t awake;
    int32_t *units;
    double *activations, *rests, *peaks;
    double *outputs, *own;       /* max(a, 0), and g(a) - g(0) */
    double *external, *received; /* net input from outside, and through connections */

    double common;               /* the net input that all its units get */
    double total, pressure, top; /* the sum of `outputs`, the sum of `own`, and the highest activation */
    double activity;             /* `total`, summed over the cycles so far */
} IacLayer;

/* For each sender, a bit set of the units that it excites. A block is IAC_BLOCK of those units. */
typedef struct {
    int senders, blocks;
    const uint64_t **members;
    const int32_t *quanta; /* for each sender, what it adds to the tally of its members */
    const int32_t *least;  /* for each block, the tally that a unit needs, or 0 to leave the block out */
    uint64_t *scratch;     /* room for 3 * IAC_DIGITS bit sets */
} IacTally;

typedef struct {
    /* Works out `outputs`, `own` and their sums from the activations. */
    void (*send)(IacLayer *layer);
    /* Moves the activations by one cycle, clears `received`, and sends. */
    void (*advance)(IacLayer *layer);
    /* Adds noise to `received`. It depends on the key, the cycle and the unit alone. */
    void (*add_noise)(IacLayer *layer, uint64_t key, uint64_t cycle);
    /* received += weights * outputs. Each row of slots has a tile of weights, with a row for each sender. */
    void (*gather)(IacLayer *layer, const double *tiles, ptrdiff_t tile_size, const double *outputs, int senders);
    /* Row r of a tile = scales * field r of the counts, where each field has `bits` bits. */
    void (*unpack)(double *tile, const uint64_t *counts, const double *scales, int rows, int bits);
    double (*dot)(const double *a, const double *b, int count);
    /* The sum of weights * max(outputs - shares[0] * references[0] - shares[1] * references[1], 0). */
    double (*excess)(const double *weights, const double *outputs, double *const *references, const double *shares,
                     int count);
    /* Lists the units whose tally reaches their block's `least`, and returns how many. */
    int (*shortlist)(int32_t *units, const IacTally *tally);
    /* out = exp(scale * activations) */
    void (*strengths)(double *out, const double *activations, double scale, int count);
    /* out = each unit's cross-entropy against its 0 or 1 in the pattern */
    void (*surprisals)(double *out, const double *activations, const double *pattern, int count);
} IacRoutines;
