# `make run` and `make test` need only Python 3.11+ and make. Pass flags with ARGS="...".
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
PRETTIER := npx --no-install prettier --log-level warn '{server,tests}/**/web/**/*.{js,css}'

.PHONY: run bench test quick lint format generate

run: .venv/.run  ## Start a server on http://127.0.0.1:8080
	@exec $(BIN)/patternhall serve $(ARGS)

test: .venv/.dev node_modules/.stamp  ## Run the tests; those that lack a system program are skipped
	$(BIN)/pytest --numprocesses auto --dist loadgroup $(ARGS)

quick: .venv/.dev  ## Run the tests of the rules, the AI and the server's logic that start no process
	$(BIN)/pytest --numprocesses auto --quick $(ARGS)

SEEDS ?= 1000
FROM ?= 0
simulate: .venv/.dev  ## Run SEEDS seeds of the simulator, starting at FROM; see docs/simulator.md
	@$(BIN)/python -m tests.simulation --seeds $(SEEDS) --from $(FROM) $(ARGS)

lint: .venv/.dev node_modules/.stamp  ## Run the linters and type checkers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx --no-install tsc
	$(PRETTIER) --check

format: .venv/.dev node_modules/.stamp  ## Rewrite the code in the house style
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(PRETTIER) --write

generate: .venv/.dev  ## Rewrite the tables of settings, and the protocol's reference, schema and TypeScript types
	$(BIN)/python scripts/generate_settings.py
	$(BIN)/python scripts/generate_protocol.py $(ARGS)
	$(BIN)/python scripts/generate_reference.py

bench: .venv/.bench benchmarks/peers/node_modules/.stamp  ## Measure speed; see benchmarks/README.md
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[cluster,dev]'
	@touch .venv/.run $@

# Node is for checks only. Without it the tests that need it are skipped.
node_modules/.stamp: package.json
	@if command -v npm >/dev/null; then \
		npm install --silent --ignore-scripts --no-audit --no-fund --no-package-lock && touch $@; fi

.venv/.bench: benchmarks/requirements.txt .venv/.run
	$(INSTALL) --requirement $<
	@touch $@

benchmarks/peers/node_modules/.stamp: benchmarks/peers/package.json
	cd $(<D) && npm install --silent --ignore-scripts --no-audit --no-fund --no-package-lock
	cd $(<D) && npm rebuild --silent better-sqlite3
	@touch $@
