PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test test-model check stubs bench

run: .venv/run.stamp
	$(BIN)/tripgraph serve $(ARGS)

test: .venv/test.stamp
	$(BIN)/pytest --numprocesses 2 $(ARGS)

test-model: .venv/real-model.stamp
	$(BIN)/python -m tools.real_model
	$(BIN)/pytest -m real_model --capture=no tests/real_model $(ARGS)

check: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m tools.protos check

stubs:
	$(BIN)/python -m tools.protos generate

bench: .venv/test.stamp
	$(BIN)/python -m tests.benchmarks $(ARGS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) .
	touch $@

.venv/%.stamp: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) '.[$*]'
	touch $@ .venv/run.stamp

.PHONY: check-web
check-web: .venv/run.stamp
	npm ci --no-audit --no-fund
	$(BIN)/python -m tools.web_types build/web/api.d.ts
	npx tsc
	npx eslint gateway/web/static
	npx prettier --check gateway/web/static
