"""Seidenberg and McClelland (1989): every simulation, over seeds."""

from wordsim.studies.reading.study import reproduce_reading

__all__ = ["reproduce_reading"]
