"""The float32 care that an expert would take in a peer."""

from contextlib import contextmanager

import numba
import numpy as np
import torch

F = np.float32


@contextmanager
def flushed():
    """Idle momentum decays into the denormals, which would slow the peers unfairly."""
    # PyTorch's switch sets this thread's floating-point mode, so it serves Numba and BLAS as well.
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@numba.njit(fastmath=True, error_model="numpy", inline="always")
def logistic(net):
    """Numba does not vectorise np.exp, but it does vectorise this."""
    x = min(max(-net, F(-80)), F(80))
    k = np.floor(x * F(1.44269504) + F(0.5))
    r = x - k * F(0.693147181)
    series = F(1 / 6) + r * (F(1 / 24) + r * (F(1 / 120) + r * F(1 / 720)))
    power = np.int32((np.int32(k) + 127) << 23).view(F)
    return F(1) / (F(1) + power * (F(1) + r * (F(1) + r * (F(0.5) + r * series))))
