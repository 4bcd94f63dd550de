typedef struct { int unused; } BackpropRoutines;
