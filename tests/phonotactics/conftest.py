import pytest

import wordsim as ws


@pytest.fixture(scope="session")
def words():
    """Every eighth Dutch word."""
    dutch = ws.lexicons.dutch()
    return dutch.take(range(0, len(dutch), 8))


@pytest.fixture(scope="session")
def models(words):
    logistic = ws.PhonotacticModel(12).fit(words, 6)
    softmax = ws.PhonotacticModel(17, output="softmax", features="phonetic").fit(words, 6)
    average = ws.PhonotacticModel.average([logistic, softmax])
    return {"logistic": logistic, "softmax": softmax, "average": average, "ngram": ws.NGramModel().fit(words)}


@pytest.fixture(params=["logistic", "softmax", "average", "ngram"])
def model(request, models):
    return models[request.param]
