"""Lexicons, the files that they and stimulus sheets come in, and measures of their words."""

from wordsim.lexicons.bodies import word_classes
from wordsim.lexicons.builtin import dutch, english, english_large
from wordsim.lexicons.items import Items, ResolvedItems, as_lexicon, resolve_items
from wordsim.lexicons.lexicon import FORMS, Lexicon
from wordsim.lexicons.measures import measures
from wordsim.lexicons.neighborhoods import (
    coltheart_n,
    count_neighbors,
    list_neighbors,
    nearest_distance,
    old20,
)
from wordsim.lexicons.readers import ITEM_OPTIONS, LEXICON_OPTIONS, read_items, read_lexicon
from wordsim.tables.writers import write_table

__all__ = [
    "FORMS",
    "ITEM_OPTIONS",
    "LEXICON_OPTIONS",
    "Items",
    "Lexicon",
    "ResolvedItems",
    "as_lexicon",
    "coltheart_n",
    "count_neighbors",
    "dutch",
    "english",
    "english_large",
    "list_neighbors",
    "measures",
    "nearest_distance",
    "old20",
    "read_items",
    "read_lexicon",
    "resolve_items",
    "word_classes",
    "write_table",
]
