"""Pins the benchmarks to one core, and prints each tool's time and our ratio to the fastest peer."""

import os
from collections import defaultdict

import pytest

for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[name] = "1"
# These would hold NumPy to an older BLAS kernel than its best.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []


def pin(cores):
    if cores:
        os.sched_setaffinity(0, cores)


def pytest_configure():
    # Before any library starts threads of its own, which inherit this.
    pin(CORES[-1:])


@pytest.fixture
def two_cores():
    pin(CORES[-2:])
    yield
    pin(CORES[-1:])


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    from wordsim._kernels import isa

    jobs = defaultdict(dict)
    for run in config._benchmarksession.benchmarks:
        if run.stats:
            jobs[run.extra_info["job"]][run.extra_info["tool"]] = (
                1e6 * run.stats.min / run.extra_info["units"]
            )
    terminalreporter.section(f"microseconds a unit, best round, on {isa.name()}")
    for job, times in jobs.items():
        peers = {tool: time for tool, time in times.items() if tool != "wordsim"}
        ratio = f"{min(peers.values()) / times['wordsim']:.2f}x" if peers and "wordsim" in times else ""
        listed = ", ".join(
            f"{tool} {time:.4g}" for tool, time in sorted(times.items(), key=lambda pair: pair[1])
        )
        terminalreporter.line(f"{job:34}{ratio:>8}   {listed}")
