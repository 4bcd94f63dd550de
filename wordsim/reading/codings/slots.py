"""Plaut, McClelland, Seidenberg and Patterson's coding: graphemes and phonemes in onset, vowel and coda.

Their units were chosen for English. Here they are worked out from the training lexicon.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, combinations
from typing import Self

import numpy as np

from wordsim import phonology
from wordsim._core.arrays import Doubles, Flags, Singles
from wordsim._core.storage import State, stored_array
from wordsim._kernels import decode
from wordsim.errors import InputError, listing
from wordsim.lexicons import Lexicon
from wordsim.lexicons.bodies import split_rime, split_spellings
from wordsim.networks import FeedForward
from wordsim.phonology import Coded, Place, Pronunciation, shown
from wordsim.reading.codings.graphemes import SLOTS, slot_labels
from wordsim.reading.codings.triples import named_rows
from wordsim.reading.codings.units import SoundUnits, SymbolString, SymbolStrings, Units, numbered, unit_lists

# Added to each unit's log odds, since a new word more often loses a phoneme than gains one.
READINESS = 1.0
# Hidden units take turns at these sets of slots, and connect only to those, on both sides.
PATHWAYS = (SLOTS, SLOTS[1:], SLOTS[:2], SLOTS[:1], SLOTS[2:], SLOTS[1:])


class SlotPhonemes(SoundUnits):
    """Each slot has its phonemes in a fixed order, so that the units that are on spell out one string.

    A phoneme that stands on both sides of another, as S does in ASK and AXE, has a second unit.
    """

    def __init__(self, slots: Sequence[Sequence[str]], attested: Flags) -> None:
        self.labels, self.slots = slot_labels("phonemes", slots), slots
        self.inventory, self.units = tuple(sorted(set(chain(*self.slots)))), len(self.labels)
        self._vowels = frozenset(self.slots[1])
        # A pronunciation is a path through these nodes, in which "" is the edge of a slot.
        self._nodes = ["", *chain.from_iterable((*slot, "") for slot in self.slots)]
        self._is_unit = np.array(self._nodes) != ""
        self._unit_at = (self._is_unit.cumsum() - 1).tolist()
        self._onward: list[dict[str, int]] = [{}]
        for node in range(len(self._nodes) - 1, 0, -1):
            self._onward.append((self._onward[-1] if self._nodes[node] else {}) | {self._nodes[node]: node})
        self._onward.reverse()
        self.attested = stored_array({"attested": attested}, "attested", bool, [len(self._nodes)] * 2)
        # Only steps that some training word takes are open, so that every answer is a possible syllable.
        self._steps = np.full(self.attested.shape, np.inf)
        for node, onward in enumerate(self._onward):
            targets = list(onward.values())
            self._steps[targets, node] = np.where(self.attested[targets, node], 0, np.inf)
        before_vowel, after_vowel = np.flatnonzero(~self._is_unit)[1:3]
        self._steps_through_a_vowel = self._steps.copy()
        self._steps_through_a_vowel[after_vowel, before_vowel] = np.inf
        self._is_vowel = np.array([slot == "vowel" for slot, _ in self.labels])

    @classmethod
    def of(cls, lexicon: Lexicon, seed: int = 1) -> Self:
        vowel_sounds = frozenset(lexicon.vowels)
        if not vowel_sounds:
            raise InputError(
                'coding="onset-vowel-coda" needs to know the vowels, and finds none among '
                f'{listing(lexicon.inventory, 60)}. Transcribe in IPA or ARPAbet, or use sound="triples"'
            )
        distinct = list(dict.fromkeys(map(tuple, lexicon.sequences("phonemes"))))
        onsets, nuclei, codas = zip(
            *(_syllable(phonemes, vowel_sounds) for phonemes in distinct), strict=True
        )
        consonants = set(lexicon.inventory) - vowel_sounds
        slots = [
            _ordered(onsets, consonants),
            _ordered(nuclei, vowel_sounds),
            _ordered([coda for coda in codas if vowel_sounds.isdisjoint(coda)], consonants),
        ]
        attested = np.zeros([sum(map(len, slots)) + len(SLOTS) + 1] * 2, bool)
        for path in map(cls(slots, attested)._path, distinct):
            attested[path[1:], path[:-1]] = True
        return cls(slots, attested)

    def _path(self, phonemes: Pronunciation) -> list[int]:
        """The nodes of a pronunciation, or none if it has no path."""
        onset, vowel, coda = _syllable(phonemes, self._vowels)
        path = [0]
        for phoneme in (*onset, "", *vowel, "", *coda, ""):
            if phoneme not in self._onward[path[-1]]:
                return []
            path.append(self._onward[path[-1]][phoneme])
        return path

    def uncodable(self, forms: Iterable[SymbolString]) -> dict[SymbolString, str]:
        return {
            phonemes: "phonemes in an order that no training word has"
            if self._vowels.isdisjoint(_syllable(phonemes, self._vowels)[2])
            else "more than one syllable"
            for phonemes in dict.fromkeys(map(tuple, forms))
            if not self._path(phonemes)
        }

    def coded(self, sequences: SymbolStrings, place: Place = numbered) -> Coded:
        phonology.encode(sequences, self.inventory, place)
        pronunciations = list(map(tuple, sequences))
        paths = {phonemes: self._path(phonemes) for phonemes in dict.fromkeys(pronunciations)}
        if not all(paths.values()):
            reasons = self.uncodable(pronunciations)
            phonemes, reason = next(iter(reasons.items()))
            raise InputError(
                f"{place(pronunciations.index(tuple(phonemes)))}: {shown(phonemes)} has {reason}, so it has "
                f"no onset-vowel-coda pattern. Leave out {listing(map(shown, reasons))}, "
                'or use coding="window"'
            )
        units = {
            phonemes: [self._unit_at[node] for node in path if self._nodes[node]]
            for phonemes, path in paths.items()
        }
        return unit_lists([units[phonemes] for phonemes in pronunciations])

    def _likeliest(self, outputs: Singles, need_vowel: Flags, n: int) -> tuple[Flags, Doubles]:
        """The units and costs of the `n` likeliest pronunciations, taking outputs as independent chances."""
        chances = outputs.astype(float).clip(1e-30, 1 - 1e-7)
        costs = np.zeros((len(outputs), len(self._nodes)))
        costs[:, self._is_unit] = np.log((1 - chances) / chances) - READINESS
        paths, totals = np.zeros((len(outputs), n, len(self._nodes)), bool), np.empty((len(outputs), n))
        for rows, steps in ((need_vowel, self._steps_through_a_vowel), (~need_vowel, self._steps)):
            found, own_totals = paths[rows], totals[rows]
            decode.cheapest_paths(costs[rows], steps, found.view(np.uint8), own_totals)
            paths[rows], totals[rows] = found, own_totals
        return paths[:, :, self._is_unit], totals

    def correct(self, outputs: Singles, targets: Coded) -> Flags:
        """Whether the output, read freely, is the target and nothing else."""
        wanted = self.patterns(targets)
        paths, costs = self._likeliest(outputs, np.asarray(wanted[:, self._is_vowel].any(axis=1)), 2)
        return np.asarray((paths[:, 0] == wanted).all(axis=1) & (costs[:, 0] < costs[:, 1]))

    def read(self, outputs: Singles, words: Sequence[str], n: int) -> list[list[Pronunciation]]:
        # Where the lexicon has words like PST, a spelling without a vowel letter may be read without a vowel.
        need_vowel = np.array([bool(spelling.vowel) for spelling in split_spellings(words)], bool)
        on = self._likeliest(outputs, need_vowel, n)[0].reshape(-1, self.units)
        found = named_rows(np.where(on, np.arange(self.units, dtype=np.int32), -1), list(chain(*self.slots)))
        # Without a vowel, an onset and a coda may join into something that is no onset.
        impossible = self.uncodable(found[row] for row in np.flatnonzero(~on[:, self._is_vowel].any(axis=1)))
        return [
            [said for said in dict.fromkeys(found[start : start + n]) if said and said not in impossible]
            for start in range(0, len(found), n)
        ]

    def to_state(self) -> State:
        return {"slots": [list(slot) for slot in self.slots], "attested": self.attested}

    @classmethod
    def from_state(cls, state: State, lexicon: Lexicon) -> Self:
        return cls(state["slots"], state["attested"])


def divide_hidden_units(network: FeedForward, spelling: Units, sound: Units) -> None:
    """Keep most hidden units to some slots, so that what they learn carries over to new combinations."""
    turn = np.arange(network.hidden) % len(PATHWAYS)
    unseen, unsaid = (
        np.array([[slot not in slots for slot, _ in coding.labels] for slots in PATHWAYS])[turn]
        for coding in (spelling, sound)
    )
    network.remove_connections("hidden", unseen.T)
    # Any further outputs recreate the spelling.
    network.remove_connections("output", np.hstack([unsaid, unseen])[:, : network.outputs])


def _syllable(phonemes: Pronunciation, vowel_sounds: frozenset[str]) -> tuple[Pronunciation, ...]:
    onset, rime = split_rime(phonemes, vowel_sounds)
    end = next((at for at, phoneme in enumerate(rime) if phoneme not in vowel_sounds), len(rime))
    return onset, rime[:end], rime[end:]


def _ordered(clusters: Iterable[Pronunciation], phonemes: Iterable[str]) -> list[str]:
    """A short list of `phonemes` in which each cluster can be found in order."""
    counts, precedes = Counter(clusters), Counter[tuple[str, str]]()
    for cluster, count in counts.items():
        precedes.update(dict.fromkeys(combinations(cluster, 2), count))
    waiting, order = sorted(phonemes), []

    def lateness(phoneme: str) -> float:
        behind = sum(precedes[other, phoneme] for other in waiting if other != phoneme)
        return behind / (1 + behind + sum(precedes[phoneme, other] for other in waiting if other != phoneme))

    while waiting:
        order.append(min(waiting, key=lateness))
        waiting.remove(order[-1])
    for cluster in sorted(counts, key=lambda cluster: (-counts[cluster], cluster)):
        start = 0
        for phoneme in cluster:
            if phoneme not in order[start:]:
                order.append(phoneme)
            start = order.index(phoneme, start) + 1
    return order
