"""The items of the study: from the user's sheets where they serve, and otherwise made from the lexicon."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

import pandas as pd

from wordsim._core.randomness import stream
from wordsim.errors import listing
from wordsim.lexicons import Lexicon
from wordsim.lexicons.bodies import split_rime, split_spellings, word_classes
from wordsim.phonology import ARPABET
from wordsim.reading import frequency_bands, matched_sets, nonwords
from wordsim.studies.reading.sheets import CONTRASTS, StimulusSheet, understand, with_bands

# A mean of fewer items says more about the items than about their class.
FEWEST = 8
WORD_COLUMNS = ["source", "contrast", "band", "condition", "word", "phonemes"]
NONWORD_COLUMNS = ["source", "condition", "word", "phonemes", "analogy", "accepted"]
TIMED_COLUMNS = ["sheet", "timed_by", "contrast", "band", "people_ms", "condition", "word", "phonemes"]
BUILT = "made from the lexicon"
# A spelling, the phoneme that its silent letter would have, and how many phonemes would follow that.
SILENT_LETTERS = (
    *(("^kn", "K", None), ("^gn", "G", None), ("^wr", "W", None), ("^ps", "P", None)),
    *(("mb$", "B", 0), ("mn$", "N", 0), ("bt$", "B", 1), ("gn$", "G", 1), ("l[fkm]$", "L", 1)),
)
MISCODED = 14


@dataclass(frozen=True)
class Materials:
    """The lexicon, and the tables of items that every reader of the study faces."""

    lexicon: Lexicon
    in_arpabet: bool
    # The lexicon's word, phonemes, band and classes.
    entries: pd.DataFrame
    words: pd.DataFrame
    nonwords: pd.DataFrame
    # The items behind each effect for which people's latencies are known.
    timed: pd.DataFrame
    # These two have word, phonemes and a wrong `rival` pronunciation.
    silent: pd.DataFrame
    miscoded: pd.DataFrame
    notes: tuple[str, ...]

    @property
    def regularizable(self) -> pd.DataFrame:
        """The exception words for which a regular reading is known."""
        words = self.words.dropna(subset="regularized")
        return words[(words.condition == "exception") & (words.regularized != words.phonemes)]


def gather(
    lexicon: Lexicon, stimuli: Mapping[str, pd.DataFrame], used_elsewhere: Iterable[str] = ()
) -> Materials:
    """Take each set of items from the user's sheets if one has it, and otherwise make it."""
    in_arpabet = set(lexicon.inventory) <= set(ARPABET)
    entries = word_classes(lexicon).assign(
        word=list(map(str, lexicon.sequences("letters"))),
        phonemes=list(map(" ".join, lexicon.sequences("phonemes"))),
        band=frequency_bands(lexicon),
    )
    inventory = ARPABET if in_arpabet else lexicon.inventory
    sheets = [
        sheet for name, frame in stimuli.items() if (sheet := understand(frame, name, lexicon, inventory))
    ]
    built = matched_sets(lexicon)
    words = _words(lexicon, [sheet for sheet in sheets if sheet.kind == "words"], built)
    words = words.merge(entries[["word", "phonemes", "regularized"]].drop_duplicates(), "left")
    novel = _nonwords(lexicon, [sheet for sheet in sheets if sheet.kind == "nonwords"], words, built)
    timed = pd.DataFrame([row for sheet in sheets for row in _timed(sheet, sheets)], columns=TIMED_COLUMNS)
    notes = [
        f"Word sets ({source}): {listing(rows.contrast.unique())}."
        for source, rows in words.groupby("source", sort=False)
    ]
    if (words.source == BUILT).any():
        notes.append(
            "Sets made from the lexicon are not the published lists. Their words are classed by their "
            "bodies, and each is matched with a regular word on first phoneme, frequency and length."
        )
    if len(novel):
        notes.append(f"Nonwords: {listing(novel.source.unique())}.")
    if len(timed):
        notes.append(f"People's latencies: {listing(timed.timed_by.unique(), 30)}.")
    used = {*words.source, *novel.source, *timed.sheet, *timed.timed_by, *used_elsewhere}
    if lacking := [
        f"{sheet.left_out} of {sheet.name}" for sheet in sheets if sheet.left_out and sheet.name in used
    ]:
        notes.append(
            "Items left out, being words that the lexicon lacks, or nonwords that it has or that have no "
            f"phonemes: {listing(lacking, 30)}."
        )
    if unused := [name for name in stimuli if name not in used]:
        notes.append(
            f"Not used: {listing(unused, 30)}. A sheet needs latencies, or nonwords with their phonemes, "
            f"or at least {FEWEST} rare words of the lexicon in a condition that no other sheet supplies."
        )
    if not in_arpabet:
        notes.append('Wickelfeatures are for ARPAbet, so these sounds were coded with sound="triples".')
    if lexicon.frequencies is None:
        notes.append("The lexicon has no frequencies, so all its words count as rare.")
    silent, miscoded = _silent(entries), _miscoded(entries, lexicon)
    return Materials(lexicon, in_arpabet, entries, words, novel, timed, silent, miscoded, tuple(notes))


def _words(lexicon: Lexicon, sheets: list[StimulusSheet], built: pd.DataFrame) -> pd.DataFrame:
    """For each contrast, the sheet that fills the most bands, or else the sets that were made."""
    chosen: list[pd.DataFrame] = []
    for name in CONTRASTS:
        test, offers = CONTRASTS[name][0], []
        for sheet in sheets:
            rows = with_bands(sheet.contrast(name), lexicon)
            # A sheet with too few controls in a band borrows those of the exception words.
            if len(rows) and chosen and name != "neighborhood":
                lent = chosen[0][chosen[0].condition == "control"].assign(contrast=name, source=sheet.name)
                filled = [
                    band for band, own in rows[rows.condition != test].groupby("band") if len(own) >= FEWEST
                ]
                rows = pd.concat(
                    [rows[(rows.condition == test) | rows.band.isin(filled)], lent[~lent.band.isin(filled)]]
                )
            offers.append((sheet.rows.band.ne("").any(), _full_bands(rows)))
        usable = [
            (rows.band.nunique(), banded, rows) for banded, rows in offers if (rows.band == "low").any()
        ]
        made = _full_bands(built[built.contrast == name].assign(source=BUILT))
        chosen.append(max(usable, key=lambda offer: offer[:2])[2] if usable else made)
    return pd.concat([rows[WORD_COLUMNS].astype(str) for rows in chosen], ignore_index=True)


def _full_bands(rows: pd.DataFrame) -> pd.DataFrame:
    sizes = rows.groupby(["band", "condition"]).size()
    full = (sizes >= FEWEST).groupby("band").sum() == 2
    return rows[rows.band.isin(full.index[full].intersection(["high", "low"]))]


def _nonwords(
    lexicon: Lexicon, sheets: list[StimulusSheet], words: pd.DataFrame, built: pd.DataFrame
) -> pd.DataFrame:
    vowel_sounds = frozenset(lexicon.vowels)
    exceptions = words[words.condition == "exception"]
    rimes = {
        spelling.body: split_rime(tuple(phonemes.split()), vowel_sounds)[1]
        for spelling, phonemes in zip(split_spellings(exceptions.word), exceptions.phonemes, strict=True)
    }
    conditions = {"exception": "inconsistent", "regular": "consistent"}
    tables = []
    for sheet in sheets:
        analogies = [
            " ".join(split_rime(tuple(phonemes.split()), vowel_sounds)[0] + rimes[spelling.body])
            if spelling.body in rimes
            else phonemes
            for spelling, phonemes in zip(split_spellings(sheet.rows.word), sheet.rows.phonemes, strict=True)
        ]
        tables.append(
            sheet.rows.assign(
                source=sheet.name, condition=sheet.rows.label.replace(conditions), analogy=analogies
            )
        )
    if not any({"consistent", "inconsistent"} <= set(table.condition) for table in tables):
        made = nonwords(lexicon, built).astype(str)
        made = made.assign(source=BUILT, accepted=made.phonemes + "|" + made.analogy)
        tables.append(made if len(made) >= 2 * FEWEST else made[:0])
    return pd.concat([table[NONWORD_COLUMNS] for table in tables], ignore_index=True)


def _timed(sheet: StimulusSheet, sheets: list[StimulusSheet]) -> Iterator[tuple[object, ...]]:
    """A sheet's effects, timed by its own latencies or by a sheet of means for the same conditions."""
    if sheet.kind == "means":
        return
    cells = set(zip(sheet.rows.label, sheet.rows.band, strict=True))
    means = [
        other
        for other in sheets
        if other.kind == "means" and cells >= set(zip(other.rows.label, other.rows.band, strict=True))
    ]
    clock = means[0] if means and sheet.rows.rt_ms.isna().all() else sheet
    for name, (test, _) in CONTRASTS.items():
        latencies = clock.contrast(name).dropna(subset="rt_ms")
        items = latencies if clock is sheet else sheet.contrast(name)
        for band, rows in items.groupby("band"):
            times = latencies[latencies.band == band]
            if times.condition.nunique() == 2:
                effect = (
                    times.rt_ms[times.condition == test].mean() - times.rt_ms[times.condition != test].mean()
                )
                for item in zip(rows.condition, rows.word, rows.phonemes, strict=True):
                    yield sheet.name, clock.name, name, band, effect, *item


def _silent(entries: pd.DataFrame) -> pd.DataFrame:
    """English words with a silent letter, which the rival sounds."""
    rows = []
    for pattern, phoneme, following in SILENT_LETTERS:
        for word, text in entries.loc[
            entries.word.map(re.compile(pattern).search).notna(), ["word", "phonemes"]
        ].to_numpy():
            sounds = text.split()
            if phoneme not in sounds and set(sounds) <= set(ARPABET):
                sounds.insert(0 if following is None else len(sounds) - following, phoneme)
                rows.append((word, text, " ".join(sounds)))
    return pd.DataFrame(rows, columns=["word", "phonemes", "rival"])


def _miscoded(entries: pd.DataFrame, lexicon: Lexicon) -> pd.DataFrame:
    """Rare regular words, each with a wrong vowel drawn at random."""
    draws, vowel_sounds = stream(1, "miscoded words"), frozenset(lexicon.vowels)
    rare = entries[
        (entries.word_class == "regular") & (entries.band == "low") & ~entries.word.duplicated(False)
    ]
    if len(rare) < MISCODED or len(vowel_sounds) < 2:
        return pd.DataFrame(columns=["word", "phonemes", "rival"])
    chosen = rare.sort_values("word").iloc[draws.permutation(len(rare))[:MISCODED]]
    rivals = []
    for text in chosen.phonemes:
        onset, (vowel, *coda) = split_rime(tuple(text.split()), vowel_sounds)
        rivals.append(
            " ".join([*onset, draws.choice([other for other in lexicon.vowels if other != vowel]), *coda])
        )
    return chosen[["word", "phonemes"]].assign(rival=rivals)
