PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint setup

run: $(READY)
	@$(BIN)/spacy-docre extract examples/marie_curie.txt

test: $(READY)
	$(BIN)/python -m pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: $(READY)

# PyTorch comes first and pinned, so that a CPU build is kept where pip is set up to offer one.
$(READY): pyproject.toml setup.py scripts/install_pipeline.py
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet torch==2.13.0
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	$(BIN)/python scripts/install_pipeline.py en_core_web_sm
	$(BIN)/python scripts/install_pipeline.py zh_core_web_sm
	touch $@
