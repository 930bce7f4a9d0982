PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/installed
READY := .venv/ready
UNFINISHED := .venv/unfinished
WRONG_PYTHON := This needs Python 3.11 to 3.14. Name one, as in: make run PYTHON=python3.12
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check --no-compile -c constraints.txt

# Most modules that pip installs are never imported, so Python byte-compiles each when it first is.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test check lint bench strength mutations fit fit-experts clean

run: $(INSTALLED)
	$(BIN)/analyzer balance

test: $(READY)
	$(BIN)/pytest

# The quick part of the tests: the rules, the statistics, the readers and the stored formats.
check: $(READY)
	$(BIN)/pytest tests/common tests/stats tests/engine/test_scheduler.py tests/cli/test_help.py \
		tests/games/test_*_rules.py tests/games/test_seeded_results.py tests/games/test_decks.py \
		tests/games/test_toy_game.py tests/game_files/test_effects.py tests/game_files/test_mistakes.py \
		tests/inputs/test_playtest_sheets.py tests/inputs/test_game_logs.py \
		tests/inputs/test_player_files.py tests/runs/test_released_*.py \
		tests/studies/test_strategy_studies.py tests/studies/test_minutes.py

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# OpenSpiel has no build for some systems. The benchmark then runs without it.
bench: $(READY)
	-$(PIP) -e ".[bench]"
	$(BIN)/python -m benchmarks

strength: $(READY)
	$(BIN)/python -m benchmarks.strength
	$(BIN)/python -m benchmarks.masters
	$(BIN)/python -m benchmarks.game_files
	$(BIN)/python -m benchmarks.prototypes
	$(BIN)/python -m benchmarks.coverage
	$(BIN)/python -m benchmarks.house_rules
	$(BIN)/python -m benchmarks.playtests

mutations: $(READY)
	$(BIN)/python -m tests.support.mutations

# Learns the starting networks and the shipped masters again, checks them, and measures how far they can be beaten.
fit: $(READY)
	$(BIN)/python -m tools.fit_masters
	$(BIN)/python -m tools.check_masters
	$(BIN)/python -m tools.attack_masters unchibasami
	$(BIN)/python -m tools.attack_masters three-line --players 2 --search-games 240

# Repeats the fit of the shipped experts: self-play from rough weights, on a fixed seed.
fit-experts: $(READY)
	rm -rf runs/fit-unchibasami runs/fit-three-line
	$(BIN)/analyzer tune unchibasami --fresh --opponent itself --variant basic --variant reduction \
		--players 2 --players 3 --players 4 --players 5 --generations 120 --games 3000 \
		--out runs/fit-unchibasami
	cp runs/fit-unchibasami/weights.toml analyzer/games/unchibasami/expert.toml
	$(BIN)/analyzer tune three-line --fresh --opponent itself --players 2 --players 4 \
		--generations 25 --games 1000 --out runs/fit-three-line
	cp runs/fit-three-line/weights.toml analyzer/games/three_line/expert.toml

clean:
	rm -rf .venv build *.egg-info

# What running needs. A .venv whose first install failed is made again, perhaps by another Python.
$(INSTALLED): pyproject.toml constraints.txt
	@if [ -e $(UNFINISHED) ]; then rm -rf .venv; fi
	@if [ ! -d .venv ]; then mkdir .venv && touch $(UNFINISHED); fi
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 15) or sys.exit("$(WRONG_PYTHON)")'
	$(PYTHON) -m venv .venv
	$(PIP) -e .
	@rm -f $(UNFINISHED)
	@touch $@

# What developing needs too. Tests start many processes, and some of those can write no bytecode.
$(READY): $(INSTALLED)
	$(PIP) -e ".[dev]"
	-$(BIN)/python -m compileall -qq -j 0 -x '/tests/' .venv/lib analyzer kernels reports
	@touch $@
