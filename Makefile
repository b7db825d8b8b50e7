# `make run` and `make test` are all that a newcomer needs. docs/contributing.md explains the rest.

# Tools that Debian lacks are kept outside the checkout, so that every clone shares them.
export FLAGFALL_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/flagfall
export PATH := $(FLAGFALL_CACHE)/bin:$(FLAGFALL_CACHE)/python/bin:$(HOME)/.cargo/bin:$(PATH):$(FLAGFALL_CACHE)/conda/bin
# The client is built once, here, and every cargo profile embeds that build.
export FLAGFALL_WEB_DIST := $(CURDIR)/services/web/dist

# Most tests wait for a server, so more of them than there are cores can run at once.
export RUST_TEST_THREADS ?= 6

TARGET := $(abspath $(or $(CARGO_TARGET_DIR),target))
WEB := services/web
# Without the generated types: the linter writes them anew, which would have the client and the server built again.
WEB_SOURCES := $(shell find $(WEB)/build $(WEB)/client $(WEB)/public -type f ! -name schema.d.ts ! -name messages.d.ts) \
	$(wildcard $(WEB)/*.json $(WEB)/*.ts $(WEB)/*.html)
PYTHON_SOURCES := deploy/check-licences deploy/local-cluster deploy/local_cluster deploy/tests $(wildcard services/flagfall/tests/*.py)

.PHONY: run build dist image test test-deploy check lint openapi simulate tools build-tools lint-tools fault-tools

# For a first game: unoptimised, and without what only a cluster needs.
run: $(WEB)/dist/index.html
	cargo run --locked --profile quick --no-default-features --package flagfall

build: $(WEB)/dist/index.html
	cargo build --locked --release --package flagfall --package flagfall-loadtest

# One archive for this machine's system, in target/dist.
dist: build
	deploy/make-archive $(TARGET)/release/flagfall $(TARGET)/dist

# For example: make image IMAGE=registry.example/flagfall PUSH=1
IMAGE ?= flagfall
TAG ?= $(shell sed -n 's/^appVersion: //p' helm/Chart.yaml)
image:
	docker buildx build --tag $(IMAGE):$(TAG) $(if $(PUSH),--push,--load) $(ARGS) .

test: tools lint
	cargo test --locked --workspace --no-run
	FLAGFALL_BIN=$(TARGET)/debug/flagfall deploy/with-cluster sh -ec \
		'cargo test --locked --workspace; npm --prefix $(WEB) run test:cluster'
	FLAGFALL_BIN=$(TARGET)/debug/flagfall npm --prefix $(WEB) run test:browser

# For example: make test-deploy ARGS="-k Production". With KEEP_LOGS=1, each process's log stays in the temporary folder.
test-deploy: lint-tools $(WEB)/dist/index.html
	@deploy/install-tools deploy
	cargo test --locked --workspace --no-run
	PATH="$(TARGET)/debug:$$PATH" python3 -m unittest discover --verbose -s deploy/tests -t deploy $(ARGS)

check: lint
	cargo test --locked --workspace --lib --bins

lint: lint-tools $(WEB)/dist/index.html
	cargo fmt --all --check
	cargo clippy --locked --workspace --all-targets -- --deny warnings
	npm --prefix $(WEB) run check
	ruff format --check --line-length 120 --no-cache $(PYTHON_SOURCES)
	ruff check --line-length 120 --no-cache $(PYTHON_SOURCES)
	mypy --strict --scripts-are-modules --cache-dir $(TARGET)/mypy $(PYTHON_SOURCES)
	deploy/check-licences

# Writes libs/api/openapi.json anew, after a change to the API's types.
openapi:
	UPDATE_OPENAPI=1 cargo test --locked --package flagfall-gateway openapi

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

# What the local cluster needs for standbys and namespaces.
fault-tools: tools
	@deploy/install-tools faults
