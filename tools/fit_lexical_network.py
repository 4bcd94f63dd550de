"""Fits the lexical network's defaults to half of the French items, and reports on the other half.

    python tools/fit_lexical_network.py FOLDER letters                     # judge today's defaults
    python tools/fit_lexical_network.py FOLDER phonemes --generations 80   # search, starting from them

FOLDER holds french_lexicon.csv.gz, french_visual_decisions.csv.gz, french_auditory_decisions.csv.gz and
form_priming_ranks.csv. The search needs the package `cma`. It raises R² with people's times, subject to the
goals below. English enters only through its lexicon: no English times are used.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import kendalltau, mannwhitneyu

import wordsim as ws
from wordsim.lexicons import resolve_items

SHARED_BOUNDS = {
    "frequency_gain": (0.03, 0.6),
    "form_to_word": (0.005, 0.3),
    "length_exponent": (0.3, 1.5),
    "mismatch": (0.003, 0.3),
    "word_decay": (0.003, 0.15),
    "inhibition": (0.0003, 0.05),
    "crossover": (0.15, 0.8),
    "threshold": (0.4, 0.9),
    "nonword_input": (0.008, 0.15),
}
BOUNDS = {
    "letters": {
        **SHARED_BOUNDS,
        "input_strength": (0.02, 0.6),
        "intake_exponent": (0.2, 1.5),
        "form_decay": (0.01, 0.7),
        "steepness": (5, 60),
        "familiarity_gain": (0.02, 3),
        "familiarity_to_form": (0.002, 0.2),
        "nonword_exponent": (0.2, 1.5),
        "nonword_delay": (0.05, 0.7),
    },
    "phonemes": {**SHARED_BOUNDS, "bias": (-0.0003, -0.05), "end_emphasis": (1, 10)},
}


@dataclass(frozen=True)
class Goal:
    """A measure costs `weight` for each unit by which it lies outside `low` to `high`."""

    weight: float
    low: float = -np.inf
    high: float = np.inf

    def cost(self, value):
        return 10 if np.isnan(value) else self.weight * max(self.low - value, value - self.high, 0)


GOALS = {
    "letters": {
        "words, R2": Goal(3, low=1),
        "nonwords, R2": Goal(4, low=1),
        "words, right": Goal(4, low=0.998),
        "nonwords, right": Goal(2, low=0.975),
        "words, recognised": Goal(6, low=1),
        "hardest words, right": Goal(0.3, low=1),
        "English words, recognised": Goal(6, low=1),
        "English near words, rejected": Goal(0.5, low=0.95),
        "words, cycles": Goal(0.003, 30, 50),
        "nonwords, cycles": Goal(0.001, high=85),
        "short words, more active than near words": Goal(0.3, low=0.72),
        "priming, tau": Goal(0.3, low=0.87),
        "primed, right": Goal(0.6, low=0.99),
        "nonword neighbour, cycles saved": Goal(0.01, low=1),
        "frequent neighbour, cycles lost": Goal(0.01, low=2),
        "English frequent neighbour, cycles lost": Goal(0.01, low=2),
    },
    "phonemes": {
        "words, R2": Goal(3, low=1),
        "words, right": Goal(2, low=0.998),
        "words, recognised": Goal(3, low=0.998),
        "hardest words, right": Goal(0.3, low=1),
        "English words, recognised": Goal(3, low=0.998),
        "English near words, rejected": Goal(0.4, low=0.9),
        "words, cycles": Goal(0.002, high=80),
        "primed, right": Goal(0.5, low=0.98),
        "identity prime, cycles saved": Goal(0.01, low=3),
        "cohort, peak": Goal(1, 0.14, 0.35),
        "rhyme, peak": Goal(2, 0.05, 0.2),
        "rhyme, share of cohort's peak": Goal(0.4, high=0.65),
        "rhyme with a longer onset, peak": Goal(2, low=0.035),
        "rhyme, cycles later": Goal(0.005, low=10),
        "competitors, at the end": Goal(3, high=0.005),
        "target, at the end": Goal(0.3, low=0.7),
    },
}


class Materials:
    """One half of the French items, and stimuli made from the French and English lexicons."""

    def __init__(self, folder, form, half):
        def read(name):
            return pd.read_csv(folder / name, keep_default_na=False)

        self.form, self.random = form, np.random.RandomState(1)
        self.french = ws.Lexicon.from_frame(read("french_lexicon.csv.gz"))
        self.english, self.ranks = ws.lexicons.english_large(), read("form_priming_ranks.csv")
        items = read(f"french_{'visual' if form == 'letters' else 'auditory'}_decisions.csv.gz")
        items = items[(np.random.RandomState(0).rand(len(items)) < 0.5) == (half == "fitted")]
        is_word = items["word"].isin(self.french.words)
        self.words, self.nonwords = items[is_word], items[~is_word]
        self.english_words = self.english.to_frame()[["word", "phonemes"]]
        self.near_words = self.as_items(self.altered(self.english.sequences(form)[::4], self.english))
        # No word is slower than one that was never seen, and no deadline sooner than without neighbours.
        words = ["".join(chr(0x4E00 + 20 * length + k) for k in range(length)) for length in range(1, 17)]
        self.hardest = ws.Lexicon(tuple(words), tuple(map(tuple, words)), np.array([1.0] + [0] * 15))
        if form == "letters":
            short = [word for word in dict.fromkeys(self.english.words) if 3 <= len(word) <= 5]
            near = list(map("".join, self.altered(short, self.english)))
            self.short_words = pd.DataFrame({"real": short, "near": near})
            self.neighbors = self.neighbor_primes(self.french, self.words["word"])
            self.english_neighbors = self.neighbor_primes(self.english, self.english_words["word"])
        else:
            self.displays = self.find_displays()

    def as_items(self, strings):
        return pd.DataFrame(
            {"word": list(map("".join, strings))}
            if self.form == "letters"
            else {"phonemes": list(map(" ".join, strings))}
        )

    def some(self, table, count):
        return table.sample(min(count, len(table)), random_state=self.random)

    def altered(self, strings, lexicon):
        """For each string, a nonword that differs in one symbol, which is drawn as often as it occurs."""
        known = {tuple(string) for string in lexicon.sequences(self.form)}
        symbols, nonwords = [symbol for string in strings for symbol in string], []
        for string in strings:
            for _ in range(1000):
                changed = list(string)
                changed[self.random.randint(len(string))] = symbols[self.random.randint(len(symbols))]
                if tuple(changed) not in known:
                    break
            nonwords.append(changed)
        return nonwords

    def neighbor_primes(self, lexicon, words):
        """Short, rarer words with a far commoner neighbour, a nonword neighbour, and a control for each."""
        frequency = lexicon.to_frame().groupby("word")["frequency"].sum()
        targets = [word for word in dict.fromkeys(words) if 4 <= len(word) <= 6]
        pairs = ws.lexicons.list_neighbors(targets, lexicon, kinds=["substitution"], form="letters")
        own, other = (frequency[pairs[column]].to_numpy() for column in ("item", "neighbor"))
        pairs = pairs[(own < 10) & (other > np.maximum(20, 5 * own))].drop_duplicates("item")
        table = pd.DataFrame({"word": pairs["item"].to_numpy(), "frequent": pairs["neighbor"].to_numpy()})
        table["nonword"] = list(map("".join, self.altered(table["word"].tolist(), lexicon)))
        for kind in ("frequent", "nonword"):
            shuffled = table[kind].sample(frac=1, random_state=self.random).tolist()
            table[f"{kind} control"] = [
                next(
                    prime
                    for prime in shuffled[row:] + shuffled
                    if len(prime) == len(word) and len(set(prime) & set(word)) <= 1
                )
                for row, word in enumerate(table["word"])
            ]
        return table

    def prime_types(self, count):
        """Six-letter targets, each with every type of prime in the Form Priming Project's ranking."""
        six = self.words[[len(word) == len(set(word)) == 6 for word in self.words["word"]]]
        rows = []
        for word in self.some(six, count)["word"]:
            for rank, patterns in zip(self.ranks["rank"], self.ranks["pattern"], strict=True):
                others = iter(self.random.permutation(sorted(set("abcdefghijlmnopqrstuv") - set(word))))
                pattern = self.random.choice(patterns.split(" | "))
                prime = "".join(next(others) if mark == "d" else word[int(mark) - 1] for mark in pattern)
                rows.append((word, prime, rank))
        return pd.DataFrame(rows, columns=["word", "prime", "rank"])

    def find_displays(self):
        """Familiar English words of two syllables, with one that starts alike and one that rhymes."""
        lexicon, starts, ends = self.english, defaultdict(list), defaultdict(list)
        chosen = np.flatnonzero((lexicon.syllable_counts == 2) & (lexicon.frequencies > 2))
        words = {lexicon.words[row]: lexicon.lookup[lexicon.words[row]] for row in chosen}
        words = {word: sounds for word, sounds in words.items() if sounds and 4 <= len(sounds) <= 6}
        for word, sounds in words.items():
            starts[sounds[:2]].append(word)
            ends[sounds[1:]].append(word)
        rows = []
        for word, sounds in words.items():
            cohort = [other for other in starts[sounds[:2]] if words[other][2] != sounds[2]]
            rhymes = [other for other in ends[sounds[1:]] if words[other] != sounds]
            if cohort and rhymes and sounds[1] in lexicon.vowels:
                rows.append((word, self.random.choice(cohort), self.random.choice(rhymes)))
        return pd.DataFrame(rows, columns=["target", "cohort", "rhyme"])

    def sample(self, scale):
        """The sheets of one generation. Each is resolved once, for all the networks that take it."""
        sheets = {"words": self.words, "English words": self.english_words, "near words": self.near_words}
        if self.form == "letters":
            sizes = {"words": 1500, "English words": 200, "near words": 150, "nonwords": 2500}
            sheets["nonwords"] = self.nonwords
        else:
            sizes = {"words": 600, "English words": 200, "near words": 50, "displays": 16}
            sheets["displays"] = self.displays
        sheets = {name: self.some(sheets[name], size * scale) for name, size in sizes.items()}
        if self.form == "letters":
            sheets["short"] = self.some(self.short_words, 100 * scale).melt(
                var_name="kind", value_name="word"
            )
            sheets["prime types"] = self.prime_types(10 * scale)
            for name, table in (
                ("neighbours", self.neighbors),
                ("English neighbours", self.english_neighbors),
            ):
                sheets[name] = self.some(table, 30 * scale).melt("word", var_name="kind", value_name="prime")
        else:
            words = self.some(self.words, 15 * scale)["word"].to_numpy()
            table = pd.DataFrame({"word": words, "identity": words, "control": np.roll(words, 1)})
            sheets["primed"] = table.melt("word", var_name="kind", value_name="prime")
        return {name: resolve_items(sheet) for name, sheet in sheets.items()}


def explained(decisions):
    """R² with people's times, over the items that the network gets right. A negative r makes it negative."""
    right = decisions[decisions["correct"].to_numpy(bool)]
    r = right["cycles"].corr(right["rt_ms"]) if len(right) > 20 else -1
    return r * abs(r)


def recognised(decisions):
    """A decision and a recognition end on the same cycle, so one run gives both."""
    return (decisions["correct"] & (decisions["best_match"] == decisions["word"])).mean()


def measure(materials, sheets, parameters):
    french, english = (
        ws.LexicalNetwork(lexicon, materials.form, **parameters)
        for lexicon in (materials.french, materials.english)
    )
    words = french.decide(sheets["words"], jobs=1)
    hardest = ws.LexicalNetwork(materials.hardest, materials.form, **parameters)
    hasty = hardest.with_parameters(nonword_input=1.03 * hardest.settings["nonword_input"])
    found = {
        "hardest words, right": hasty.decide(list(materials.hardest.words), jobs=1)["correct"].mean(),
        "words, R2": explained(words),
        "words, right": words["correct"].mean(),
        "words, recognised": recognised(words),
        "words, cycles": words["cycles"].mean(),
        "English words, recognised": recognised(english.decide(sheets["English words"], jobs=1)),
        "English near words, rejected": english.decide(sheets["near words"], jobs=1)["correct"].mean(),
    }
    more = measure_reading if materials.form == "letters" else measure_listening
    return found | more(french, english, sheets)


def primed(network, sheet, by):
    """The mean time of right answers for each kind of prime, and the share of right answers."""
    table = network.decide(sheet, prime="prime", jobs=1)
    right = table["correct"].to_numpy(bool)
    return table["cycles"].where(right).groupby(table[by]).mean(), right.mean()


def measure_reading(french, english, sheets):
    nonwords = french.decide(sheets["nonwords"], jobs=1)
    by_rank, right = primed(french, sheets["prime types"], "rank")
    by_kind, french_right = primed(french, sheets["neighbours"], "kind")
    in_english, english_right = primed(english, sheets["English neighbours"], "kind")
    real, near = english.activity(sheets["short"], jobs=1)["activity"].to_numpy().reshape(2, -1)
    return {
        "short words, more active than near words": mannwhitneyu(real, near).statistic / len(real) ** 2,
        "nonwords, R2": explained(nonwords),
        "nonwords, right": nonwords["correct"].mean(),
        "nonwords, cycles": nonwords["cycles"].mean(),
        "priming, tau": kendalltau(by_rank.index, by_rank).statistic,
        "primed, right": min(right, french_right, english_right),
        "nonword neighbour, cycles saved": by_kind["nonword control"] - by_kind["nonword"],
        "frequent neighbour, cycles lost": by_kind["frequent"] - by_kind["frequent control"],
        "English frequent neighbour, cycles lost": in_english["frequent"] - in_english["frequent control"],
    }


def measure_listening(french, english, sheets):
    by_kind, right = primed(french, sheets["primed"], "kind")
    curves = (
        english.visual_world(sheets["displays"], jobs=1)
        .groupby(["cycle", "role"])["activation"]
        .mean()
        .unstack()
    )
    speaker = english.time_courses("beaker", ["speaker"])["activation"]
    peaks, last = curves.max(), curves.iloc[-1]
    return {
        "primed, right": right,
        "identity prime, cycles saved": by_kind["control"] - by_kind["identity"],
        "cohort, peak": peaks["cohort"],
        "rhyme, peak": peaks["rhyme"],
        "rhyme, share of cohort's peak": min(2, peaks["rhyme"] / (peaks["cohort"] + 1e-9)),
        "rhyme with a longer onset, peak": speaker.max(),
        "rhyme, cycles later": curves["rhyme"].idxmax() - curves["cohort"].idxmax(),
        "competitors, at the end": max(last["cohort"], last["rhyme"]),
        "target, at the end": last["target"],
    }


def cost(form, found):
    return sum(goal.cost(found[name]) for name, goal in GOALS[form].items())


def search(materials, start, generations, step, fixed):
    """CMA-ES on the parameters' logarithms, with fresh items in each generation. Yields its progress."""
    import cma

    form = materials.form
    names = [name for name in BOUNDS[form] if name not in fixed]
    low, high = np.array([BOUNDS[form][name] for name in names], float).T

    def parameters(point):
        values = low * (high / low) ** point
        return fixed | {
            name: round(value) if isinstance(start[name], int) else float(f"{value:.3g}")
            for name, value in zip(names, values, strict=True)
        }

    ratios = np.maximum(np.array([start[name] for name in names]) / low, 1)
    options = {"bounds": [0, 1], "popsize": 16, "seed": 1, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy(
        np.clip(np.log(ratios) / np.log(high / low), 0.01, 0.99), step, options
    )
    for _ in range(generations):
        points, sheets = strategy.ask(), materials.sample(1)
        strategy.tell(points, [cost(form, measure(materials, sheets, parameters(point))) for point in points])
        yield parameters(strategy.result.xfavorite)


def report(folder, form, parameters):
    materials = Materials(folder, form, "held out")
    print("On the half that was held out:")
    print(pd.Series(measure(materials, materials.sample(100), parameters)).round(4).to_string())
    network = ws.LexicalNetwork(materials.french, form, **parameters)
    for items in (materials.words, materials.nonwords):
        if len(items):
            print(ws.compare({"network": network}, items, "rt_ms").round(3).to_string())


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("form", choices=list(BOUNDS))
    parser.add_argument("--generations", type=int, default=0)
    parser.add_argument("--step", type=float, default=0.05, help="the first step, as a share of each range")
    arguments = parser.parse_args()
    parameters = {}
    if arguments.generations:
        materials = Materials(arguments.folder, arguments.form, "fitted")
        start = ws.LexicalNetwork(materials.french, arguments.form).settings
        for parameters in search(materials, start, arguments.generations, arguments.step, {}):
            print(parameters, flush=True)
    report(arguments.folder, arguments.form, parameters)


if __name__ == "__main__":
    main()
