"""Chen and Mirman (2012): the simulations, their robustness, and the same claims in real lexicons."""

from wordsim.studies.neighbors import claims, design
from wordsim.studies.runner import Study

STUDY = Study("neighbors", design.design, claims.claims)
