PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
WEB := polycode/stage/web
SCRIPTS := $(WEB) polycode/app/host tests/stage/web
PYTEST := $(BIN)/python -m pytest --numprocesses=2 --dist=worksteal
NODE_BIN := .ci/node_modules/.bin

.PHONY: run test test-browser lint format

# FLAGS go to Streamlit: make run FLAGS=--server.port=8600
run: $(VENV)/.run
	$(BIN)/python -m streamlit run app.py $(FLAGS)

# `make test CI=true` adds the slow tests, as CI does.
test: $(VENV)/.test
	$(PYTEST) --ignore=tests/app/browser $(if $(CI),,-m "not slow")

test-browser: $(VENV)/.test $(NODE_BIN)
	$(PYTEST) tests/app/browser

lint: $(VENV)/.lint $(NODE_BIN)
	$(BIN)/python .ci/message_types.py > $(WEB)/core/messages.js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(NODE_BIN)/eslint --config .ci/eslint.config.mjs $(SCRIPTS)
	$(NODE_BIN)/tsc --project .ci
	$(NODE_BIN)/prettier --config .ci/prettier.json --check $(SCRIPTS)

format: $(VENV)/.lint $(NODE_BIN)
	$(BIN)/ruff format .
	$(NODE_BIN)/prettier --config .ci/prettier.json --log-level warn --write $(SCRIPTS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "polycode needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv $(VENV) || { rm -f $@; exit 1; }

$(VENV)/.run: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

$(VENV)/.test $(VENV)/.lint: $(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable ".[$*]"
	touch $@ $(VENV)/.run

$(NODE_BIN): .ci/package.json
	npm install --prefix .ci --no-package-lock --no-audit --no-fund
	touch $@
