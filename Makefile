VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint benchmarks lock bytecode

run: $(VENV)/.runtime
	$(BIN)/soccer-model serve $(ARGS)

test: $(VENV)/.test bytecode
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest $(or $(ARGS),-m "not slow" --numprocesses=2 --dist=loadfile)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

benchmarks: $(VENV)/.benchmarks bytecode
	$(BIN)/python -m benchmarks $(ARGS)

# As an installation has it, even where Python is told to write none. Tests start many processes.
bytecode: $(VENV)/.runtime
	$(BIN)/python -m compileall -q soccer_model

lock: $(VENV)/.dev
	$(BIN)/uv pip compile --quiet --universal --upgrade --python-version $(VERSION) \
		--no-header --no-annotate pyproject.toml --output-file requirements.txt

$(VENV)/.runtime: requirements.txt pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --requirement requirements.txt --editable .
	touch $@

$(VENV)/.test $(VENV)/.dev $(VENV)/.benchmarks: $(VENV)/.%: $(VENV)/.runtime
	$(BIN)/python -m pip install --quiet --constraint requirements.txt --editable ".[$*]"
	touch $@
