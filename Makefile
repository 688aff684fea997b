PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := node_modules/.bin

.PHONY: run test lint bench browser

run: .venv/installed
	$(BIN)/python app.py $(ARGS)

test: lint browser
	$(BIN)/python -m pytest -q -n 2 --dist worksteal

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(NODE_BIN)/biome ci --error-on-warnings
	$(NODE_BIN)/tsc

bench: browser
	$(BIN)/python -m tests.benchmarks $(ONLY)

browser: .venv/installed-dev
	$(BIN)/python -m tests.get_browser

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kviz needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	touch $@ .venv/installed

node_modules/installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
