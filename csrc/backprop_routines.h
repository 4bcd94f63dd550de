static const BackpropRoutines backprop_routines = {0};
