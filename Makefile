# `make report` and `make test` do all the set-up, in .venv.
PYTHON ?= python3
BIN := .venv/bin
UV := $(shell command -v uv 2>/dev/null)
COMPILE ?= --compile-bytecode
INSTALL := $(if $(UV),uv pip install --quiet $(COMPILE) --python $(BIN)/python,$(BIN)/python -m pip install --quiet)

CLIENT_VERSION := 2.1.358
AGENT_CLIENTS := @openai/codex@0.177.3 @google/gemini-cli@0.72.0 @github/copilot@1.0.102 opencode-ai@1.19.5

.PHONY: report test test-agents client agent-clients lint dev docs plugin refit accuracy figures .env

report: .venv/installed .env
	@$(BIN)/beast report --or-demo $(ARGS)

# Three even on two cores, as some tests mostly wait for a server.
test: .venv/installed-test client
	$(BIN)/python -m pytest --numprocesses 3 --dist worksteal $(ARGS)

# A copy of Claude Code for the tests alone. They skip, and say so, if it cannot be had.
client:
	@grep -qs '"version": "$(CLIENT_VERSION)"' .client/node_modules/@anthropic-ai/claude-code/package.json \
	  || npm install --silent --no-audit --no-fund --prefix .client @anthropic-ai/claude-code@$(CLIENT_VERSION) \
	  || echo "Could not install Claude Code with npm, so the tests that run it will be skipped."

# Too large and slow for every change: the tests that run the other agents' real programs.
test-agents: .venv/installed-test agent-clients
	BEAST_TEST_ALL=1 $(BIN)/python -m pytest -m real_agents $(ARGS)

agent-clients:
	@npm ls --prefix .agent-clients/ --parseable --long 2>/dev/null | grep -cF $(AGENT_CLIENTS:%=-e :%) | grep -qx $(words $(AGENT_CLIENTS)) \
	  || npm install --silent --no-audit --no-fund --save-exact --prefix .agent-clients/ $(AGENT_CLIENTS)

lint: .venv/installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: .venv/installed .env
	$(BIN)/beast dev $(ARGS)

docs: .venv/installed
	$(BIN)/python -m beast_ledger.pipelines.warehouse.schema_page > docs/schema.md
	$(BIN)/python -m beast_ledger.cli.reference > docs/cli.md

plugin: .venv/installed
	$(BIN)/python -m beast_ledger.integration.plugin_files plugin

refit: .venv/installed-test
	OMP_NUM_THREADS=1 $(BIN)/python -m training $(ARGS)

figures: .venv/installed-test
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.figures $(ARGS)

accuracy: .venv/installed-test
	OMP_NUM_THREADS=1 $(BIN)/python -m benchmarks.accuracy $(ARGS)

# Points `dagster dev` at the instance that `beast dev` uses.
.env: .venv/installed
	@$(BIN)/python -m beast_ledger.pipelines.defs.dotenv $@

$(BIN)/python:
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("Python 3.11 to 3.14 is needed: make PYTHON=python3.12")'
	$(if $(UV),uv venv --quiet --python $(PYTHON) .venv,$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; })

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing into .venv. The first time takes a minute or two."
	@$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/installed-%: .venv/installed
	@$(INSTALL) --constraint constraints.txt --editable '.[test,$*]'
	@touch $@
