#include "routines.h"

#define NAME "plain"
#define TABLE plain_routines
#include "table.h"
