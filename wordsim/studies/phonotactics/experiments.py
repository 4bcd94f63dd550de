"""The side experiments: the opening example, the advice on training, pools, and long words."""

from typing import Any

import numpy as np
import pandas as pd

from wordsim.errors import InputError
from wordsim.lexicons import Lexicon, english_large
from wordsim.phonotactics import NGramModel, PhonotacticModel, phonetic_features, split_lexicon
from wordsim.phonotactics.predictor import Predictor
from wordsim.studies.phonotactics.search import search_hidden_size
from wordsim.studies.phonotactics.splits import BASELINES, Language, Split, Tables, bits_of_each, labelled
from wordsim.sweep import Pool

# The paper's rate has fallen to a tenth by then, and little more is learned.
SHORT_EPOCHS = 8
POOL_SIZE = 4
# Members that learn faster differ more, and so gain more from averaging.
POOL_RATE = 0.1
EXAMPLE = ("n ɛ t", "n ɛ t s", "n ɛ t ʋ ɛ r k")
EXAMPLE_SUCCESSORS = ("#", "s", "ʋ")
EXAMPLE_REPEATS = 200
FEATURE_SIZES = (4, 8, 16)
INIT_RANGES = (0.1, 1.0, 5.0)
SIZES, RATES = (20, 80), (0.1, 0.3, 0.9)


def opening_example(seed: int) -> Tables:
    """What may follow /nɛt/ for a network that knows net, nets and netwerk."""
    words = Lexicon(phonemes=tuple(tuple(word.split()) for word in EXAMPLE) * EXAMPLE_REPEATS)
    activations = PhonotacticModel(40, output="logistic", seed=seed).fit(words).successors(EXAMPLE[0])
    return labelled({"example": activations.reset_index()}, seed=seed)


def training_advice(split: Split) -> Tables:
    """Test bits of the paper's network with one or two parameters changed."""
    usual = {"hidden": 40, "features": None, "init_range": 0.1, "rate": 0.3, "rate_decay": 0.7}
    changes: dict[str, list[dict[str, Any]]] = {
        "init_range": [{"init_range": size} for size in INIT_RANGES],
        "decay": [{}, {"rate_decay": 1.0}, {"rate": 0.1, "rate_decay": 1.0}],
        "size_and_rate": [{"hidden": hidden, "rate": rate} for hidden in SIZES for rate in RATES],
    }
    if has_features(split.language):
        codings = (None, "phonetic")
        changes["features"] = [
            {"hidden": size, "features": name} for size in FEATURE_SIZES for name in codings
        ]
    rows, losses = [], {}
    for experiment, settings in changes.items():
        for change in settings:
            setting = usual | change
            key = tuple(setting.values())
            if key not in losses:
                losses[key] = split.network(**setting).fit(split.train, SHORT_EPOCHS).loss(split.test)
            coding = {"features": setting["features"] or "none"}
            rows.append({"experiment": experiment, **setting, **coding, "bits": losses[key]})
    return labelled({"settings": pd.DataFrame(rows)}, seed=split.seed)


def has_features(language: Language) -> bool:
    try:
        return language.form == "phonemes" and not phonetic_features(language.lexicon.inventory).empty
    except InputError:
        return False


def pool_selection(split: Split) -> Tables:
    """A pool of the paper's networks, and the member that validation words choose."""
    train, validation = split_lexicon(split.train, seed=split.seed, form=split.form)
    pool = Pool(split.network(), _member_seeds(split)).fit(train, SHORT_EPOCHS, jobs=1)
    table = pd.DataFrame(
        {
            "member": pool.seeds,
            "validation_bits": [member.loss(validation) for member in pool],
            "bits": [member.loss(split.test) for member in pool],
            "chosen": np.isin(pool.seeds, pool.best(validation, jobs=1).seeds),
        }
    )
    return labelled({"pool": table}, seed=split.seed)


def averaged_pool(split: Split) -> Tables:
    pool = Pool(split.network(output="softmax", rate=POOL_RATE), _member_seeds(split))
    return split.compare({"pool": pool.fit(split.train, jobs=1).averaged()})


def hidden_size(split: Split) -> Tables:
    train, validation = split_lexicon(split.train, seed=split.seed, form=split.form)
    found = search_hidden_size(split.network(), train, validation, seeds=1, epochs=SHORT_EPOCHS, jobs=1)
    baselines = {
        name: NGramModel(order, form=split.form).fit(train).loss(validation)
        for name, order in BASELINES.items()
    }
    return {"search": found.trail.assign(**baselines)}


def long_words() -> Tables:
    """The bits a symbol of each held-out word of the large English lexicon."""
    split = Split(Language(english_large(), "phonemes"), 1)
    models: dict[str, Predictor] = split.baselines() | {
        "logistic": split.network().fit(split.train, SHORT_EPOCHS),
        "softmax": split.network(output="softmax").fit(split.train),
    }
    table = split.test.to_frame()[["word", "phonemes"]].assign(length=split.test.coded("phonemes").lengths)
    for name, model in models.items():
        table[name] = bits_of_each(model, split.test)
    return {"long_words": table}


def _member_seeds(split: Split) -> range:
    return range(POOL_SIZE * split.seed, POOL_SIZE * (split.seed + 1))
