"""What the survey times. An option makes, for a number of items, the function to time. The first is plain."""

import subprocess
import sys
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd

import wordsim as ws
from wordsim import lexicons, phonotactics, reading

SLOTS = "onset-vowel-coda"
# A child's peak memory starts from its parent's, so commands are run from a small process.
LAUNCHER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass
class Call:
    name: str
    usual: int
    options: dict
    # Some calls make no sense for one item.
    least: int = 1


@dataclass
class Command:
    line: str
    megabytes: float = np.nan

    def __call__(self):
        command = [sys.executable, "-c", LAUNCHER, sys.executable, "-m", "wordsim", *self.line.split()]
        self.megabytes = int(subprocess.run(command, capture_output=True, check=True).stdout) * 1024 / 1e6


@cache
def drawn(count, source="english_large", seed=7):
    """Rows of a built-in lexicon, which repeat only if it has too few."""
    lexicon = getattr(lexicons, source)()
    return lexicon.take(np.random.default_rng(seed).choice(len(lexicon), count, count > len(lexicon)))


def words(count, source="english_large"):
    return drawn(count, source).to_frame()[["word", "phonemes"]]


def short_words(count):
    return words(count, "english")


def spellings(count, source="english_large"):
    return words(count, source)[["word"]]


def compounds(count):
    """Long words that no list holds."""
    return words(count, "english") + drawn(count, seed=8).to_frame()[["word", "phonemes"]].radd(["", " "])


def nonwords(count):
    """Words with the sounds and letters of their first halves reversed."""
    table = words(count)

    def halves(parts):
        middle = len(parts) // 2 + 1
        return [*reversed(parts[:middle]), *parts[middle:]]

    return pd.DataFrame(
        {
            "word": ["".join(halves(word)) for word in table["word"]],
            "phonemes": [" ".join(halves(text.split())) for text in table["phonemes"]],
        }
    )


def primed(count):
    return words(count).assign(prime=drawn(count, seed=9).words)


def timed(count):
    return words(count).assign(rt=np.random.default_rng(1).normal(600, 50, count), kind=np.arange(count) % 3)


def displays(count):
    table = pd.DataFrame({"target": drawn(count, seed=1).words, "cohort": drawn(count, seed=2).words})
    return table[table.map(lexicons.english_large().lookup.get).notna().all(axis=1)]


@cache
def model(kind, source, seeds=None, **settings):
    """A model that is ready to answer, or a pool of them."""
    made = getattr(ws, kind).build(getattr(lexicons, source)(), **settings)
    if seeds is None:
        return made
    pool = ws.Pool(made, seeds)
    return pool.fit(made.lexicon_) if "fit" in pool.verbs else pool


@cache
def averaged(make):
    return make().averaged()


def paper_reader(**settings):
    return partial(model, "ReadingModel", "english", **settings)


def window_reader(**settings):
    return partial(model, "ReadingModel", "english_large", **settings)


def predictor(kind="PhonotacticModel", **settings):
    return partial(model, kind, "english_large", **settings)


def network(**settings):
    return partial(model, "LexicalNetwork", "english_large", **settings)


def asking(make, verb, items=words, **options):
    return lambda count: partial(getattr(make(), verb), items(count), **options)


def calling(function, items=words, *arguments, **options):
    return lambda count: partial(function, items(count), *arguments, **options)


def fitting(kind, source="english_large", epochs=None, seeds=None, **settings):
    def make(count):
        made = getattr(ws, kind)(**settings)
        return partial(
            (ws.Pool(made, seeds) if seeds else made).fit, drawn(count, source), *[epochs] * bool(epochs)
        )

    return make


def reading_calls():
    readers = {
        "triples": paper_reader(),
        "sound triples": paper_reader(sound="triples"),
        "slots": paper_reader(coding=SLOTS),
        "slots, semantic support": paper_reader(coding=SLOTS, semantic_support=1.0),
        "window": paper_reader(coding="window"),
        "window, semantic support": paper_reader(coding="window", semantic_support=1.0),
        "pool of 2": paper_reader(seeds=2),
        "average of 2": partial(averaged, paper_reader(seeds=2)),
    }
    short_spellings = partial(spellings, source="english")
    for verb, items in (("score", short_words), ("pronounce", short_spellings), ("errors", short_words)):
        options = {name: asking(make, verb, items) for name, make in readers.items()}
        if verb == "pronounce":
            options |= {
                f"{name}, 5 best": asking(readers[name], verb, items, n=5) for name in ("triples", "slots")
            }
        yield Call(f"reader.{verb}", 1000, options)
    window = window_reader()
    yield Call(
        "window.pronounce",
        2000,
        {
            "plain": asking(window, "pronounce", spellings),
            "10 best": asking(window, "pronounce", spellings, n=10),
            "long words": asking(window, "pronounce", lambda count: compounds(count)[["word"]]),
            "average of 2": asking(partial(averaged, window_reader(seeds=2)), "pronounce", spellings),
        },
    )
    yield Call(
        "window",
        2000,
        {verb: asking(window, verb) for verb in ("score", "errors", "alignment", "activations")},
    )
    for coding, source, usual in (
        ("triples", "english", 300),
        (SLOTS, "english", 300),
        ("window", "english_large", 3000),
    ):
        fit = partial(fitting, "ReadingModel", source, 5 if coding == "window" else 30, coding=coding)
        options = {"plain": fit(), "sound noise": fit(sound_noise=0.5), "sqrt": fit(weighting="sqrt")}
        options |= {"pool of 2": fit(seeds=2)} | (
            {} if coding == "triples" else {"support": fit(semantic_support=1.0)}
        )
        yield Call(f"fit {coding}", usual, options, least=30)
    severity = {
        name: asking(readers[name], "severity", short_words, layer="hidden")
        for name in ("triples", "slots", "window")
    }
    yield Call("reader.severity", 300, severity)


def phonotactic_calls():
    predictors = {
        "plain": predictor(),
        "logistic": predictor(output="logistic", epochs=2),
        "features": predictor(features="phonetic"),
        "letters": predictor(form="letters"),
        "average of 2": partial(averaged, predictor(seeds=2)),
        "trigram": predictor("NGramModel"),
        "Kneser-Ney 5-gram": predictor("NGramModel", order=5, smoothing="kneser-ney"),
    }
    scorers = predictors | {"positional": predictor("PositionalModel"), "density": predictor("DensityModel")}
    yield Call(
        "phonotactics.score", 5000, {name: asking(make, "score", nonwords) for name, make in scorers.items()}
    )
    yield Call(
        "phonotactics",
        2000,
        {verb: asking(predictor(), verb) for verb in ("score", "surprisal", "hidden_states")},
    )
    options = {name: asking(make, "generate", int) for name, make in predictors.items()}
    options["short"] = asking(predictor(), "generate", int, max_length=5)
    options["Dutch"] = asking(partial(model, "PhonotacticModel", "dutch"), "generate", int)
    yield Call("generate", 3000, options)
    like = partial(asking, predictor(), "generate_like")
    matched = {
        "plain": like(),
        "5 each": like(n=5),
        "neighbours": like(neighbor_tolerance=1),
        "distance": like(distance=1),
    }
    yield Call("generate_like", 100, matched)
    fit = partial(fitting, "PhonotacticModel", epochs=3)
    options = {"plain": fit(), "features": fit(features="phonetic"), "letters": fit(form="letters")}
    options |= {"log weighting": fit(weighting="log"), "pool of 2": fit(seeds=2)}
    options |= {f"softmax, {size} units": fit(output="softmax", hidden=size) for size in (40, 320)}
    yield Call("fit phonotactics", 3000, options | {"trigram": fitting("NGramModel")}, least=30)
    yield Call(
        "evaluate",
        500,
        {"plain": lambda count: partial(phonotactics.evaluate, predictor()(), drawn(count))},
        least=30,
    )


def inhibitions(count):
    return pd.DataFrame({"inhibition": np.linspace(0.02, 0.06, count)})


def first_answer(known, form):
    """From a copy of the lexicon, so that nothing is worked out already."""
    return ws.LexicalNetwork(known.take(np.arange(len(known))), form).decide(known.take([0]))


def lexical_calls():
    changes = {
        "noise": {"noise": 0.1},
        "much noise": {"noise": 0.3},
        "feedback": {"word_to_form": 0.001},
        "damage": {"damage": 0.1},
        "spread": {"spread": 0.5},
        "slots": {"coding": "slots"},
    }
    for form, usual in (("letters", 1000), ("phonemes", 200)):
        plain = network(form=form)
        options = {"plain": asking(plain, "decide"), "nonwords": asking(plain, "decide", nonwords)}
        options |= {
            "long": asking(plain, "decide", compounds),
            "primed": asking(plain, "decide", primed, prime="prime"),
        }
        options |= {name: asking(network(form=form, **change), "decide") for name, change in changes.items()}
        options |= {"pool of 2": asking(network(form=form, noise=0.1, seeds=2), "decide")}
        options |= {verb: asking(plain, verb) for verb in ("recognize", "activity", "produce")}
        yield Call(f"decide on {form}", usual, options)
    heard = {
        name: asking(network(form="phonemes", **change), "visual_world", displays)
        for name, change in ({"plain": {}} | changes).items()
    }
    yield Call("visual_world", 100, heard, least=3)
    built = {form: calling(first_answer, drawn, form) for form in ("letters", "phonemes")}
    yield Call("a new network", 3000, built)
    effects = partial(calling, ws.studies.neighbor_effects, inhibitions)
    yield Call("neighbor_effects", 2000, {"plain": effects(), "no sigmoid": effects(sigmoid=False)})


def people_calls():
    def comparing(make, **options):
        return lambda count: partial(ws.compare, make(), timed(count), "rt", **options)

    options = {
        "plain": comparing(network()),
        "by": comparing(network(), by="kind"),
        "reader": comparing(window_reader()),
    }
    yield Call("compare", 1000, options | {"phonotactics": comparing(predictor())}, least=100)

    def tuning(count):
        return partial(ws.tune, network()(), timed(count), "rt", {"frequency_gain": (0, 0.6)}, evaluations=10)

    yield Call("tune, 10 evaluations", 300, {"plain": tuning}, least=30)


def written(name, items):
    def write(count):
        lexicons.write_table(items(count), name)
        return name

    return write


def material_calls():
    def listed(count):
        return compounds(count).assign(frequency_per_million=np.arange(count) % 90 / 2)

    def among(function, column):
        return lambda count: partial(function, list(nonwords(count)[column]), lexicons.english_large())

    def against(count):
        return partial(lexicons.measures, nonwords(count), against=lexicons.english_large())

    names = ("words.csv", "words.csv.gz", "words.xlsx")
    for function in (ws.read_lexicon, ws.read_items):
        yield Call(
            function.__name__, 5000, {name: calling(function, written(name, listed)) for name in names}
        )
    yield Call("write_table", 5000, {name: calling(lexicons.write_table, listed, name) for name in names})
    for function in (lexicons.coltheart_n, lexicons.old20, lexicons.list_neighbors):
        yield Call(function.__name__, 1000, {name: among(function, name) for name in ("word", "phonemes")})
    yield Call(
        "measures",
        3000,
        {
            "plain": calling(lexicons.measures, drawn),
            "long words": calling(lexicons.measures, compounds),
            "against": against,
        },
    )
    yield Call(
        "matched_sets",
        300,
        {"plain": calling(reading.matched_sets, partial(drawn, source="english"))},
        least=300,
    )


def commands():
    def running(line, items=words, **stored):
        def make(count):
            for name, build in stored.items():
                if not Path(f"{name}.npz").exists():
                    build().save(f"{name}.npz")
            lexicons.write_table(items(count), "items.csv")
            return Command(line.replace("COUNT", str(count)))

        return make

    reader, srn = {"reader": window_reader()}, {"srn": predictor()}
    lines = {
        "score": {
            "reader": running("score reader.npz items.csv", **reader),
            "workbook": running("score reader.npz items.csv --out out.xlsx --force", **reader),
            "phonotactics": running("score srn.npz items.csv", **srn),
        },
        "pronounce": {
            "plain": running("pronounce reader.npz --items items.csv", spellings, **reader),
            "5 best": running("pronounce reader.npz --items items.csv --best 5", spellings, **reader),
        },
        "recognize": {
            "plain": running("recognize --items items.csv"),
            "primed decisions": running("recognize --items items.csv --decide --prime prime", primed),
            "spoken": running("recognize --items items.csv --form phonemes"),
        },
        "generate": {"plain": running("generate srn.npz -n COUNT", **srn)},
        "lexicon": {
            "plain": running("lexicon items.csv"),
            "against": running("lexicon items.csv --against english_large"),
        },
        "train": {
            kind: running(f"train {kind} items.csv --out new.npz --force")
            for kind in ("reading", "phonotactics")
        },
        "lesion": {"plain": running("lesion reader.npz hidden 0.4 --items items.csv", **reader)},
        "compare": {"plain": running("compare reader.npz --data items.csv --measure rt", timed, **reader)},
    }
    for name, options in lines.items():
        yield Call(f"wordsim {name}", 2000, options, least=30)


GROUPS = (reading_calls, phonotactic_calls, lexical_calls, people_calls, material_calls, commands)
CALLS = [call for group in GROUPS for call in group()]
