"""Chooses the instruction set: the best that the processor has, or the one in WORDSIM_ISA."""

import os

from wordsim._core import checks


cdef extern from "routines.h":
    const Routines *supported_routines(int rank)


cdef const Routines *chosen = NULL


cdef const Routines *routines() except NULL:
    if chosen == NULL:
        select(os.environ.get("WORDSIM_ISA") or available()[0])
    return chosen


def available():
    """The instruction sets that this processor runs, best first."""
    names = []
    while supported_routines(len(names)) != NULL:
        names.append(supported_routines(len(names)).name.decode())
    return names


def select(name):
    global chosen
    chosen = supported_routines(available().index(checks.choice("WORDSIM_ISA", name, available())))


def name():
    """The instruction set in use."""
    return routines().name.decode()
