"""Rebuilds dutch.tsv. Needs Debian's wdutch and espeak-ng."""

import re
import subprocess
from collections import Counter
from pathlib import Path

OPENTAAL = Path("/usr/share/dict/dutch")
DATA = Path(__file__).parents[1] / "wordsim" / "lexicons" / "data"
# Written onset, vowel and coda. Words with c, q, x or y outside ch are loans.
SYLLABLE = re.compile(
    "((?:ch|[bdfghjklmnprstvwz])*)(aai|ooi|oei|aa|ee|oo|uu|ie|oe|eu|ui|ei|ij|ou|au|eeu|ieu|[aeiou])"
    "((?:ch|[bdfgklmnprstw])*)"
)
FOREIGN = re.compile("^[cs]h|[nt]ch|sh|ss|[aeo]w")
RAREST_PART = 5
VOWELS = {"ɑ", "ɛ", "ɪ", "ɔ", "ʏ", "ə", "aː", "eː", "oː", "øː", "i", "y", "u", "ɛi", "œy", "ɑu"}
CONSONANTS = set("pbtdkfvszʃxɣhmnŋlrʋj")
# From eSpeak's symbols to those of the usual descriptions of Dutch.
SYMBOLS = {
    "ɛɪ": "ɛi", "ʌʊ": "ɑu", "ɵ": "ʏ", "eʊ": "eː ʋ", "yʊ": "y ʋ", "w": "ʋ", "ɪː": "eː", "ɔː": "oː",
    "tʲ": "t j", "ɲ": "n j", "ɾ": "r",
}  # fmt: skip
# Spelling, eSpeak's slip, and its repair.
REPAIRS = [
    ("^bei", "^b ə (iː|ɪ|i)", "b ɛi"),
    ("eeuw", "eː y ʋ", "eː ʋ"),
    ("^tie$", "t s", "t"),
    ("", "t t$", "t"),
]


def candidates() -> list[str]:
    matches = filter(None, map(SYLLABLE.fullmatch, sorted(set(OPENTAAL.read_text("utf-8").splitlines()))))
    parts = {match[0]: list(enumerate(match.groups())) for match in matches if not FOREIGN.search(match[0])}
    counts = Counter(part for syllable in parts.values() for part in syllable)
    return [word for word, syllable in parts.items() if all(counts[part] >= RAREST_PART for part in syllable)]


def transcribe(words: list[str]) -> list[str]:
    command = ["espeak-ng", "-v", "nl", "-q", "--ipa", "--sep= "]
    text = "".join(f"{word}.\n" for word in words)
    return subprocess.run(
        command, input=text, capture_output=True, encoding="utf-8", check=True
    ).stdout.splitlines()


def mended(word: str, transcription: str) -> list[str]:
    text = " ".join(SYMBOLS.get(symbol, symbol) for symbol in re.sub("[ˈˌ]", "", transcription).split())
    for spelling, slip, repair in REPAIRS:
        if re.search(spelling, word):
            text = re.sub(slip, repair, text)
    return text.split()


def main() -> None:
    words = candidates()
    rows = [(word, mended(word, text)) for word, text in zip(words, transcribe(words), strict=True)]
    # eSpeak spells abbreviations out, and marks the words that it reads as English or French.
    lines = [
        f"{word}\t{' '.join(phonemes)}\n"
        for word, phonemes in rows
        if (VOWELS | CONSONANTS).issuperset(phonemes) and sum(map(VOWELS.__contains__, phonemes)) == 1
    ]
    (DATA / "dutch.tsv").write_text("word\tphonemes\n" + "".join(lines), "utf-8", newline="\n")
    print(f"dutch: {len(lines):,} rows")


if __name__ == "__main__":
    main()
