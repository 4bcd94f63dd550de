import os
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import settings

# Before anything imports matplotlib, which would otherwise look for a window system.
os.environ["MPLBACKEND"] = "agg"

pytest_plugins = ["tests.shell"]

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def reference():
    """The folder of published corpora and outputs, which cannot be shipped."""
    folder = os.environ.get("WORDSIM_REFERENCE_DATA")
    if not folder:
        pytest.skip("WORDSIM_REFERENCE_DATA does not name the folder of published reference data")
    return Path(folder)


@pytest.fixture(scope="session")
def reference_table(reference):
    """Reads one reference file, such as "reading/pmsp1996_corpus"."""
    return lambda name: pd.read_csv(reference / f"{name}.csv", keep_default_na=False, na_values=[""])


@pytest.fixture(scope="session")
def every_isa():
    """Calls a function once under each instruction set of this machine, and returns the results by name."""
    from wordsim._kernels import isa

    chosen = isa.name()

    def run(function):
        results = {}
        try:
            for name in isa.available():
                isa.select(name)
                results[name] = function()
        finally:
            isa.select(chosen)
        return results

    return run
