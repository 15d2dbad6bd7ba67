PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run test lint bench fuzz test-long test-image atlas thumbnails collisions catalogues check-catalogues

# make run ARGS="--host 0.0.0.0"
run: .venv/run
	@$(BIN)/lifecast serve $(ARGS)

test: .venv/dev
	-@command -v npm >/dev/null && $(MAKE) --no-print-directory node_modules
	@$(BIN)/python -m tests.support.prepare
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

lint: .venv/dev node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npx biome check --error-on-warnings .
	npx tsc

# make bench ARGS="torus plane"
bench: .venv/bench
	$(BIN)/python -m bench $(ARGS)

fuzz: .venv/dev
	$(BIN)/python -m tests.fuzz_readers $(ARGS)

# make atlas, or for some entries, make atlas ARGS="snark crab"
atlas: .venv/dev
	$(BIN)/python -m tests.support.atlas $(ARGS)

thumbnails: .venv/dev
	$(BIN)/python -m tests.support.thumbnails

collisions: .venv/run
	$(BIN)/python -m engine.solve.gliders.table

# make catalogues, or to begin a language, make catalogues ADD=de
catalogues: .venv/run
	$(BIN)/python -m app.catalogues update $(ADD)

# make check-catalogues, or for one language, make check-catalogues ONLY=de
check-catalogues: .venv/run
	$(BIN)/python -m app.catalogues check $(ONLY)

test-long:
	$(MAKE) test ARGS="-m long"

test-image: .venv/dev
	$(BIN)/pytest tests/image/check_image.py

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/run

.venv/bench: .venv/dev
	$(INSTALL) --editable '.[bench]'
	@touch $@

node_modules: package.json
	npm install
	@touch $@
