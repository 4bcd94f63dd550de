"""Experiments on the window reader, which reads words of any length."""

from collections.abc import Sequence

import pandas as pd

from wordsim.lexicons import Lexicon, coltheart_n
from wordsim.people import compare
from wordsim.phonotactics import split_lexicon
from wordsim.reading import ReadingModel
from wordsim.studies.reading.experiments import log_error
from wordsim.studies.runner import Outcome, joined, labelled
from wordsim.studies.times import TimedWords

HELD_OUT = 0.1
SHOWN_WORD = "colonel"
MOST_SYLLABLES = 5


def new_and_known_words(lexicon: Lexicon) -> Outcome:
    """One reader learns nine tenths of the spellings, and is tried on those and on the rest."""
    train, test = split_lexicon(lexicon, HELD_OUT, form="letters")
    reader = ReadingModel(coding="window").fit(train)
    known, new = _described(train, lexicon), _described(test, lexicon)
    known["log_error"] = log_error(reader.score(known[["word", "phonemes"]]))
    said = reader.errors(new.filter(["word", "phonemes", "stress"]))
    new = new.assign(response=said.response, error=said.error).dropna(subset="error")
    letters = reader.alignment(new[["word", "phonemes"]]).dropna(subset="surprisal")
    is_vowel = letters.chunk.map(lambda chunk: not set(chunk.split()).isdisjoint(lexicon.vowels))
    by_word = letters.groupby(
        ["word", is_vowel.map({True: "vowels", False: "other letters"})]
    ).surprisal.mean()
    shown = known[known.word == SHOWN_WORD] if SHOWN_WORD in train.lookup else known.nlargest(1, "length")
    return {
        "known_words": known.drop_duplicates("word", keep=False),
        "new_words": new,
        "new_letters": by_word.unstack().reindex(columns=["vowels", "other letters"]).dropna().reset_index(),
        "alignment": reader.alignment(shown[["word", "phonemes"]][:1]),
    }


def against_naming_times(lexicon: Lexicon, sheets: Sequence[TimedWords]) -> Outcome:
    """A reader of the whole lexicon against each sheet, beside the plain regression."""
    readers = {"window reader": ReadingModel(coding="window").fit(lexicon)}
    return joined(
        labelled({"naming": compare(readers, sheet.table, "rt_ms")}, sheet=sheet.name) for sheet in sheets
    )


def _described(words: Lexicon, lexicon: Lexicon) -> pd.DataFrame:
    return (
        words.to_frame()
        .filter(["word", "phonemes", "stress"])
        .assign(
            length=words.coded("letters").lengths,
            syllables=words.syllable_counts.clip(max=MOST_SYLLABLES),
            frequency=0.0 if words.frequencies is None else words.frequencies,
            neighbors=coltheart_n(words, lexicon, form="letters"),
        )
    )
