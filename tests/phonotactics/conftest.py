import pytest

import wordsim as ws


@pytest.fixture(scope="session")
def words():
    """Every eighth Dutch word."""
    dutch = ws.lexicons.dutch()
    return dutch.take(range(0, len(dutch), 8))


@pytest.fixture(scope="session")
def models(words):
    logistic = ws.PhonotacticModel(12, output="logistic").fit(words, 6)
    softmax = ws.PhonotacticModel(17, output="softmax", features="phonetic").fit(words, 6)
    gated = ws.PhonotacticModel(19).fit(words, 6)
    return {
        "logistic": logistic,
        "softmax": softmax,
        "gated": gated,
        "average": ws.PhonotacticModel.average([logistic, gated]),
        "ngram": ws.NGramModel().fit(words),
    }


@pytest.fixture(params=["logistic", "softmax", "gated", "average", "ngram"])
def model(request, models):
    return models[request.param]
