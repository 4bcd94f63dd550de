static const SrnRoutines srn_routines = {0};
