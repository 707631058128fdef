PYTHON ?= python3
# Some shells set HOST to the machine's name, so from the environment only 0.0.0.0 counts.
HOST := $(or $(filter 0.0.0.0,$(HOST)),127.0.0.1)
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Many tests wait on a service or a browser, so more run at once than there are cores.
JOBS ?= 4
QUICK := $(addprefix shared_tests/,api/test_routes.py client/test_playing.py engine/test_boundary.py \
	engine/test_perfect_play.py engine/test_reading_boards.py engine/test_threats.py)

.PHONY: run test test-slow test-quick lint bench image-check screenshots weights puzzles translations lock

run: .venv/.run
	@exec $(BIN)/tictactoe serve --host $(HOST)

test: .venv/.dev
	$(BIN)/pytest -n $(JOBS) $(ARGS)

test-slow: .venv/.dev
	$(BIN)/pytest -n $(JOBS) -m slow $(ARGS)

test-quick: .venv/.dev
	$(BIN)/pytest -n 2 $(QUICK) $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.bench
	$(BIN)/python -m benchmarks $(ARGS)

image-check: .venv/.dev
	$(BIN)/python -m deploy.check_image

screenshots: .venv/.dev
	SCREENSHOTS=build/screenshots $(BIN)/pytest -m slow shared_tests/browser/test_every_state.py

# Plays the engine against itself, and rewrites its weights for large boards.
weights: .venv/.dev
	$(BIN)/python -m training $(ARGS)

# Mines the puzzles from games between the levels. ARGS=ultimate renews only that game's.
puzzles: .venv/.dev
	$(BIN)/python -m training.puzzles $(ARGS)

# Brings the .po files in step with the code. ARGS=fr starts a new one.
translations: .venv/.run
	$(BIN)/python -m translating $(ARGS)

# Add ARGS=--upgrade for newer versions.
lock: | .venv/.dev
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock" $(ARGS) pyproject.toml -o requirements.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock" $(ARGS) pyproject.toml --extra dev -c requirements.txt -o requirements-dev.txt

.venv/.run: pyproject.toml requirements.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed. Name one: make run PYTHON=python3.11")'
	@echo "Installing into .venv ..."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(PIP) -r requirements.txt -e .
	@touch $@

.venv/.dev: .venv/.run requirements-dev.txt
	$(PIP) -r requirements-dev.txt
	@touch $@

.venv/.bench: .venv/.dev
	$(PIP) -c requirements.txt -e ".[bench]"
	@touch $@
