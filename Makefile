PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test test-all lint setup

# With no token, it offers to set the bot up, or to show it on a simulated Discord.
run: setup
	@$(BIN)/dreamtable run --or-try

# Quick enough to run before each commit.
test: setup
	$(BIN)/pytest -q -n auto -m "not wire and not browser and not long"

test-all: setup
	$(BIN)/pytest -q -n auto

lint: setup
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/deptry .

setup: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Dreamtable needs Python 3.11 or later. Try: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	@touch $@
