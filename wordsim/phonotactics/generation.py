"""Pseudowords, drawn from a model one symbol at a time and kept if they are what was asked for."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wordsim._core.parallel import checkpoint
from wordsim._core.randomness import stream
from wordsim.errors import InputError
from wordsim.networks import Sequences
from wordsim.phonotactics import steps

if TYPE_CHECKING:
    from wordsim.phonotactics.predictor import Predictor

# Draws in a row without a new pseudoword, after which the request is given up.
PATIENCE = 200_000
# Activations held at once.
BATCH_VALUES = 300_000


@dataclass(frozen=True)
class Request:
    count: int
    seed: int
    lengths: tuple[int, int]
    log_probabilities: tuple[float, float]
    temperature: float


def generate(
    model: "Predictor", request: Request, taken: set[Sequence[str] | None]
) -> tuple[list[Sequence[str]], dict[str, NDArray[Any]]]:
    """Return new forms and their scores. Rejecting the rest keeps the model's own odds among them."""
    forms: list[Sequence[str]] = []
    batches = []
    fruitless = 0
    low, high = request.log_probabilities
    for batch in count():
        # The sizes do not depend on the count, so asking for more only adds to the end of the list.
        size = min(64 << min(batch, 10), BATCH_VALUES // len(model.symbols_))
        drawn = _draw(model, size, request, stream(request.seed, "pseudowords", batch))
        rows = []
        for row, form in enumerate(steps.decode(drawn, model.inventory_, model.form)):
            if form not in taken:
                taken.add(form)
                rows.append(row)
        new = steps.take(drawn, np.array(rows, np.int64))
        scores = {"length": np.diff(new.offsets), **model._scores(new)}
        within = (scores["log_probability"] >= low) & (scores["log_probability"] <= high)
        kept = np.flatnonzero(within)[: request.count - len(forms)]
        forms += steps.decode(steps.take(new, kept), model.inventory_, model.form)
        batches.append({name: values[kept] for name, values in scores.items()})
        if len(forms) == request.count:
            break
        fruitless = 0 if kept.size else fruitless + size
        if fruitless >= PATIENCE:
            raise InputError(
                f"found only {len(forms):,} of {request.count:,} pseudowords, and none in the last "
                f"{fruitless:,} draws. Ask for fewer, widen the bounds on length and log probability, "
                "or raise temperature to reach improbable forms"
            )
    return forms, {name: np.concatenate([batch[name] for batch in batches]) for name in batches[0]}


def _draw(model: "Predictor", size: int, request: Request, random: np.random.RandomState) -> Sequences:
    """Start `size` sequences, and return those that end at a wanted length."""
    shortest, longest = request.lengths
    codes = np.zeros((size, longest + 1), np.int32)
    alive, symbols, context = np.arange(size), np.zeros(size, np.int32), None
    for position in range(longest + 1):
        checkpoint()
        context, activations = model._step(context, symbols)
        if request.temperature != 1:
            activations = (activations / activations.max(axis=1, keepdims=True)) ** (1 / request.temperature)
        running = np.cumsum(activations, axis=1, dtype=np.float64)
        points = random.random_sample(len(alive)) * running[:, -1]
        codes[alive, position] = symbols = (running > points[:, None]).argmax(axis=1).astype(np.int32)
        going = symbols > 0
        alive, symbols, context = alive[going], symbols[going], context[going]
        if not alive.size:
            break
    lengths = np.count_nonzero(codes, axis=1)
    wanted = (lengths >= shortest) & (lengths <= longest)
    codes = codes[wanted]
    return steps.from_lengths(codes[codes > 0], lengths[wanted])
