"""Pins the benchmarks to one core, and prints each tool's time and our ratio to the fastest peer."""

import os
from collections import defaultdict
from statistics import median

import pytest

for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"):
    os.environ[name] = "1"
# These would hold NumPy to an older BLAS kernel than its best.
for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
    os.environ.pop(name, None)
# To stand for a laptop, the peers too do without AVX-512.
if os.environ.get("WORDSIM_ISA") == "avx2":
    os.environ.update(
        NUMBA_CPU_FEATURES="-avx512f",
        OPENBLAS_CORETYPE="Haswell",
        XLA_FLAGS="--xla_cpu_max_isa=AVX2",
        ATEN_CPU_CAPABILITY="avx2",
        MKL_ENABLE_INSTRUCTIONS="AVX2",
    )

CORES = sorted(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else []
LAPS = 3


def pin(cores):
    if cores:
        os.sched_setaffinity(0, cores)


def pytest_configure():
    # Before any library starts threads of its own, which inherit this.
    pin(CORES[-1:])


@pytest.fixture(scope="module", autouse=True, params=range(LAPS), ids="lap{}".format)
def lap():
    """A machine's speed drifts, so the tools of a job take turns."""


@pytest.fixture
def two_cores():
    pin(CORES[-2:])
    yield
    pin(CORES[-1:])


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: (item.path, item.callspec.params["lap"]))


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    from wordsim._kernels import isa

    laps = defaultdict(lambda: defaultdict(list))
    for run in config._benchmarksession.benchmarks:
        if run.stats and (info := run.extra_info):
            laps[info["job"]][info["tool"]].append(1e6 * run.stats.median / info["units"])
    terminalreporter.section(f"ratio (its range over laps), and median microseconds a unit, on {isa.name()}")
    for job, tools in laps.items():
        times = {tool: median(values) for tool, values in tools.items()}
        ranked = sorted(times, key=times.get)
        ratio = ""
        if "wordsim" in tools and (peers := [tool for tool in ranked if tool != "wordsim"]):
            ratios = [theirs / ours for theirs, ours in zip(tools[peers[0]], tools["wordsim"], strict=False)]
            ratio = f"{median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"
        listed = ", ".join(f"{tool} {times[tool]:.4g}" for tool in ranked)
        terminalreporter.line(f"{job}: {ratio}   {listed}")
