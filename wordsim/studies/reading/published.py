"""The values that the paper's text gives, for its model and for people."""

import pandas as pd

# For Taraban and McClelland's words: the effect in the model's error score, and in people's naming times.
EFFECTS = pd.DataFrame(
    [
        ("exception", "low", 2.48, 32),
        ("exception", "high", None, 13),
        ("regular inconsistent", "low", 0.31, 10),
        ("regular inconsistent", "high", 0.01, 7),
    ],
    columns=["contrast", "band", "published", "people_ms"],
)
# Table 1 lists 14, 25 and 24 errors of these kinds. These are their shares in per cent.
ERROR_KINDS = {"regularisation": 22.2, "other vowel": 39.7, "consonant": 38.1}
# Table 2 marks 5 of its 14 miscoded words as correcting themselves.
SELF_CORRECTIONS = 35.7
# Ten trials on TINT took its error from 8.92 to 2.50.
REPETITION = -6.42
# The rule of thumb for turning the error score into a naming time.
MS_PER_ERROR = 10
