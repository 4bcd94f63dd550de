"""A pytest plugin for emulators, which are slow: keeps only the tests that run on every instruction set."""


def pytest_collection_modifyitems(items):
    items[:] = [item for item in items if "every_isa" in item.fixturenames]
