"""The old home of `chances`."""

from wordsim.reading.codings.patterns import chances

__all__ = ["chances"]
