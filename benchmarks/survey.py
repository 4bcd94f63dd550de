"""Times every call and command with each option that changes its work: python -m benchmarks.survey [WORD...]

Each runs on one item, on the usual number and on ten times that, on one core. The survey ends with the
options that cost most beside their plain call, and with the worst growth of time and memory. Only the calls
whose names hold all the given words are run.
"""

import os
import sys
import tempfile
import time
import tracemalloc
import warnings

import pandas as pd

import wordsim as ws
from benchmarks.survey_calls import CALLS, Command
from wordsim._core.parallel import default_threads

WORST = 8


def seconds(run):
    """The best of as many runs as fit in a fifth of a second, and of two if the first only filled caches."""
    times = []
    while sum(times) < 0.2 or (len(times) == 1 and times[0] < 2):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def megabytes(run):
    """A command's peak memory, or the peak of what a call allocates."""
    if isinstance(run, Command):
        return run.megabytes
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def measured(call, option):
    make, row = call.options[option], {"call": call.name, "option": option, "usual": call.usual}
    for label, size in {"least": call.least, "usual": call.usual, "tenfold": 10 * call.usual}.items():
        run = make(size)
        row[f"ms_{label}"] = 1e3 * seconds(run)
        if label != "least":
            row[f"mb_{label}"] = megabytes(run)
    return row


def survey(words):
    rows = []
    for call in CALLS:
        for option in call.options if all(word in call.name for word in words) else ():
            rows.append(row := measured(call, option))
            print(
                f"{row['ms_least']:9.2f} {row['ms_usual']:9.1f} {row['ms_tenfold']:9.1f} ms "
                f"{row['mb_tenfold']:6.0f} MB  {call.name} of {call.usual:,}: {option}",
                flush=True,
            )
    table = pd.DataFrame(rows)
    plain = table.groupby("call")[["ms_usual", "ms_tenfold"]].transform("first")
    return table.assign(
        beside_plain=(table[plain.columns] / plain).max(axis=1),
        time_growth=table["ms_tenfold"] / table["ms_usual"],
        # A few megabytes more or less say nothing about growth.
        memory_growth=table["mb_tenfold"] / table["mb_usual"].clip(lower=2),
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", ws.WordsimWarning)
    print(f"{'one item':>9} {'usual':>9} {'tenfold':>9}")
    with tempfile.TemporaryDirectory() as folder, default_threads(1):
        home = os.getcwd()
        os.chdir(folder)
        results = survey(sys.argv[1:])
        os.chdir(home)
    for column in ("beside_plain", "time_growth", "memory_growth"):
        worst = results.nlargest(WORST, column)[[column, "call", "option"]]
        print("\n" + worst.to_string(index=False, float_format="{:.1f}".format))
