PYTHON ?= python3
BIN := .venv/bin
# tests/conftest.py makes the groups.
PARALLEL ?= --numprocesses 2 --dist loadgroup

.PHONY: demo test test-fast lint

demo: .venv/installed
	$(BIN)/trunglap index examples/corpus.jsonl --store .demo
	$(BIN)/trunglap query examples/queries.jsonl --store .demo

# The first run downloads Java and two search servers; tests/servers/__init__.py has the settings.
test: .venv/installed-dev
	$(BIN)/pytest $(PARALLEL) $(ARGS)

# Everything that needs no server, no browser and no download.
test-fast: .venv/installed-dev
	$(BIN)/pytest --fast $(PARALLEL) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("Python 3.11 to 3.14 is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/installed
