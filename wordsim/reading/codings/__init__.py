"""The ways in which a reader can code words. Each brings its own network, training and reading."""

from wordsim.reading.codings.coding import Coding
from wordsim.reading.codings.patterns import SlotCoding, TripleCoding

CODINGS: dict[str, type[Coding]] = {
    "triples": TripleCoding,
    "onset-vowel-coda": SlotCoding,
}
