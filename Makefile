# Each target makes its own virtual environment, so Python 3.11+ and make are all that is needed.
PYTHON ?= python3
PORT ?= 8000
BIN := $(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: run test lint bench

run: .venv-run/ready
	.venv-run/$(BIN)/twinmap serve . --port $(PORT)

test: .venv-test/ready
	.venv-test/$(BIN)/pytest -q -rs -n auto

lint: .venv-lint/ready
	.venv-lint/$(BIN)/ruff check .
	.venv-lint/$(BIN)/ruff format --check .
	.venv-lint/$(BIN)/mypy --strict app
	.venv-lint/$(BIN)/lint-imports --no-cache

bench: .venv-bench/ready
	.venv-bench/$(BIN)/python bench/run.py $(ONLY)

EXTRAS_test := [test]
EXTRAS_lint := [lint]
EXTRAS_bench := [test,peers]

.venv-%/ready: pyproject.toml
	$(PYTHON) -m venv .venv-$*
	.venv-$*/$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".$(EXTRAS_$*)"
	.venv-$*/$(BIN)/python -m compileall -q app
	@touch $@
