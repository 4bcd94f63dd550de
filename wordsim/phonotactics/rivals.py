"""The baselines that every comparison takes the best of."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from wordsim.models import WordModel
from wordsim.phonotactics.counting import CountingModel
from wordsim.phonotactics.density import DensityModel
from wordsim.phonotactics.forms import merged
from wordsim.phonotactics.ngram import NGramModel
from wordsim.phonotactics.positional import PositionalModel
from wordsim.phonotactics.scorer import Scorer

Verdict = TypeVar("Verdict")


def baselines(
    form: str = "phonemes", *, extra_symbols: Sequence[str] = (), weighting: str | None = None
) -> dict[str, CountingModel]:
    """Make the standard baselines, untrained.

    Parameters
    ----------
    form, extra_symbols, weighting
        As for `PhonotacticModel`. By default each baseline has its own weighting.

    Returns
    -------
    dict of models
        By name: n-grams with both kinds of smoothing, positional probabilities, and neighbourhood density.
        Those that predict symbols, and so need bits, have "loss" among their `verbs`.

    Examples
    --------
    >>> list(baselines())[:3]
    ['bigram', 'trigram', '4-gram']
    """
    shared: dict[str, Any] = {"form": form, "extra_symbols": extra_symbols, "weighting": weighting}
    names = {2: "bigram", 3: "trigram", 4: "4-gram", 5: "5-gram", 7: "7-gram"}
    return {
        **{names[order]: NGramModel(order, **shared) for order in (2, 3, 4)},
        **{
            f"Kneser-Ney {name}": NGramModel(order, smoothing="kneser-ney", **shared)
            for order, name in names.items()
        },
        "positional segments": PositionalModel(1, **shared),
        "positional biphones": PositionalModel(2, **shared),
        "density": DensityModel(**shared),
        "log-weighted density": DensityModel(form=form, extra_symbols=extra_symbols, weighting="log"),
    }


def fitted_baselines(model: Scorer, kind: type[Scorer] = Scorer) -> dict[str, WordModel]:
    """Each baseline of this kind, once it has counted the model's words."""
    words = merged(model.lexicons_, model.form)
    rivals = baselines(model.form, extra_symbols=model.extra_symbols, weighting=_weighting(model))
    return {name: rival.fit(words) for name, rival in rivals.items() if isinstance(rival, kind)}


def judged_baselines(
    models: Iterable[Scorer], judge: Callable[[Any], Verdict], kind: type[Scorer] = Scorer
) -> list[dict[str, Verdict]]:
    """For each model, the verdict on each of its `fitted_baselines`. Models of one task share that work."""
    done: dict[object, dict[str, Verdict]] = {}
    verdicts = []
    for model in models:
        task = (
            *(words.fingerprint for words in model.lexicons_),
            model.form,
            model.inventory_,
            _weighting(model),
        )
        if task not in done:
            done[task] = {name: judge(rival) for name, rival in fitted_baselines(model, kind).items()}
        verdicts.append(done[task])
    return verdicts


def _weighting(model: Scorer) -> str | None:
    """Counts that a model takes literally are its data, and a baseline must have them too."""
    return "linear" if model.weighting_ == "linear" else None
