"""Differential evolution over a model's parameters, with a record of all that it tried."""

import math
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from dataclasses import dataclass, field
from numbers import Real
from typing import Any, get_type_hints

import numpy as np
import pandas as pd

from wordsim._core import arrays, checks, parallel
from wordsim._core.arrays import Doubles, Ints
from wordsim._core.files import FilePath
from wordsim._core.progress import Tick, progress_bar
from wordsim._core.randomness import stream
from wordsim.errors import DivergenceError, InputError, collected_warnings, warn
from wordsim.lexicons import ResolvedItems, write_table
from wordsim.models import Prediction, WordModel
from wordsim.people.answers import answers_of
from wordsim.people.observations import item_means
from wordsim.people.regression import pearson

# Differential evolution needs five candidates. More of them explore better, and leave fewer generations.
FEWEST_CANDIDATES, CANDIDATES_PER_PARAMETER, FEWEST_GENERATIONS = 5, 10, 20
# Settings rank by r, from -1 to 1. After them come those that are too inaccurate, and then those that fail.
TOO_INACCURATE, FAILED = 2.0, 4.0


class Space:
    """The parameters to fit, their bounds, and the values that the model has."""

    def __init__(self, model: WordModel, bounds: Mapping[str, tuple[float, float]]) -> None:
        if not isinstance(bounds, Mapping) or not bounds:
            raise InputError("bounds must give a range for each parameter to fit, as in {'noise': (0, 0.1)}")
        settings = model.settings
        numeric = [name for name, value in settings.items() if value is None or isinstance(value, Real)]
        self.names = [checks.choice("a parameter to fit", name, numeric) for name in bounds]
        ranges = [arrays.numbers(f"the bounds of {name}", bounds[name], dimensions=1) for name in self.names]
        for name, pair in zip(self.names, ranges, strict=True):
            if len(pair) != 2 or pair[0] >= pair[1]:
                raise InputError(
                    f"the bounds of {name} must be a lower and a higher number, not {bounds[name]!r}"
                )
        self.low, self.high = np.array(ranges, float).T
        declared = get_type_hints(type(model.runs[0]))
        self.whole = [declared[name] in (int, int | None) for name in self.names]
        self.start = np.array(
            [np.nan if settings[name] is None else settings[name] for name in self.names], float
        )

    def parameters(self, point: Doubles) -> dict[str, float]:
        """A point of the search as keyword arguments."""
        values = zip(self.names, point.tolist(), self.whole, strict=True)
        return {name: round(value) if whole else value for name, value, whole in values}

    def first_generation(self, size: int, seed: int) -> Doubles:
        """A Latin hypercube, whose first candidate has the model's own values if they are in bounds."""
        random = stream(seed, "first generation")
        strata = np.array([random.permutation(size) for _ in self.names]).T
        points: Doubles = (
            self.low + (self.high - self.low) * (strata + random.random_sample(strata.shape)) / size
        )
        points[0] = np.where((self.low <= self.start) & (self.start <= self.high), self.start, points[0])
        return points


@dataclass(frozen=True)
class Evaluation:
    """How one setting did on the items that are fitted."""

    r: float = math.nan
    accuracy: float = math.nan
    failure: str = ""


@dataclass(frozen=True)
class Objective:
    """Tries one setting. It holds all that it needs, so that it can travel to another process."""

    model: WordModel
    items: ResolvedItems
    people: Doubles
    numbers: Ints
    prediction: Prediction
    options: Mapping[str, Any]

    def __call__(self, parameters: Mapping[str, float]) -> Evaluation:
        try:
            with collected_warnings():
                answers = answers_of(
                    self.model.rebuilt(**parameters), self.items, self.prediction, self.options
                )
        except (InputError, DivergenceError) as error:
            return Evaluation(failure=str(error))
        scored = ~np.isnan(answers.scores)
        scores, people = item_means(
            np.column_stack([answers.scores, self.people])[scored], self.numbers[scored]
        ).T
        return Evaluation(pearson(scores, people), answers.accuracy_among(slice(None)))


@dataclass
class Search:
    """One run of the optimiser. `tried`, `outcomes` and `costs` grow as it goes."""

    space: Space
    objective: Objective
    min_accuracy: float
    inverse: bool
    jobs: int | None
    executor: Executor | None
    out: FilePath | None
    tried: list[dict[str, float]] = field(default_factory=list)
    outcomes: list[Evaluation] = field(default_factory=list)
    costs: list[float] = field(default_factory=list)

    def run(self, evaluations: int, seed: int, progress: bool) -> None:
        """Search until `evaluations` allow no further generation."""
        from scipy.optimize import differential_evolution

        space = self.space
        size = min(CANDIDATES_PER_PARAMETER * len(space.names), evaluations // FEWEST_GENERATIONS)
        size = max(size, FEWEST_CANDIDATES)
        generations = evaluations // size
        optimise: Any = differential_evolution
        with progress_bar("Tuning", size * generations, progress) as tick:
            optimise(
                # Each generation goes to `workers` whole, so no function of one point is called.
                None,
                list(zip(space.low, space.high, strict=True)),
                init=space.first_generation(size, seed),
                integrality=space.whole,
                maxiter=generations - 1,
                tol=0,
                polish=False,
                seed=stream(seed, "evolution"),
                updating="deferred",
                workers=lambda _, points: self._generation(points, tick),
                callback=lambda *_, **__: self._all_failed(),
            )
        if self._all_failed():
            raise InputError(f"no setting within the bounds can be run: {self.outcomes[0].failure}")

    def _all_failed(self) -> bool:
        return all(outcome.failure for outcome in self.outcomes)

    def _generation(self, points: Iterable[Doubles], tick: Tick) -> list[float]:
        settings = list(map(self.space.parameters, points))
        done: dict[int, Evaluation] = {}
        try:
            with closing(
                parallel.as_finished(self.objective, settings, self.jobs, self.executor)
            ) as finishing:
                for position, future in finishing:
                    done[position] = future.result()
                    tick()
        finally:
            for position, outcome in sorted(done.items()):
                self.tried.append(settings[position])
                self.outcomes.append(outcome)
                self.costs.append(self._cost(outcome))
        self.keep_trail()
        return self.costs[-len(settings) :]

    def _cost(self, outcome: Evaluation) -> float:
        if outcome.accuracy < self.min_accuracy:
            return TOO_INACCURATE + self.min_accuracy - outcome.accuracy
        if math.isnan(outcome.r):
            return FAILED
        return outcome.r if self.inverse else -outcome.r

    def best(self) -> dict[str, float]:
        """The best setting so far, with a warning if any failed or none was allowed."""
        if failures := [outcome.failure for outcome in self.outcomes if outcome.failure]:
            warn(f"{len(failures):,} of {len(self.costs):,} settings could not be run: {failures[0]}")
        if min(self.costs) >= TOO_INACCURATE:
            warn(
                f"no setting was {self.min_accuracy:.1%} right with scores that vary, so none was fitted: "
                "this is only the most accurate. Change the bounds, or lower min_accuracy"
            )
        return self.tried[int(np.argmin(self.costs))]

    def trail(self) -> pd.DataFrame:
        """A row for each evaluation, in order."""
        table = pd.concat([pd.DataFrame(self.tried), pd.DataFrame(self.outcomes)], axis=1)
        table.insert(0, "evaluation", np.arange(1, len(table) + 1))
        table.insert(table.shape[1] - 1, "allowed", np.less(self.costs, TOO_INACCURATE))
        return table

    def keep_trail(self) -> None:
        """Write the trail, if it has a file."""
        if self.out is not None:
            write_table(self.trail(), self.out)
