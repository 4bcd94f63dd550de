"""Pseudowords made to order: of a template's length and syllables, and close to it in probability.

Candidates are drawn from the model into a frame of consonants and vowels: the template's own, or that of a
word of the same length and syllables. Templates that are alike share their candidates.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from wordsim._core import checks, limits
from wordsim._core.arrays import Doubles, Flags, Ints, Ints32
from wordsim._core.parallel import checkpoint
from wordsim._core.randomness import stream
from wordsim.errors import listing, warn
from wordsim.lexicons import Lexicon, ResolvedItems, count_neighbors, nearest_distance
from wordsim.networks import Sequences
from wordsim.phonology import Coded, syllable_counts
from wordsim.phonotactics import steps
from wordsim.phonotactics.forms import Form, as_text
from wordsim.phonotactics.generation import Source
from wordsim.phonotactics.spelled_syllables import SpelledSyllables

# Each round draws twice as many for a template as the last, up to this many templates' first share a group.
ROUNDS, GROUP_SIZE = 8, 64
# After a round of more draws than this, templates for which it found nothing new are given up.
COSTLY_ROUND = 100_000
# The first rounds take only matches within these shares of the tolerance.
EARLY_TOLERANCES = (0.125, 0.25, 0.5)
# No symbol is drawn that has less than this share of an even chance. Otherwise a probable string with one
# impossible cluster would match a merely unusual word.
WEAKEST = 0.1


@dataclass(frozen=True, kw_only=True)
class Criteria:
    n: int
    tolerance: float
    neighbor_tolerance: int | None
    distance: int | None
    seed: int

    def __post_init__(self) -> None:
        checks.whole("n", self.n, 1, 10_000)
        checks.number("tolerance", self.tolerance, 0)
        if self.neighbor_tolerance is not None:
            checks.whole("neighbor_tolerance", self.neighbor_tolerance)
        if self.distance is not None:
            checks.whole("distance", self.distance, 1, limits.WORD_LENGTH)
        checks.whole("seed", self.seed)


@dataclass(frozen=True)
class Matches:
    """The columns of a table with a row for each pseudoword, and each one's template, by position."""

    templates: Ints
    columns: dict[str, Any]
    shortfalls: list[str]
    template_texts: Any


@dataclass(eq=False)
class _Group:
    """Templates of one length and number of syllables, and the candidates found for them so far."""

    templates: list[int]
    frames: Flags
    seen: set[Form] = field(default_factory=set)
    forms: list[Form] = field(default_factory=list)
    log_probabilities: Doubles = field(default_factory=lambda: np.zeros(0))
    neighbors: Ints = field(default_factory=lambda: np.zeros(0, np.int64))
    is_word: Flags = field(default_factory=lambda: np.zeros(0, bool))


class Matcher:
    def __init__(self, source: Source, learned: Lexicon, is_vowel: Flags, criteria: Criteria) -> None:
        self.source, self.learned, self.is_vowel, self.criteria = source, learned, is_vowel, criteria
        self.random = stream(criteria.seed, "matched pseudowords")
        self.vowels = list(compress(source.inventory, is_vowel[1:]))
        self.given: set[Form] = set()
        if not is_vowel.any():
            warn("no symbol is recognised as a vowel, so syllables are not matched. List them in vowels=")

    def match(self, templates: Sequences) -> Matches:
        checks.within_limit("the number of pseudowords", len(templates) * self.criteria.n, limits.ROWS)
        self.templates, self.forms = templates, self.source.decode(templates)
        self.source.real_words.add(self.forms)
        self.lengths, self.syllables = steps.lengths(templates), self._syllables(templates)
        scores = self.source.scores(templates)
        self.targets, self.weakest = scores["log_probability"], WEAKEST / len(self.is_vowel)
        # What a pseudoword keeps of its template may be as weak as it is there.
        self.weakest_kept = np.minimum(scores["min_activation"], self.weakest)
        self.neighbors = self._neighbors(self.forms)
        self.chosen: list[list[int]] = [[] for _ in self.forms]

        groups = self._groups()
        going = [group for group in groups if (self.criteria.distance or 0) <= group.frames.shape[1]]
        for number in range(ROUNDS):
            before = [len(group.forms) for group in going]
            draws = self._draw_round(going, number)
            early = number < len(EARLY_TOLERANCES)
            for group in going:
                self._choose(group, self.criteria.tolerance * (EARLY_TOLERANCES[number] if early else 1))
            patient = early or draws < COSTLY_ROUND
            going = [
                group
                for group, had in zip(going, before, strict=True)
                if self._lacking(group) and (patient or len(group.forms) > had)
            ]
        return self._matches(groups)

    def _syllables(self, sequences: Sequences) -> Ints:
        if self.source.form == "letters":
            return self._spelled_syllables(list(map(str, self.source.decode(sequences))))
        return syllable_counts(
            Coded(self.source.inventory, sequences.codes - 1, sequences.offsets), self.vowels
        )

    @cached_property
    def _spelled_syllables(self) -> SpelledSyllables:
        return SpelledSyllables(self.learned, self.vowels)

    def _neighbors(self, forms: list[Form]) -> Ints:
        if self.criteria.neighbor_tolerance is None or not forms:
            return np.zeros(len(forms), np.int64)
        return count_neighbors(forms, self.learned, form=self.source.form).astype(np.int64)

    def _groups(self) -> list[_Group]:
        """The most probable templates come first, since they have the fewest strings to choose from."""
        alike = defaultdict(list)
        for template in np.argsort(-self.targets, kind="stable").tolist():
            own = None if self.criteria.distance is None else self.forms[template]
            alike[int(self.lengths[template]), int(self.syllables[template]), own].append(template)
        words = steps.recoded(self.learned.coded(self.source.form), self.source.inventory)
        word_lengths, word_syllables, groups = steps.lengths(words), self._syllables(words), []
        for (length, syllables, own), templates in alike.items():
            lenders = np.flatnonzero((word_lengths == length) & (word_syllables == syllables) & (own is None))
            frames = self.is_vowel[steps.as_rows(words, lenders, length)]
            groups += [
                _Group(templates[at : at + GROUP_SIZE], frames) for at in range(0, len(templates), GROUP_SIZE)
            ]
        return groups

    def _lacking(self, group: _Group) -> list[int]:
        return [template for template in group.templates if len(self.chosen[template]) < self.criteria.n]

    def _draw_round(self, groups: list[_Group], number: int) -> int:
        """Add new candidates to each group, and return the number of draws."""
        draws, fresh = 0, []
        for group in groups:
            lacking = self._lacking(group)
            size = (48 + 16 * self.criteria.n) * min(len(lacking) << number, GROUP_SIZE)
            owners, draws = np.resize(lacking, size), draws + size
            parts = [
                self._draw(group, owners[at : at + self.source.batch])
                for at in range(0, size, self.source.batch)
            ]
            fresh.append(self._keep_new(group, *map(np.concatenate, zip(*parts, strict=True))))
        neighbors, at = self._neighbors([form for forms in fresh for form in forms]), 0
        for group, forms in zip(groups, fresh, strict=True):
            group.neighbors = np.append(group.neighbors, neighbors[at : at + len(forms)])
            at += len(forms)
        return draws

    def _draw(self, group: _Group, owners: Ints) -> tuple[Ints32, Doubles]:
        """One string for each of these templates, and its log probability, unless it falls too low."""
        count, length, random = len(owners), group.frames.shape[1], self.random
        codes = steps.as_rows(self.templates, owners, length)
        frames, free = self.is_vowel[codes], np.ones(codes.shape, bool)
        if self.criteria.distance is not None:
            free = random.random_sample(codes.shape).argsort(axis=1) < self.criteria.distance
        elif len(group.frames):
            borrowing = np.flatnonzero(random.random_sample(count) < 0.5)
            frames[borrowing] = group.frames[
                random.randint(len(group.frames), size=len(borrowing), dtype=np.int64)
            ]
        # A third each are drawn with the model's odds, their squares and their roots, to span all templates.
        manners = random.randint(3, size=count, dtype=np.int64)
        floor = self.targets[group.templates].min() - self.criteria.tolerance
        weakest = (
            np.full(count, self.weakest) if self.criteria.distance is None else self.weakest_kept[owners]
        )
        by_class = np.array([~self.is_vowel, self.is_vowel])
        by_class[:, 0] = False

        rows, totals = np.arange(count), np.zeros(count)
        context, symbols = None, np.zeros(count, np.int32)
        for position in range(length + 1):
            checkpoint()
            context, activations = self.source.step(context, symbols)
            each, symbols = np.arange(len(rows)), np.zeros(len(rows), np.int32)
            if position < length:
                allowed = by_class[frames[rows, position].view(np.int8)] & (activations >= self.weakest)
                if self.criteria.distance is not None:
                    allowed[each, codes[rows, position]] = False
                drawn = _sample(activations * allowed, manners[rows], random)
                symbols = codes[rows, position] = np.where(free[rows, position], drawn, codes[rows, position])
            activation = activations[each, symbols]
            totals += np.log(np.maximum(activation / activations.sum(axis=1), 1e-30), dtype=np.float64)
            going = (totals >= floor) & (activation >= weakest[rows]) & ((symbols > 0) | (position == length))
            rows, totals, context, symbols = rows[going], totals[going], context[going], symbols[going]
            if not rows.size:
                break
        return codes[rows], totals

    def _keep_new(self, group: _Group, codes: Ints32, log_probabilities: Doubles) -> list[Form]:
        first, distance = group.templates[0], self.criteria.distance
        codes = codes[log_probabilities <= self.targets[first] + self.criteria.tolerance]
        strings = steps.from_lengths(codes.ravel(), np.full(len(codes), codes.shape[1]))
        forms = self.source.decode(strings)
        right = self._syllables(strings) == self.syllables[first]
        # Three substitutions can amount to a deletion and an addition.
        if distance is not None and distance > 2 and forms:
            right &= nearest_distance(forms, [self.forms[first]], form=self.source.form) == distance
        new = {forms[row]: row for row in np.flatnonzero(right).tolist() if forms[row] not in group.seen}
        scores = self.source.scores(steps.take(strings, np.fromiter(new.values(), np.int64, len(new))))
        group.seen.update(new)
        group.forms += new
        group.log_probabilities = np.append(group.log_probabilities, scores["log_probability"])
        group.is_word = np.append(
            group.is_word, np.array([form in self.source.real_words for form in new], bool)
        )
        return list(new)

    def _close(self, group: _Group, template: int, tolerance: float) -> tuple[Ints, Flags]:
        """The candidates within the tolerance, the closest first, and whether their neighbours match."""
        gaps = np.abs(group.log_probabilities - self.targets[template])
        close = np.flatnonzero(gaps <= tolerance)
        close = close[np.argsort(gaps[close], kind="stable")]
        return close, np.abs(group.neighbors[close] - self.neighbors[template]) <= (
            self.criteria.neighbor_tolerance or 0
        )

    def _choose(self, group: _Group, tolerance: float) -> None:
        """The templates take turns, so that the first does not use up what is scarce."""
        offers = {}
        for template in self._lacking(group):
            close, fitting = self._close(group, template, tolerance)
            offers[template] = iter(close[fitting & ~group.is_word[close]])
        while offers:
            for template, offer in list(offers.items()):
                candidate = next((each for each in offer if group.forms[each] not in self.given), None)
                if candidate is not None:
                    self.given.add(group.forms[candidate])
                    self.chosen[template].append(candidate)
                if candidate is None or len(self.chosen[template]) == self.criteria.n:
                    del offers[template]

    def _shortfall(self, group: _Group, template: int) -> str:
        found, criteria = len(self.chosen[template]), self.criteria
        if (criteria.distance or 0) > self.lengths[template]:
            return f"it is too short for {criteria.distance} substitutions"
        close, fitting = self._close(group, template, criteria.tolerance)
        is_word = group.is_word[close]
        reasons = {
            "words or excluded": is_word.sum(),
            "outside neighbor_tolerance": (~is_word & ~fitting).sum(),
            "given to other items": (~is_word & fitting).sum() - found,
        }
        shape = "length and syllables" if criteria.distance is None else "length, syllables and distance"
        return "; ".join(
            [
                f"strings of its {shape} found within the tolerance: {len(close):,}",
                *(f"{reason}: {count:,}" for reason, count in reasons.items() if count),
            ]
        )

    def _matches(self, groups: list[_Group]) -> Matches:
        shortfalls = [""] * len(self.forms)
        group_of = {template: group for group in groups for template in group.templates}
        for group in groups:
            for template in self._lacking(group):
                shortfalls[template] = self._shortfall(group, template)
        templates = np.repeat(np.arange(len(self.forms)), [len(chosen) for chosen in self.chosen])
        picks = [(group_of[template], at) for template, chosen in enumerate(self.chosen) for at in chosen]
        log_probabilities = np.array([group.log_probabilities[at] for group, at in picks])
        columns = {
            "pseudoword": as_text([group.forms[at] for group, at in picks], self.source.form),
            "length": self.lengths[templates],
            "syllables": self.syllables[templates],
            "log_probability": log_probabilities,
            "difference": log_probabilities - self.targets[templates],
        }
        if self.criteria.neighbor_tolerance is not None:
            neighbors = np.array([group.neighbors[at] for group, at in picks], np.int64)
            columns |= {"neighbors": neighbors, "neighbor_difference": neighbors - self.neighbors[templates]}
        return Matches(templates, columns, shortfalls, as_text(self.forms, self.source.form))


def _sample(weights: Any, manners: Ints, random: np.random.RandomState) -> Ints32:
    """A column for each row, or 0 if it has no weight. Manner 1 squares the weights, and 2 takes roots."""
    weights[manners == 1] **= 2
    weights[manners == 2] = np.sqrt(weights[manners == 2])
    running = np.cumsum(weights, axis=1)
    points = random.random_sample(len(weights)) * running[:, -1]
    drawn: Ints32 = (running > points[:, None]).argmax(axis=1).astype(np.int32)
    return drawn


def table(items: ResolvedItems, rows: Ints, matches: Matches, n: int, prefix: str) -> pd.DataFrame:
    """The items, each repeated for its pseudowords. `rows` are the items that could be read as templates."""
    shortfalls = np.full(len(items), "its pronunciation is not known", object)
    shortfalls[rows] = matches.shortfalls
    found = pd.DataFrame(matches.columns, rows[matches.templates])
    without = np.setdiff1d(np.arange(len(items)), found.index)
    if without.size:
        whole = dict.fromkeys(found.select_dtypes("integer").columns, "Int64")
        found = pd.DataFrame(index=np.arange(len(items))).join(found.astype(whole))
    order = found.index.to_numpy()
    results: dict[str, Any] = {name: found[name] for name in matches.columns} | {
        "shortfall": shortfalls[order]
    }
    if items.has("word"):
        names = np.array(items.spellings, object)
    else:
        names = pd.Series(matches.template_texts, rows).reindex(range(len(items))).to_numpy(object)
        results = {"word": names[order]} | results
    if short := np.flatnonzero(shortfalls != "").tolist():
        warn(
            f"{len(short):,} of {len(items):,} items have fewer than {n:,} pseudowords: "
            f"{listing((f'{names[row]!r} ({shortfalls[row]})' for row in short), 3)}. "
            "The column 'shortfall' says why for each. Ask for fewer, or widen the tolerances"
        )
    return items.take(order).with_results(results, prefix).reset_index(drop=True)
