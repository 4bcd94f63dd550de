PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
SOURCES = pyproject.toml setup.py $(wildcard csrc/* wordsim/_kernels/*.pyx wordsim/_kernels/*.pxd)

.PHONY: reproduce test lint bench sanitize package release-check

reproduce: $(VENV)/built
	$(BIN)/wordsim reproduce --out report --force

test: $(VENV)/has-test
	$(BIN)/python -m pytest

lint: $(VENV)/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	PATH="$(abspath $(BIN)):$$PATH" cython-lint wordsim
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

bench: $(VENV)/has-bench
	$(BIN)/python -m pytest benchmarks --benchmark-quiet

sanitize: $(VENV)/has-dev
	tools/check_build.sh $(BIN)/python sanitize

package: $(VENV)/has-dev
	tools/check_build.sh $(BIN)/python wheel

# Needs Debian 12 with the packages named in docs/architecture.md.
release-check: $(VENV)/has-dev
	$(BIN)/python -m pytest -m release
	tools/check_build.sh $(BIN)/python installs compilers avx512 neon oldest

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/built: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/has-%: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ $(VENV)/built $(if $(filter dev,$*),$(VENV)/has-test)
