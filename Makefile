# Each target does its own set-up, on Debian 12 or later and Raspberry Pi OS.

PYTHON ?= python3
BIN := .venv/bin
RUN_PACKAGES := python3-venv python3-dev build-essential portaudio19-dev libatomic1 \
	fonts-morisawa-bizud-gothic
TEST_PACKAGES := chromium fonts-noto-cjk iproute2 openssl shellcheck systemd zbar-tools
APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive \
	apt-get -o DPkg::Lock::Timeout=300 -qq

define need
@missing=$$(for package in $(1); do \
	dpkg-query -W -f '$${db:Status-Status}\n' $$package 2>/dev/null | grep -qx installed \
	|| echo $$package; done); \
if [ -n "$$missing" ]; then \
	echo "Installing" $$missing; \
	$(APT) update && $(APT) install -y --no-install-recommends $$missing; fi
endef

.PHONY: demo test lint install run-packages test-packages

demo: install
	$(BIN)/jimakubox run --demo

install: .venv/installed

test: .venv/installed-dev
	$(BIN)/pytest -q

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

run-packages:
	$(call need,$(RUN_PACKAGES))

test-packages: run-packages
	$(call need,$(TEST_PACKAGES))

.venv/installed: pyproject.toml | run-packages
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e .
	touch $@

.venv/installed-dev: .venv/installed | test-packages
	$(BIN)/pip install -q -e '.[dev]'
	touch $@
