/* Interactive activation. Arrays are rows of WIDTH doubles: units side by side in a trial, and
 * settings side by side in a sweep. No routine adds across a row, so the bits never depend on the target. */
enum { IAC_WIDTH = 16, IAC_PLANES = 5 };

/* A layer's parameters, one row each. */
enum { IAC_DECAY, IAC_MINIMUM, IAC_MAXIMUM, IAC_STEEPNESS, IAC_CROSSOVER, IAC_INHIBITION, IAC_BIAS, IAC_PARAMETERS };

/* coefficient * row `factor` * row `source` */
typedef struct {
    double coefficient;
    int32_t factor, source;
} IacTerm;

typedef struct {
    /* outputs = max(activations, 0), and inhibitions = those, or their sigmoid. */
    void (*send)(double *outputs, double *inhibitions, const double *activations, const double *layer, int sigmoid,
                 int rows);
    /* Row r of sums = the terms from starts[r] up to starts[r + 1], which may name earlier sums. */
    void (*add_terms)(double *sums, const double *sheet, const IacTerm *terms, const int64_t *starts, int rows);
    void (*update)(double *activations, const double *nets, const double *rests, const double *layer, int rows);
    /* out = exp(scale * activations) */
    void (*strengths)(double *out, const double *activations, double scale, int rows);
    /* out = each unit's cross-entropy against its 0 or 1 in the pattern */
    void (*surprisals)(double *out, const double *activations, const double *pattern, int rows);
    /* A tally holds a small count for each unit, as IAC_PLANES bit sets of `blocks` words: adds one bit set. */
    void (*tally)(uint64_t *planes, const uint64_t *members, ptrdiff_t blocks);
    /* Lists the units whose count is at least `least`, and returns how many. Needs 2 * blocks of scratch. */
    int (*shortlist)(int32_t *units, uint64_t *scratch, const uint64_t *planes, ptrdiff_t blocks, int least);
} IacRoutines;
