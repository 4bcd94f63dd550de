typedef struct { int unused; } SrnRoutines;
