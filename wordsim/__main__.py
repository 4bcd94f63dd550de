"""Lets `python -m wordsim` stand for `wordsim`."""

from wordsim.cli import main

main()
