"""Seidenberg and McClelland (1989): every simulation, over seeds, and what later readers add."""

from wordsim.studies.reading import claims, design
from wordsim.studies.runner import Study

STUDY = Study("reading", design.design, claims.claims)
