"""Models beside a plain regression, on the same human data."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd

from wordsim._core import checks
from wordsim._core.arrays import Doubles, Flags, Ints
from wordsim.errors import InputError, collected_warnings, warn
from wordsim.lexicons import Items, Lexicon, ResolvedItems, as_lexicon, resolve_items
from wordsim.models import Prediction, WordModel
from wordsim.people import covariates as plain
from wordsim.people.answers import ModelScores, answers_of, chosen_prediction
from wordsim.people.observations import item_means, item_numbers, labels_in, sifted
from wordsim.people.regression import Correlation, cross_validated_r2, pearson

BASELINE = "baseline"
FEWEST_ITEMS = 4


def compare(
    models: WordModel | Mapping[str, WordModel | str],
    items: Items,
    measure: str,
    *,
    score: str | Mapping[str, str] | None = None,
    log: bool | None = None,
    covariates: Sequence[str] = (),
    naming: bool | None = None,
    lexicon: Items | None = None,
    by: str | None = None,
    seed: int = 1,
    **options: Any,
) -> pd.DataFrame:
    """Set models against people's times or ratings, beside a plain regression.

    All are judged on the same items. Rows of one item, such as one for each participant, are averaged.

    Parameters
    ----------
    models : model, Pool or dict
        A dict gives each its name. In it, a string names a column of scores from some other model.
        A pool's scores are averaged over its members.
    items : DataFrame or Lexicon
    measure : str
        The column of people's values. Blank cells are left out.
    score : str or dict, optional
        The column of the models' results to use, as "orthographic_error" or "recognize.cycles", for all
        models or by name. The default is each model's `prediction`.
    log : bool, optional
        Whether to take the logarithm of the score. The default is that of each model's `prediction`.
    covariates : list of str
        More columns for the regression, of numbers or of categories.
    naming : bool, optional
        Whether the regression includes the first phoneme. By default it does if any model reads aloud.
    lexicon : Lexicon, optional
        Where the regression finds frequencies and neighbours. The default is what the models learned.
    by : str, optional
        A column, such as lexicality, within each of whose values to compare.
    seed : int
        Deals the items into the ten folds of the cross-validation.
    **options
        For the models' own verb, such as ``prime="prime"`` or ``pronunciations=``.

    Returns
    -------
    DataFrame
        A row for each model, and a last one for the "baseline": the regression on log frequency, length,
        OLD20 and the covariates.

        - `predictor`, and the number of `items`.
        - `r`, with its 95% interval from `low` to `high`, and `r2`. The baseline's are cross-validated.
        - `added_r2`: the cross-validated share of variance that the model adds to the baseline.
        - `score`: what was correlated, or the terms of the regression.
        - `accuracy`: the model's share of right answers, before any item is left out.
        - `left_out`: how many rows were left out, and `why`.
        - `rival` and `rival_r`, for phonotactic models: of the usual baselines, fitted to the model's words,
          the one that correlates most strongly with this measure.

    Examples
    --------
    >>> import wordsim as ws
    >>> english = ws.lexicons.english()
    >>> rated = english.to_frame().assign(rating=lambda table: 9 - table["word"].str.len())
    >>> compare({"bigram": ws.NGramModel(2).fit(english)}, rated, "rating")["predictor"].tolist()
    ['bigram', 'baseline']
    """
    named = _named(models, score)
    simulated = {name: model for name, model in named.items() if not isinstance(model, str)}
    predictions = {
        name: chosen_prediction(model, score.get(name) if isinstance(score, Mapping) else score, log)
        for name, model in simulated.items()
    }
    if not simulated and lexicon is None:
        raise InputError("with columns of scores alone, give the regression a lexicon", options=["lexicon"])
    resolved = resolve_items(
        items, language=next((model.lexicon_.language for model in simulated.values()), None)
    )
    people = resolved.numbers(measure)
    if not len(resolved):
        raise InputError("there are no items to compare on")

    answers = {
        name: ModelScores.given(resolved.numbers(model))
        if isinstance(model, str)
        else answers_of(model, resolved, predictions[name], options)
        for name, model in named.items()
    }
    if naming is None:
        naming = any(prediction.naming for prediction in predictions.values())
    terms, phonemes = _baseline(
        resolved, list(simulated.values()), lexicon, checks.flag("naming", naming), options
    )
    terms |= plain.own_terms(resolved, [covariates] if isinstance(covariates, str) else covariates)

    faults = {f"without {measure}": np.isnan(people)}
    faults |= {f"answered wrongly by {name}": each.wrong for name, each in answers.items()}
    faults |= {f"without a score from {name}": np.isnan(each.scores) for name, each in answers.items()}
    faults |= {
        f"without {name}": np.isnan(values.reshape(len(people), -1)[:, 0]) for name, values in terms.items()
    }
    numbers = item_numbers(resolved, options, *phonemes)
    labels = {name: _label(predictions[name]) if name in predictions else str(named[name]) for name in named}

    # The models have already warned of any items that cannot be scored.
    with collected_warnings():
        rivals = {
            name: {
                label: answers_of(rival, resolved, rival.prediction, options).scores
                for label, rival in model.rivals().items()
            }
            for name, model in simulated.items()
        }

    tables = []
    for group, rows in _groups(resolved, by):
        kept, why = sifted(faults, rows)
        left_out = int(rows.sum() - kept.sum())
        account = f"{left_out:,} of {rows.sum():,} rows{_within(group)} were left out: {why}"
        if (
            len(np.unique(numbers[kept])) < FEWEST_ITEMS
            or np.ptp(item_means(people[kept], numbers[kept])) == 0
        ):
            raise InputError(
                f"{measure!r} needs differing values for at least {FEWEST_ITEMS} items{_within(group)} "
                f"that can be scored{f'. {account}' if left_out else ''}"
            )
        if left_out:
            warn(account)
        unlisted = int(terms["unlisted"][kept].sum()) if "unlisted" in terms else 0
        if 0 < unlisted < kept.sum() and any(prediction.only_correct for prediction in predictions.values()):
            warn(
                f"{unlisted:,} of {kept.sum():,} rows{_within(group)} are not in the lexicon, and so were "
                "answered as nonwords. Compare words and nonwords apart with by=, or leave those rows out"
            )
        table = _judged(people, answers, terms, labels, numbers, kept, seed)
        accuracies = [each.accuracy_among(rows) for each in answers.values()]
        table = table.assign(accuracy=[*accuracies, math.nan], left_out=left_out, why=why)
        if any(rivals.values()):
            best = [_best_rival(rivals.get(name, {}), people, numbers, kept) for name in table["predictor"]]
            table[["rival", "rival_r"]] = pd.DataFrame(best)
        tables.append(pd.concat([pd.DataFrame(group, table.index), table], axis=1))
    return pd.concat(tables, ignore_index=True)


def _named(models: Any, score: object) -> dict[str, Any]:
    named = dict(models) if isinstance(models, Mapping) else {"model": models}
    if not named or BASELINE in named:
        raise InputError(f"models must name at least one model, and none {BASELINE!r}")
    for name in score if isinstance(score, Mapping) else ():
        checks.choice("a name in score", name, named)
    return named


def _label(prediction: Prediction) -> str:
    return f"log {prediction.column}" if prediction.log else prediction.column


def _groups(items: ResolvedItems, by: str | None) -> list[tuple[dict[str, str], Flags]]:
    if by is None:
        return [({}, np.ones(len(items), bool))]
    labels = np.array(labels_in(items, by), object)
    return [({by: label}, labels == label) for label in dict.fromkeys(labels)]


def _within(group: Mapping[str, str]) -> str:
    return "".join(f" whose {column} is {label!r}" for column, label in group.items())


def _baseline(
    items: ResolvedItems,
    models: Sequence[WordModel],
    lexicon: Items | None,
    naming: bool,
    options: Mapping[str, Any],
) -> tuple[plain.Terms, list[plain.ItemForms]]:
    """The regression's terms, in the forms that the models take in, and any phonemes that it used."""
    learned = [known for model in models for known in model.lexicons_]
    learned = list({known.fingerprint: known for known in learned}.values())
    lexicons: list[Lexicon] = learned if lexicon is None else [as_lexicon(lexicon)]
    taken_in = sorted({model.input_form for model in models} or {"letters"})
    forms: dict[str, plain.ItemForms] = {"letters": items.spellings} if items.has("word") else {}
    if naming or "phonemes" in taken_in:
        given = [as_lexicon(options["pronunciations"])] if options.get("pronunciations") is not None else []
        inventory = {phoneme for model in models for phoneme in model.phonemes_} or lexicons[0].inventory
        forms["phonemes"] = items.pronunciations(inventory, *given, *learned, *lexicons)
    counted = "letters" if "letters" in forms and any(known.words for known in lexicons) else "phonemes"
    terms = plain.frequency_terms(forms[counted], counted, lexicons)
    for form in taken_in:
        terms |= plain.form_terms(forms[form], form, lexicons)
    if naming:
        terms["first phoneme"] = plain.categories(
            [found[0] if found else None for found in forms["phonemes"]]
        )
    return terms, [forms["phonemes"]] if "phonemes" in forms else []


def _best_rival(
    rivals: Mapping[str, Doubles], people: Doubles, numbers: Ints, kept: Flags
) -> tuple[str | None, float]:
    values = item_means(people[kept], numbers[kept])
    each = [
        (name, pearson(item_means(scores[kept], numbers[kept]), values)) for name, scores in rivals.items()
    ]
    return max(each, key=lambda pair: np.nan_to_num(abs(pair[1])), default=(None, math.nan))


def _judged(
    people: Doubles,
    answers: Mapping[str, ModelScores],
    terms: plain.Terms,
    labels: Mapping[str, str],
    numbers: Ints,
    kept: Flags,
    seed: int,
) -> pd.DataFrame:
    def of_items(values: Doubles) -> Doubles:
        return item_means(values[kept], numbers[kept])

    values = of_items(people)
    varying = {name: term for name, term in terms.items() if np.ptp(term[kept], axis=0).any()}
    design = np.column_stack([np.empty((len(values), 0)), *map(of_items, varying.values())])
    plain_r2 = cross_validated_r2(design, values, seed)

    def row(name: str, r: float, r2: float, added_r2: float, score: str) -> dict[str, object]:
        interval = asdict(Correlation.over(len(values), r))
        return {
            "predictor": name,
            "items": len(values),
            **interval,
            "r2": r2,
            "added_r2": added_r2,
            "score": score,
        }

    rows = []
    for name, each in answers.items():
        scores = of_items(each.scores)
        r, joint_r2 = (
            pearson(scores, values),
            cross_validated_r2(np.column_stack([design, scores]), values, seed),
        )
        rows.append(row(name, r, r**2, joint_r2 - plain_r2, labels[name]))
    rows.append(row(BASELINE, math.sqrt(max(plain_r2, 0)), plain_r2, 0.0, " + ".join(varying)))
    return pd.DataFrame(rows)
