#include "routines.h"

#ifdef WORDSIM_ARM
#include <arm_neon.h>

#define TARGET_NEON
#define NAME "neon"
#define TABLE neon_routines
#include "table.h"
#endif
