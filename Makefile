# Airflow and ONNX Runtime do not run on a later Python than this one.
PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
BIN := .venv/bin
READY := .venv/.ready

.PHONY: run test lint setup airflow docs lock prerequisites

# The shell, not make, expands these, so paths may hold spaces and quotes.
export SOURCE FONTS LAKE

run: setup
	@$(BIN)/fontmill run --airflow $${SOURCE:+"$$SOURCE"} $${FONTS:+--fonts "$$FONTS"} $${LAKE:+--lake "$$LAKE"} $(ARGS)

# Two workers, each with a Spark of its own. The files keep their order, so that the slow ones start first.
test: setup
	$(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

airflow: setup
	@$(BIN)/fontmill airflow $${LAKE:+--lake "$$LAKE"} $(ARGS)

docs: setup
	$(BIN)/python -m fontmill_jobs.reference docs

setup: prerequisites $(READY)

prerequisites:
	@$(PYTHON) --version 2>/dev/null | grep -Fq 'Python $(PYTHON_VERSION).' || { \
	  echo "fontmill needs Python $(PYTHON_VERSION), and $(PYTHON) is missing or is another version. Install it, or name it: make PYTHON=/path/to/python"; exit 1; }
	@"$${JAVA_HOME:+$$JAVA_HOME/bin/}java" -version 2>&1 | grep -Eq 'version "(1[7-9]|[2-9][0-9])' || { \
	  echo "Spark needs Java 17 or later, and it is missing or older."; \
	  echo "On Debian or Ubuntu: apt install openjdk-17-jre-headless. On macOS: brew install --cask temurin@17"; exit 1; }

$(READY): .python-version requirements.txt pyproject.toml | prerequisites
	@echo "Building .venv from requirements.txt. The first time, this takes a few minutes."
	@$(PYTHON) -m venv --clear .venv
	@$(BIN)/pip install --no-compile -r requirements.txt -e . > .venv/install.log 2>&1 || { \
	  tail -n 20 .venv/install.log; echo "The install failed. The whole log is in .venv/install.log"; exit 1; }
	@$(BIN)/python -m fontmill.openmp
	@touch $@

# torch's own CUDA libraries are left to torch, whose builds differ from host to host.
lock:
	uv pip compile pyproject.toml --all-extras --python-version $(PYTHON_VERSION) --no-annotate --no-header -q \
	  | grep -Ev '^(nvidia-|cuda-|triton)' > requirements.txt.new
	mv requirements.txt.new requirements.txt
