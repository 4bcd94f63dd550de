/* One interactive-activation trial under many settings; iac_sweep.pyx has the equations.
 *
 * A sheet of doubles has a row for each quantity, and a column for each setting under way.
 * Columns never meet, so their bits depend neither on each other nor on the instruction set. */
enum { SWEEP_MOST_COLUMNS = 64 };

/* The sheet's first rows. A column is due when its evidence reaches its goal, or its cycle its last cycle. */
enum {
    SWEEP_ONES,
    SWEEP_CYCLE,
    SWEEP_LAST_CYCLE,
    SWEEP_EVIDENCE,
    SWEEP_EARLIER_EVIDENCE,
    SWEEP_GOAL,
    SWEEP_PEAK_ENTROPY,
    SWEEP_FIXED_ROWS
};

enum { SWEEP_NO_RULE, SWEEP_THRESHOLD, SWEEP_LEAD, SWEEP_LUCE, SWEEP_CROSS_ENTROPY };

/* coefficient * row `factor` * row `source` */
typedef struct {
    double coefficient;
    int32_t factor, source;
} SweepTerm;

/* The groups from `first` up to `end`, and the rows of the parameters that can vary.
 * Row `silent_inhibition` holds the sigmoid of 0. It is negative if the layer has no sigmoid. */
typedef struct {
    double minimum, maximum;
    int32_t first, end, decay, steepness, crossover, silent_inhibition;
} SweepLayer;

/* Cycles on which an input is on. */
typedef struct {
    double first, last;
} SweepSpell;

/* A group of `count` units that the response rule reads. */
typedef struct {
    double count;
    int32_t group, in_pattern;
} SweepWatched;

typedef struct {
    double *cells;
    /* The first row of each part: a row for each spell, for each total, and in the others for each group. */
    int gates, totals, activations, outputs, inhibitions;
    int spell_count, total_count, layer_count, watched_count;
    const SweepSpell *spells;
    const SweepLayer *layers;
    const SweepWatched *watched;
    const double *rests, *floors;
    /* Sum i has the terms from starts[i] up to starts[i + 1]. The totals come first, then the net inputs. */
    const SweepTerm *terms;
    const int64_t *starts;
    int rule;
    double luce_scale;
} SweepSheet;

typedef struct {
    int columns;
    /* 15 / (1.5 + e^x) */
    double (*sigmoid)(double x);
    /* Fills in the evidence that the activations give. */
    void (*read)(const SweepSheet *sheet);
    /* Runs cycles until a column is due or `*cycles` are used up, and returns a bit for each due column. */
    uint64_t (*advance)(const SweepSheet *sheet, int *cycles);
} SweepRoutines;
