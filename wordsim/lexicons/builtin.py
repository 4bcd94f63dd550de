"""The lexicons that come with wordsim. The scripts in tools/ rebuild their files."""

from functools import cache
from importlib.resources import files
from sys import intern

from wordsim.lexicons.frequencies import from_wordfreq
from wordsim.lexicons.lexicon import Lexicon


def english() -> Lexicon:
    """Load about 3,000 uninflected English monosyllables.

    Returns
    -------
    Lexicon
        In ARPAbet, with stress, and with wordfreq's frequencies.
    """
    return _load("english", "en", "arpabet")


def english_large() -> Lexicon:
    """Load about 32,000 English words of any length.

    Returns
    -------
    Lexicon
        In ARPAbet, with stress, and with wordfreq's frequencies.
    """
    return _load("english_large", "en", "arpabet")


def dutch() -> Lexicon:
    """Load about 5,500 Dutch monosyllables.

    Returns
    -------
    Lexicon
        Machine-transcribed into IPA, and with wordfreq's frequencies.
    """
    return _load("dutch", "nl", "ipa")


@cache
def _load(name: str, language: str, notation: str) -> Lexicon:
    lines = (files("wordsim.lexicons") / "data" / f"{name}.tsv").read_text("utf-8").splitlines()
    words, transcriptions, *stress = zip(*(line.split("\t") for line in lines[1:]), strict=True)
    phonemes = tuple(tuple(map(intern, text.split())) for text in transcriptions)
    found = from_wordfreq(words, language)
    return Lexicon(
        words,
        phonemes,
        found.per_million,
        name,
        found.notes,
        notation=notation,
        stress=stress[0] if stress else None,
        language=language,
    )
