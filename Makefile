PYTHON ?= python3
BIN = .venv/bin

.PHONY: compare em install test bench

compare: install
	$(BIN)/disfl compare --systems channel,aug

install: .venv/.installed

test: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# CORPUS is a copy of SwDA; the default downloads one.
CORPUS ?= swda
em: install
	$(BIN)/disfl experiment em --corpus $(CORPUS) -o results

bench: .venv/.developing
	$(BIN)/python -m benchmarks --corpus $(CORPUS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

# benepar and batchalign only check our results, so they do without the packages that they need.
.venv/.developing: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	$(BIN)/pip install --quiet --no-deps benepar==0.2.0 torch-struct==0.5 batchalign==0.10.7
	touch $@ .venv/.installed
