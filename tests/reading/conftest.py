import numpy as np
import pytest

import wordsim as ws


@pytest.fixture(scope="session")
def few_words():
    english = ws.lexicons.english()
    return english.take([row for row in np.arange(0, len(english), 12) if english.lookup[english.words[row]]])


@pytest.fixture(scope="session")
def reader():
    """Far enough along to read most words, and not so far as to read them all."""
    return ws.ReadingModel().fit(ws.lexicons.english(), 80)


@pytest.fixture(scope="session")
def slot_reader():
    return ws.ReadingModel(coding="onset-vowel-coda").fit(ws.lexicons.english(), 100)


@pytest.fixture(scope="session")
def corpus(reference):
    return ws.read_lexicon(reference / "reading/pmsp1996_corpus.csv")
