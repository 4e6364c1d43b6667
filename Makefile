# `make report` and `make test` do all the set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv 2>/dev/null)
INSTALL := $(if $(UV),uv pip install --quiet --compile-bytecode --python $(BIN)/python,$(BIN)/python -m pip install --quiet)

.PHONY: report test lint dev docs benchmark .env

report: .venv/installed .env
	@$(BIN)/beast report --or-demo $(ARGS)

test: .venv/installed-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: .venv/installed .env
	$(BIN)/dagster dev $(ARGS)

docs: .venv/installed
	$(BIN)/python -m beast_ledger.pipelines.warehouse.schema_page > docs/schema.md

benchmark: .venv/installed-test
	$(BIN)/python -m benchmarks.refresh $(ARGS)

# Points `dagster dev` at the instance that the CLI records its runs in.
.env: .venv/installed
	@$(BIN)/python -m beast_ledger.pipelines.orchestration.dotenv $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(if $(UV),uv venv --quiet --python $(PYTHON) .venv,$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; })

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. The first time takes a minute or two."
	@$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/installed-%: .venv/installed
	@$(INSTALL) --constraint constraints.txt --editable '.[test,$*]'
	@touch $@
