PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test test-slow test-all test-lowest test-newest lint bench tables reference clean

run: $(VENV)/.run
	$(BIN)/bjcalc ev --hand A7 --up 9
	$(BIN)/bjcalc edge

test: $(VENV)/.dev
	$(BIN)/pytest -n auto -m "not slow"

test-slow: $(VENV)/.dev
	$(BIN)/pytest -n auto -m slow

test-all: test test-slow

test-lowest:
	.ci/other-environment lowest

test-newest:
	.ci/other-environment newest

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: $(VENV)/.dev
	$(BIN)/python -m benchmarks $(ARGS)

tables: $(VENV)/.run
	$(BIN)/bjcalc tables
	$(BIN)/bjcalc chart -o docs/chart.png

reference: $(VENV)/.dev
	$(BIN)/python -m tools.reference

clean:
	rm -rf $(VENV) build dist

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	@touch $@ $(VENV)/.run
