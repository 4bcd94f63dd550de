"""People's response times, from the user's sheets."""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from wordsim.lexicons import Lexicon, resolve_items
from wordsim.tables import columns

LATENCY_NAMES = ("rtms", "rt", "latency", "latencyms", "meanrt", "reactiontime")
# A regression on fewer words would have hardly more items than terms.
FEWEST_TIMED = 50


@dataclass(frozen=True)
class TimedWords:
    """A sheet's mean `rt_ms` for each `word` that the lexicon has.

    The words were heard if the sheet gives their `duration_ms`. They were surely not named if it has a column
    lexicality.
    """

    name: str
    table: pd.DataFrame
    were_decided: bool

    @property
    def were_heard(self) -> bool:
        return "duration_ms" in self.table


def timed_words(sheets: Mapping[str, pd.DataFrame], lexicon: Lexicon) -> list[TimedWords]:
    """The sheets that have times for enough of the lexicon's words."""
    found = []
    for name, sheet in sheets.items():
        items = resolve_items(sheet)
        labels = {
            "rt_ms": columns.find(sheet, LATENCY_NAMES),
            "duration_ms": columns.find(sheet, ["durationms", "duration"]),
        }
        if labels["rt_ms"] is None or not items.has("word") or lexicon.words is None:
            continue
        numbers = {column: items.numbers(str(label)) for column, label in labels.items() if label is not None}
        table = pd.DataFrame({"word": items.spellings, **numbers}).dropna()
        table = table[table.word.isin(lexicon.words)].groupby("word", as_index=False).mean()
        if len(table) >= FEWEST_TIMED:
            found.append(TimedWords(name, table, columns.find(sheet, ["lexicality"]) is not None))
    return found
