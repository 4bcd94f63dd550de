"""The window coding: a reader that slides along the word, for words of any length in any alphabet."""

from wordsim.reading.codings.window.coding import WindowCoding

__all__ = ["WindowCoding"]
