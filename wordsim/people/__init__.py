"""Any model against human times or ratings: comparing it with them, and fitting its parameters to them."""

from wordsim.people.comparison import compare
from wordsim.people.tuning import Fit, tune

__all__ = ["Fit", "compare", "tune"]
