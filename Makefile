PYTHON ?= python3
# Radiate, which the benchmarks compare with, needs Python 3.12 or newer.
PEER_PYTHON ?= python3.12
BIN := .venv/bin

.PHONY: run test lint benchmark

run: .venv/app-installed
	$(BIN)/neuro app $(ARGS)

test: .venv/tools-installed
	$(BIN)/pytest --numprocesses 2 --dist worksteal $(ARGS)

lint: .venv/tools-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

benchmark: .venv/tools-installed .peers/installed
	$(BIN)/python benchmarks/neat_speed.py --peer-python .peers/bin/python
	$(BIN)/python benchmarks/vafnn_speed.py
	$(BIN)/python benchmarks/accuracy.py unseen paper others operon --peer-python .peers/bin/python
	$(BIN)/python benchmarks/worlds.py speed gymnasium blind class mixing maze --peer-python .peers/bin/python
	$(BIN)/python benchmarks/reading.py
	$(BIN)/python benchmarks/keeping.py
	$(BIN)/python benchmarks/reproduction.py full claims seeds quick workers
	$(BIN)/python benchmarks/verdicts.py
	$(BIN)/python benchmarks/page.py
	$(BIN)/python benchmarks/breeding.py
	$(BIN)/python benchmarks/views.py
	$(BIN)/python benchmarks/classroom.py
	$(BIN)/python benchmarks/corners.py command estimator page

.venv/app-installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --editable .
	touch $@

.venv/tools-installed: .venv/app-installed
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

.peers/installed: benchmarks/peers/requirements.txt
	$(PEER_PYTHON) -m venv .peers
	.peers/bin/pip install --quiet --requirement $<
	touch $@
