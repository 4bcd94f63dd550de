#include "vector_math.h"

static const IacRoutines iac_routines = {DOUBLE_LANES};
