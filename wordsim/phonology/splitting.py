"""Reading items' transcriptions as the phonemes of a model's own inventory."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain

import pandas as pd

from wordsim.errors import InputError, listing
from wordsim.phonology import notation as alphabets
from wordsim.phonology.symbols import checked_lengths, shown
from wordsim.phonology.transcriptions import Pronunciation, detect, each_line, looks_like_arpabet, unmarked
from wordsim.tables.columns import place

# Aspiration, nasalisation, ties and other detail that ARPAbet does not write.
DETAIL = "[ʰʷʲˠˑ\u0300-\u0328\u032a-\u036f]"


class _Unreadable(Exception):
    """Carries a transcription's row, and what is wrong with it."""


def split_phonemes(
    texts: Sequence[str],
    inventory: Iterable[str],
    frame: pd.DataFrame | None = None,
    notation: str | None = None,
) -> list[Pronunciation]:
    """Split transcriptions, spaced or not, into the symbols of `inventory`.

    For an ARPAbet inventory, English in IPA, DISC or SAMPA is converted. Given the transcriptions'
    `frame`, errors name an item's file and line.
    """
    known = frozenset(inventory)
    pronunciations = [tuple(text.split()) for text in texts]
    foreign = notation in alphabets.ENGLISH and alphabets.is_arpabet(known)
    if foreign or not known.issuperset(chain.from_iterable(pronunciations)):
        checked_lengths([symbols[0] if len(symbols) == 1 else symbols for symbols in pronunciations], frame)
        try:
            if alphabets.is_arpabet(known):
                pronunciations = _as_arpabet(texts, known, notation)
            else:
                _refuse_arpabet(texts, pronunciations, known)
                pronunciations = _split(_respelled(texts, known), known)
        except _Unreadable as error:
            row, problem = error.args
            raise InputError(f"{place(frame, row)}: {shown(texts[row])} {problem}") from None
    checked_lengths(pronunciations, frame)
    return pronunciations


def _as_arpabet(texts: Sequence[str], known: frozenset[str], notation: str | None) -> list[Pronunciation]:
    notation = notation if notation in ("arpabet", *alphabets.ENGLISH) else _english_notation(texts)
    if notation == "arpabet":
        spelled = _split(unmarked(texts, notation), known, {*alphabets.ARPABET, *alphabets.WIDER_ARPABET})
        table = {symbol: plain for symbol, plain in alphabets.WIDER_ARPABET.items() if symbol not in known}
    else:
        spelled, table = _english_segments(texts, notation)
    symbols = {
        symbol: tuple(table.get(symbol, symbol).split()) for symbol in set(chain.from_iterable(spelled))
    }
    pronunciations = [tuple(chain.from_iterable(map(symbols.__getitem__, parts))) for parts in spelled]
    _require(pronunciations, known, lambda symbol: _unknown(symbol, known))
    return pronunciations


def _english_notation(texts: Sequence[str]) -> str:
    """The notation of a whole column: single items can often be read in several."""
    joined = "\n".join(texts)
    if looks_like_arpabet(texts) or (" " in joined and detect(texts) == "arpabet"):
        return "arpabet"
    if alphabets.has_ipa_letters(joined):
        return "ipa"
    if re.search(r"\b[AEIOU][AEHOWYR][012]?\b", joined) and " " in joined:
        return "arpabet"
    if not re.search(r"[^A-Z\s]", re.sub("(?<=[AEIOU][AEHOWYR])[012]", "", joined)):
        return "arpabet"
    if not re.search(r"[^a-z\s/\[\]]", joined):
        if not re.search(r"[ /\[]", joined):
            row = next(row for row, text in enumerate(texts) if text)
            raise _Unreadable(
                row, "may be a spelling or a transcription. Put spaces between its phonemes, as in 'M IH N T'"
            )
        return "arpabet" if re.search(r"\b[aeiou][ahy]\b", joined) else "ipa"
    if re.search("[`=:%.aeoAO]", joined) or ('"' in joined and "'" not in joined):
        return "sampa"
    if not re.search("['#$_J124-9-]", joined):
        for row, text in enumerate(texts):
            if match := re.search("tS|dZ|@U|[IEU]@", text):
                raise _Unreadable(
                    row,
                    f"has {match[0]!r}, which is one phoneme in SAMPA and two in DISC. "
                    "Name the column 'sampa' or 'disc'",
                )
    return "disc"


def _english_segments(texts: Sequence[str], notation: str) -> tuple[list[Pronunciation], dict[str, str]]:
    table = dict(alphabets.ENGLISH[notation])

    def broad(text: str) -> str:
        if notation == "ipa":
            text = re.sub(DETAIL, "", unicodedata.normalize("NFD", text)).replace("r", "ɹ")
            text = re.sub("([əɜ])ː?˞", "ɚ", text).replace("˞", "ɹ")
            return re.sub("(?<![aeo])ː", "", text)
        return text.replace(":", "") if notation == "sampa" else text

    texts = each_line(broad, unmarked(texts, notation))
    # Spaced IPA often has a diphthong as two symbols. CMUdict's ER even spans a syllable boundary.
    parted = notation == "ipa" and not re.search(r"(?<= )[aeoɔə][ɪʊ](?!\S)", "\n".join(texts))
    options = [
        re.escape(symbol[:-1]) + r"\s*" + symbol[-1]
        if symbol[-1] in "ɹrR"
        else (" ?" if parted and alphabets.is_vowel(symbol) else "").join(map(re.escape, symbol))
        for symbol in sorted(table, key=len, reverse=True)
        if len(symbol) > 1
    ]
    pattern = re.compile("|".join([*options, r"\S"]))
    spelled = [tuple(pattern.findall(text)) for text in texts]
    counts = Counter(chain.from_iterable(spelled))
    found = {symbol: "".join(symbol.split()) for symbol in counts}
    # British sources write the vowel of BED as e, and American ones that of BAY.
    bed, bay = ("ɛ", "eɪ") if notation == "ipa" else ("E", "eI")
    diphthongs = counts[bay] + counts[" ".join(bay)]
    if notation != "disc" and (diphthongs or counts[bed]):
        table["e"] = "EY" if counts[bed] and counts["e"] > diphthongs else "EH"

    def problem(symbol: str) -> str:
        if symbol == "e" and notation != "disc":
            return f"has 'e', which may be the vowel of BED or of BAY. Write {bed!r} or {bay!r}"
        return (
            f"has {symbol!r}, which is no English phoneme in {notation.upper()}. Correct it, or use ARPAbet"
        )

    table = {symbol: table[plain] for symbol, plain in found.items() if plain in table}
    _require(spelled, table.keys(), problem)
    return spelled, table


def _refuse_arpabet(texts: Sequence[str], pronunciations: list[Pronunciation], known: frozenset[str]) -> None:
    """IH would pass for two phonemes of a one-character code."""
    if looks_like_arpabet(texts) and any(len(symbols) > 1 for symbols in pronunciations):
        _require(pronunciations, known, lambda symbol: _unknown(symbol, known))


def _respelled(texts: Sequence[str], known: frozenset[str]) -> list[str]:
    """Transcriptions without the marks that the inventory lacks, and with its way to write each phoneme."""
    signs = set("".join(known))
    marks = "".join(set("/[]ˈˌ'\"%.‿-") - signs)

    def change(text: str) -> str:
        text = re.sub(f"[{re.escape(marks)}]", "", text) if marks else text
        text = unicodedata.normalize("NFC", text)
        for typed, meant in zip("gɡ:ː\u0361\u035c", "ɡgː:\u035c\u0361", strict=True):
            if typed not in signs and meant in signs:
                text = text.replace(typed, meant)
        for symbol in known:
            untied = re.sub(f"[{alphabets.TIES}{alphabets.NON_SYLLABIC}]", "", symbol)
            if untied not in known and untied in text:
                # Unless its parts are phonemes too, an untied pair can only be this symbol.
                alone = r"(?<!\S){}(?!\S)" if known.issuperset(untied) else "{}(?![\u0300-\u036f])"
                text = re.sub(alone.format(re.escape(untied)), symbol.replace("\\", r"\\"), text)
            elif len(symbol) == 2 and symbol.isalpha():
                first, second = symbol[0], symbol[1]
                for tied in (
                    f"{first}{alphabets.TIES[0]}{second}",
                    f"{symbol}\u032f",
                    f"{first} {second}\u032f",
                ):
                    if tied.split()[-1] not in known:
                        text = text.replace(tied, f" {symbol} ")
        return text

    return each_line(change, texts)


def _split(texts: Sequence[str], known: frozenset[str], others: Collection[str] = ()) -> list[Pronunciation]:
    """Split each piece between spaces that is not a symbol already, where only one split is possible."""
    pattern = re.compile("|".join(map(re.escape, sorted(known, key=len, reverse=True))))
    # The longest match is the only one, unless it starts with a shorter symbol.
    doubtful = {symbol for symbol in known if any(symbol[:end] in known for end in range(1, len(symbol)))}
    pronunciations = []
    for row, text in enumerate(texts):
        phonemes: list[str] = []
        for piece in text.split():
            parts = [piece] if piece in known or piece in others else pattern.findall(piece)
            if parts != [piece] and ("".join(parts) != piece or not doubtful.isdisjoint(parts)):
                parts = list(_only_split(piece, known, row))
            phonemes += parts
        pronunciations.append(tuple(phonemes))
    return pronunciations


def _only_split(piece: str, known: frozenset[str], row: int) -> Pronunciation:
    longest = max(map(len, known))
    splits: dict[int, list[Pronunciation]] = {0: [()]}
    for end in range(1, len(piece) + 1):
        ways = [
            (*way, piece[start:end])
            for start in range(max(0, end - longest), end)
            if piece[start:end] in known
            for way in splits.get(start, ())
        ]
        if ways:
            splits[end] = ways[:2]
    if len(piece) not in splits:
        raise _Unreadable(row, _unknown(piece if len(piece) <= 3 else piece[max(splits)], known))
    first, *rest = splits[len(piece)]
    if rest:
        raise _Unreadable(
            row, f"may hold {shown(first)} or {shown(rest[0])}. Put spaces between its phonemes"
        )
    return first


def _require(
    pronunciations: Sequence[Pronunciation], known: Collection[str], problem: Callable[[str], str]
) -> None:
    if unknown := set(chain.from_iterable(pronunciations)).difference(known):
        row, symbol = next(
            (row, symbol)
            for row, symbols in enumerate(pronunciations)
            for symbol in symbols
            if symbol in unknown
        )
        raise _Unreadable(row, problem(symbol))


def _unknown(symbol: str, known: frozenset[str]) -> str:
    return (
        f"has the unknown phoneme {symbol!r}. Use only {listing(sorted(known), 60)}, "
        "or train on a lexicon that has it"
    )
