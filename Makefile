# `make run` and `make test` are all that a newcomer needs. docs/contributing.md explains the rest.

# Tools that Debian lacks are kept outside the checkout, so that every clone shares them.
export FLAGFALL_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/flagfall
export PATH := $(FLAGFALL_CACHE)/bin:$(FLAGFALL_CACHE)/python/bin:$(HOME)/.cargo/bin:$(PATH)
# The client is built once, here, and every cargo profile embeds that build.
export FLAGFALL_WEB_DIST := $(CURDIR)/services/web/dist

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
WEB := services/web
WEB_SOURCES := $(shell find $(WEB)/build $(WEB)/client $(WEB)/public -type f) $(wildcard $(WEB)/*.json $(WEB)/*.ts $(WEB)/*.html)
PYTHON_SOURCES := deploy/local-cluster deploy/local_cluster $(wildcard services/flagfall/tests/*.py)

.PHONY: run build dist test check lint openapi simulate tools build-tools lint-tools

run: $(WEB)/dist/index.html
	cargo run --locked --release --package flagfall

build: $(WEB)/dist/index.html
	cargo build --locked --release --package flagfall --package flagfall-loadtest

# One archive for this machine's system, in target/dist.
dist: build
	deploy/make-archive $(TARGET)/release/flagfall $(TARGET)/dist

test: tools lint
	cargo test --locked --workspace --no-run
	FLAGFALL_BIN=$(TARGET)/debug/flagfall deploy/with-cluster sh -ec \
		'cargo test --locked --workspace; npm --prefix $(WEB) run test:browser'

check: lint
	cargo test --locked --workspace --lib

lint: lint-tools $(WEB)/dist/index.html
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	npm --prefix $(WEB) run check
	ruff format --check --line-length 120 --no-cache $(PYTHON_SOURCES)
	ruff check --line-length 120 --no-cache $(PYTHON_SOURCES)
	mypy --strict --cache-dir $(TARGET)/mypy $(PYTHON_SOURCES)

# Writes libs/api/openapi.json anew, after a change to the API's types.
openapi:
	UPDATE_OPENAPI=1 cargo test --locked --package flagfall-api openapi

# For example: make simulate ARGS="--seeds 10000", or ARGS="--seed 42 --trace".
simulate: | build-tools
	cargo run --locked --release --package flagfall-simulation -- $(ARGS)

$(WEB)/node_modules/.package-lock.json: $(WEB)/package-lock.json | build-tools
	npm --prefix $(WEB) ci --include=dev --ignore-scripts --no-audit --no-fund

$(WEB)/dist/index.html: $(WEB)/node_modules/.package-lock.json $(WEB_SOURCES) libs/api/openapi.json
	npm --prefix $(WEB) run build

build-tools:
	@deploy/install-tools build

lint-tools: build-tools
	@deploy/install-tools lint

tools: lint-tools
	@deploy/install-tools services
