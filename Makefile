PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
SAM := $(BIN)/uv tool run --quiet --python $(BIN)/python --from aws-sam-cli==1.170.0 sam

export SAM_CLI_TELEMETRY := 0
export AWS_EC2_METADATA_DISABLED := true

.PHONY: demo serve test test-small-model lint format setup

demo: $(READY)
	@$(BIN)/vibegrade demo

serve: $(READY)
	@$(BIN)/vibegrade serve

test: $(READY)
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadfile

test-small-model: $(READY)
	$(BIN)/python -m tests.support.small_model $(BIN)/pytest -q tests/e2e/test_small_model.py

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(SAM) validate --lint --region us-east-1

format: $(READY)
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

setup: $(READY)

$(READY): pyproject.toml uv.lock
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "vibegrade needs Python 3.11 or newer. Name one: make PYTHON=python3.13")'
	@echo "Setting up .venv"
	@test -x $(BIN)/uv || { $(PYTHON) -m venv .venv && $(BIN)/python -m pip install --quiet 'uv>=0.13,<0.14'; }
	@$(BIN)/uv sync --quiet --frozen --all-extras --inexact --python $(BIN)/python
	@touch $@
