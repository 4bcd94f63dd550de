/* Interactive activation. */
typedef struct {
    int lanes; /* doubles in a vector */
} IacRoutines;
