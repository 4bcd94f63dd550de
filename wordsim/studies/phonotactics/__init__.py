"""Stoianov and Nerbonne's experiments on Dutch phonotactics, beside the baselines."""

from wordsim.studies.phonotactics import claims, design
from wordsim.studies.runner import Study

STUDY = Study("phonotactics", design.design, claims.claims)
