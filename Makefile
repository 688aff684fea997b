PYTHON ?= python3
BIN := .venv/bin
NODE_BIN := node_modules/.bin
LOWEST := .venv-lowest
# Between them these reach every dependency, and need no browser and no other library as an oracle.
LOWEST_TESTS := tests/unit/test_worked_examples.py tests/unit/test_reading_text.py \
	tests/unit/test_reading_workbooks.py tests/api/test_steps.py tests/api/test_files.py \
	tests/api/test_json.py tests/system/test_command.py tests/system/test_serving.py

# The tests start hundreds of processes, which would each compile every module again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-lowest lint bench browser kernels

run: .venv/installed
	$(BIN)/python app.py $(ARGS)

test:
	$(MAKE) -j 3 kernels lint browser
	$(BIN)/python -m pytest -q -n 3 --dist worksteal
	@if $(BIN)/python -V | grep -q ' 3\.11\.'; then $(MAKE) test-lowest; \
	else echo "Skipped test-lowest: the oldest versions have wheels for Python 3.11."; fi

# The oldest version of each dependency that requirements.txt allows.
test-lowest: $(LOWEST)/installed
	$(LOWEST)/bin/python -m pytest -q -n 2 $(LOWEST_TESTS)

lint: .venv/installed-dev node_modules/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(NODE_BIN)/biome ci --error-on-warnings
	$(BIN)/python -m tests.page_types
	$(NODE_BIN)/tsc
	node tests/browser_floor.js

bench: browser
	$(BIN)/python -m tests.benchmarks $(ONLY)

browser: .venv/installed-dev
	$(BIN)/python -m tests.get_browser

# Or every process of the tests would compile them at once.
kernels: .venv/installed-dev
	$(BIN)/python -c 'from kviz.kernels.warming import warm_up; warm_up()'

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "kviz needs Python 3.11 or later. Try: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

.venv/installed-dev: requirements.txt requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --no-compile -r requirements-dev.txt
	touch $@ .venv/installed

$(LOWEST)/installed: requirements.txt | .venv/installed-dev
	$(BIN)/python -m venv --clear --without-pip $(LOWEST)
	sed -E 's/^([a-z-]+)>=/\1==/' requirements.txt > $(LOWEST)/requirements.txt
	$(BIN)/python -m pip --python $(LOWEST)/bin/python install --quiet --no-compile \
		--only-binary :all: -r $(LOWEST)/requirements.txt hypothesis openpyxl pytest pytest-xdist xlwt
	touch $@

node_modules/installed: package-lock.json
	npm ci --no-audit --no-fund
	touch $@
