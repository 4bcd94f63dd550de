/* Compiles every routine for the including file's target, into the table TABLE named NAME. */
#include "backprop_routines.h"
#include "edits_routines.h"
#include "iac_routines.h"
#include "rows_routines.h"
#include "srn_routines.h"
#include "sweep_routines.h"
#include "triples_routines.h"
#include "window_routines.h"

const Routines TABLE = {NAME, LANES, &edit_routines, &row_routines, &backprop_routines, &srn_routines,
                        &sweep_routines, &iac_routines, &triple_routines, &window_routines};
