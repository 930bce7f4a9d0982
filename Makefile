PYTHON ?= python3
BIN := .venv/bin
READY := .venv/ready

.PHONY: run test lint bench clean

run: $(READY)
	$(BIN)/analyzer compare unchibasami basic reduction second-double --out runs/unchibasami
	$(BIN)/analyzer simulate three-line --games 500k --out runs/three-line
	@echo "The charts are in runs/unchibasami and runs/three-line."

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

bench: $(READY)
	$(BIN)/python -m benchmarks

clean:
	rm -rf .venv build *.egg-info

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e ".[dev]"
	touch $@
