"""The default phonotactic network against an LSTM, on families of English words that both have not seen."""

from functools import cache

import pytest

import wordsim as ws
from wordsim.phonotactics import split_lexicon


@cache
def parts():
    return split_lexicon(ws.lexicons.english_large(), beginning=4)


@cache
def default_bits():
    train, test = parts()
    return ws.PhonotacticModel().fit(train).loss(test)


def describe(benchmark, tool):
    benchmark.extra_info.update(job="default phonotactic network", tool=tool, units=len(parts()[0]))


def test_wordsim(benchmark):
    benchmark.pedantic(ws.PhonotacticModel().fit, (parts()[0],), rounds=1)
    describe(benchmark, "wordsim")


def test_lstm(benchmark, request, capsys):
    if request.node.callspec.params["lap"]:
        pytest.skip("it takes half a minute, so once is enough")
    from benchmarks.peers import lstm

    train, test = parts()
    codes = {symbol: code for code, symbol in enumerate(train.inventory, 1)}
    learned, validation, held_out = (
        [[codes[symbol] for symbol in word] for word in words.phonemes]
        for words in (*split_lexicon(train, 0.07, beginning=4), test)
    )
    network = benchmark.pedantic(lstm.train, (learned, validation, len(codes) + 1), rounds=1)
    describe(benchmark, "torch")
    theirs = lstm.bits(network, held_out)
    with capsys.disabled():
        print(f"\nbits a symbol on held-out families: wordsim {default_bits():.3f}, the LSTM {theirs:.3f}")
    assert default_bits() < theirs + 0.02
