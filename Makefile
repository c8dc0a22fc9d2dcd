PYTHON ?= python3
BIN := .venv/bin

# The sample class is our own, so the demo may run it where there is no confinement.
TRUST = $(shell $(BIN)/python -c "from nearbayes.sandbox.confinement import why_unconfinable; print('--trust' * bool(why_unconfinable()))")

.PHONY: demo test lint messages verify bench

demo: .venv/.base
	$(BIN)/nearbayes grade knn examples/class --feedback feedback $(TRUST)
	@printf '\nEach student now has a page in feedback/. This is what s02 reads:\n\n'
	@$(BIN)/nearbayes grade knn examples/class/s02/knn.py $(TRUST)

test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

messages: .venv/.dev
	$(BIN)/python tools/messages.py

verify: .venv/.base
	$(BIN)/nearbayes course verify

bench: .venv/.base
	$(BIN)/pip install --quiet '-e.[nbgrader,bench]'
	env -u PYTHONDONTWRITEBYTECODE $(BIN)/python benchmarks/run.py

.venv/.base: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet -e .
	@touch $@

.venv/.dev: .venv/.base
	$(BIN)/pip install --quiet '-e.[nbgrader,mutants,dev]'
	@touch $@
