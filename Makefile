PYTHON ?= python3
BIN := .venv/bin

# The sample class is our own, so the demo may run it where there is no confinement.
TRUST = $(shell $(BIN)/python -c "from nearbayes.sandbox.confinement import why_unconfinable; print('--trust' * bool(why_unconfinable()))")

CORPUS := tests/solutions/test_corpus.py
# The tests that also run in other environments, and what they import.
QUICK := graders tests/project/test_manual.py tests/sandbox/test_wire.py tests/grading/test_loading.py \
	tests/sandbox/test_confinement.py tests/study/quiz tests/store/test_progress_version_1.py
QUICK_NEEDS := babel beautifulsoup4 httpx hypothesis pexpect pytest-xdist

.PHONY: demo test test-newest test-lowest lint messages verify bench

demo: .venv/.base
	$(BIN)/nearbayes grade knn examples/class --feedback feedback $(TRUST)
	@printf '\nEach student now has a page in feedback/. This is what s02 reads:\n\n'
	@$(BIN)/nearbayes grade knn examples/class/s02/knn.py $(TRUST)

test: .venv/.dev
	$(BIN)/pytest -q -n auto --dist worksteal --ignore $(CORPUS)

# The newest Python, with conda-forge's NumPy on MKL.
test-newest: .venv/.dev
	micromamba create --quiet --yes --prefix $(CURDIR)/build/newest --channel conda-forge \
		python=3.15 numpy 'libblas=*=*mkl'
	$(BIN)/uv pip install --quiet --python build/newest $(QUICK_NEEDS) -e '.[nbgrader,notebook]'
	build/newest/bin/python -m pytest -q -n auto $(QUICK)

# The lowest version of each dependency that pyproject.toml allows.
test-lowest: .venv/.dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/lowest
	$(BIN)/uv pip install --quiet --python build/lowest --resolution lowest-direct \
		-e '.[nbgrader,notebook]'
	$(BIN)/uv pip install --quiet --python build/lowest $(QUICK_NEEDS)
	build/lowest/bin/python -m pytest -q -n auto $(QUICK)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

messages: .venv/.dev
	$(BIN)/python tools/messages.py

verify: .venv/.dev
	$(BIN)/nearbayes course verify
	$(BIN)/pytest -q -n auto $(CORPUS)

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
