PYTHON ?= python3
BIN := .venv/bin

.PHONY: play test lint bench soak docs

play: .venv/.play
	@$(BIN)/tableside $(FILE)

test: .venv/.dev
	$(BIN)/pytest -q -n auto

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

bench: .venv/.dev .venv/.bench
	$(BIN)/python -m tests.benchmarks $(ONLY)

soak: .venv/.dev
	$(BIN)/python -m tests.benchmarks.kills

docs: .venv/.dev
	$(BIN)/python -m tests.manual.generate

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Tableside needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.play: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@ .venv/.play
