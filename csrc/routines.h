/* The vector routines that the Cython loops call, as one table for each instruction set. */
#ifndef WORDSIM_ROUTINES_H
#define WORDSIM_ROUTINES_H

#include <stddef.h>
#include <stdint.h>

/* Sums run in this many logical lanes everywhere, and rows of weights are padded to a multiple of it. */
#define SUM_LANES 16

#include "backprop.h"
#include "edits.h"
#include "iac.h"
#include "rows.h"
#include "srn.h"
#include "sweep.h"
#include "triples.h"
#include "window.h"

#if defined(__x86_64__) || defined(_M_X64)
#define WORDSIM_X86
#elif defined(__aarch64__) || defined(_M_ARM64)
#define WORDSIM_ARM
#endif

typedef struct {
    const char *name;
    int lanes; /* floats in a vector */
    const EditRoutines *edits;
    const RowRoutines *rows;
    const BackpropRoutines *backprop;
    const SrnRoutines *srn;
    const SweepRoutines *sweep;
    const IacRoutines *iac;
    const TripleRoutines *triples;
    const WindowRoutines *window;
} Routines;

/* The instruction sets that this processor runs, best first; NULL past the last. */
const Routines *supported_routines(int rank);

#endif
