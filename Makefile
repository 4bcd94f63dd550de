PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
SOURCES = pyproject.toml setup.py $(wildcard csrc/* wordsim/_kernels/*.pyx wordsim/_kernels/*.pxd)
# Longest first. A processor with AVX-512 has run those routines in every other check.
RELEASE_CHECKS = check-windows release-tests check-oldest check-newest check-neon check-macos check-clang check-msvc \
	check-workflows $(shell grep -qs avx512f /proc/cpuinfo || echo check-avx512)

.PHONY: reproduce test lint bench sanitize package release-check release-tests sdist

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

sanitize: check-sanitize

package: check-wheel

# Needs Debian 12 with the programs named in docs/architecture.md.
release-check: $(VENV)/has-dev
	$(MAKE) --jobs 2 --keep-going --output-sync $(RELEASE_CHECKS)

release-tests: $(VENV)/has-dev
	$(BIN)/python -m pytest -m release

check-%: sdist
	tools/check_build.sh $(BIN)/python $*

sdist: $(VENV)/has-dev
	tools/check_build.sh $(BIN)/python sdist

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/built: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/has-%: $(SOURCES) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@ $(VENV)/built $(if $(filter dev,$*),$(VENV)/has-test)
