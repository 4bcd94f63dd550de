/* Coarse-coded triples. A block of masks covers TRIPLE_BLOCK units: bit b of byte j stands for unit 64 b + j,
 * so that a shift spreads one bit of every byte into 64 flags. */
enum { TRIPLE_WORDS = 8, TRIPLE_BLOCK = 64 * TRIPLE_WORDS };

typedef struct {
    /* Writes a flag for each of a block's first `units`, rounded up to 64. `masks` is [place][symbol][word],
     * and its last symbol is the boundary. */
    void (*match)(uint8_t *flags, int units, const uint64_t *masks, int symbols, const int32_t *codes, int length);
} TripleRoutines;
