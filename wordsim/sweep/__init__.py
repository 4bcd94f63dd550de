"""Many models at once: pools over seeds, and grids of parameters."""

from wordsim.sweep.grid import run_sweep
from wordsim.sweep.pool import Pool

__all__ = ["Pool", "run_sweep"]
