/* Edit distances from one item to a tile of words of one length; edits.pyx has the equations.
 * A plane has one bit for each word of the tile. */
enum { EDIT_TILE = 1024, EDIT_PLANE = EDIT_TILE / 64, EDIT_MOST_DIGITS = 16 };

typedef struct {
    int length, symbols;
    /* Plane j * symbols + s: the words whose j-th symbol is s. */
    uint64_t *has;
    /* The words that are there, since a tile may not be full. */
    uint64_t *present;
    /* Scratch: two planes for each symbol of the item, and EDIT_MOST_DIGITS planes. */
    uint64_t *steps, *digits;
} EditTile;

typedef struct {
    /* Puts the distances from the item to the tile's words among the `kept` least, which are in rising order.
     * The two lengths must differ by less than the last of those. */
    void (*lower)(const EditTile *tile, const int32_t *item, int length, int16_t *least, ptrdiff_t kept);
} EditRoutines;
