# Every target sets up what it needs in a local virtual environment.

PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
C_FILES = $(shell find ufuncs/csrc -name '*.[ch]')

PLATFORM_CHECKS = $(addprefix check-,installs pythons clang aarch64 macos)

.PHONY: build test demo bench bench-avx2 lint stubs format generated clean $(PLATFORM_CHECKS)

# Compiles in place, and only what changed.
build: $(VENV)/.build
	$(BIN)/python setup.py --quiet build_ext --inplace

test: build $(VENV)/.test
	$(BIN)/python -m tests.run_everywhere $(ARGS)

demo: build $(VENV)/.examples
	$(BIN)/python -m examples.logistic_regression
	$(BIN)/python -m ufuncs

bench: build $(VENV)/.bench
	$(BIN)/python -m bench $(ARGS)

# The same with every side held to AVX2, on a CPU that has AVX-512.
bench-avx2: export UFUNCS_CPU = avx2
bench-avx2: export NPY_DISABLE_CPU_FEATURES = X86_V4 AVX512_ICL AVX512_SPR
bench-avx2: export ATEN_CPU_CAPABILITY = avx2
bench-avx2: export MKL_ENABLE_INSTRUCTIONS = AVX2
bench-avx2: export ONEDNN_MAX_CPU_ISA = AVX2
bench-avx2: export XLA_FLAGS = --xla_cpu_max_isa=AVX2
bench-avx2: export NUMBA_CPU_NAME = haswell
bench-avx2: export NUMBA_CPU_FEATURES = +avx2,+fma
bench-avx2: bench

lint: $(VENV)/.lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	PATH="$(BIN):$$PATH" cython-lint ufuncs
	$(BIN)/clang-format --dry-run --Werror $(C_FILES)
	$(BIN)/lint-imports --no-cache
	$(BIN)/mypy

# Compares the stubs with the modules that they describe.
stubs: build $(VENV)/.lint
	$(BIN)/python -m mypy.stubtest --mypy-config-file pyproject.toml $(subst /,.,$(basename $(wildcard ufuncs/*.pyi)))

# Slow, and not part of CI: see docs/platforms.md.
$(PLATFORM_CHECKS): check-%: $(VENV)/.build $(VENV)/.test $(VENV)/.platforms
	$(BIN)/python -m tools.platforms $* $(ARGS)

format: $(VENV)/.lint
	$(BIN)/ruff format
	$(BIN)/clang-format -i $(C_FILES)

# The stubs and the reference page, from the operator table.
generated: build $(VENV)/.lint
	$(BIN)/python -m tools.generate

clean:
	rm -rf build ufuncs/*.so

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet 'pip>=25.1'

# Installs the dependency group of that name from pyproject.toml.
$(VENV)/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --group $*
	touch $@

# The longer checks of docs/testing.md. The instrumented builds have one CPU tier each.
TIER ?= $(shell $(BIN)/python -c 'from ufuncs import _kernels; print(_kernels.current_tier())')
CASES ?= 1000000

.PHONY: test-address test-thread test-random

test-address test-thread: test-%: build $(VENV)/.test
	$(BIN)/python -m tests.run_sanitized $* $(TIER) $(ARGS)

test-random: build $(VENV)/.test
	$(BIN)/python -m pytest -q tests/randomized --cases $(CASES) $(ARGS)
