"""Sizes past which wordsim refuses a job before it allocates anything."""

WORD_LENGTH = 1_000
SYMBOLS = 10_000
LAYER_UNITS = 100_000
CONNECTIONS = 200_000_000
INTERACTIVE_UNITS = 5_000_000
ROWS = 20_000_000
TRACE_VALUES = 100_000_000
SEEDS = 100_000
JOBS = 1_000_000
# The arrays of all a pool's members. Saving or opening the pool takes as much again.
POOL_BYTES = 1_000_000_000
# How many times its own size a model file may unpack to. wordsim does not compress them, but people may.
MODEL_FILE_PACKING = 50
