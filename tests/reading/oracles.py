"""The codings and the tests of fit, written out plainly."""

from itertools import product

import numpy as np

# Type, subtype, place, and voiced or long.
FEATURES = {
    phoneme: features
    for phonemes, features in {
        "B": "ifFv", "P": "ifFu", "D": "ifMv", "T": "ifMu", "G": "ifBv", "K": "ifBu",
        "M": "isFv", "N": "isMv", "NG": "isBv",
        "V DH": "cfFv", "F TH": "cfFu", "Z": "cfMv", "S": "cfMu", "ZH JH": "cfBv", "SH CH": "cfBu",
        "W L": "csFv", "R": "csMv", "Y": "csBv", "HH": "csBu",
        "IY": "vfFv", "IH": "vfFu", "OW": "vfMv", "AH": "vfMu", "UW": "vfBv", "UH": "vfBu",
        "EY": "vsFv", "EH": "vsFu", "AY": "vsMv", "AE": "vsMu", "AW": "vsBv", "AO AA": "vsBu",
    }.items()
    for phoneme in phonemes.split()
}  # fmt: skip


def triple_pattern(coding, sequence):
    codes = [-1, *map(coding.alphabet.index, sequence), -1]
    left, middle, right = coding.tables
    pattern = np.zeros(coding.units, bool)
    for a, b, c in zip(codes, codes[1:], codes[2:], strict=False):
        pattern |= left[a] & middle[b] & right[c]
    return pattern


def spelled_out(phonemes):
    return " ".join(phonemes).replace("ER", "UH R").replace("OY", "AO IY").split()


def wickelfeatures(phonemes):
    """The names of the units that are on."""
    phonemes = spelled_out(phonemes)
    features = [list(enumerate(FEATURES[phoneme])) for phoneme in phonemes * (2 if len(phonemes) == 1 else 1)]
    units = {("#", centre, right) for centre, right in product(features[0], features[1])}
    units |= {(left, centre, "#") for left, centre in product(features[-2], features[-1])}
    for before, centres, after in zip(features, features[1:], features[2:], strict=False):
        units |= {
            (left, centre, right) for left, right in zip(before, after, strict=True) for centre in centres
        }
    return units


def squared_error(outputs, patterns, levels=(0.1, 0.9)):
    return ((outputs.astype(float) - np.where(patterns, levels[1], levels[0])) ** 2).sum(axis=-1)


def unbeaten(coding, output, target, phonemes):
    rivals = [(*target[:at], new, *target[at + 1 :]) for at in range(len(target)) for new in phonemes]
    patterns = coding.encode([tuple(target), *rivals])
    own, *others = squared_error(output, patterns)
    same_code = (patterns[1:] == patterns[0]).all(axis=1)
    return own < np.array(others)[~same_code].min()
