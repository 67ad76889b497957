PYTHON ?= python3
PORT ?= 8000
# The public data for training and benchmarks: docs/data.md lays it out.
DATA ?= ../shared/data
MODELS ?= shared/mustalah/models

BIN := .venv/bin
INSTALL := $(BIN)/pip install --quiet --constraint requirements.lock
export PATH := $(CURDIR)/$(BIN):$(CURDIR)/.tools/bin:$(PATH):/usr/sbin

.PHONY: run test check lint lock test-lowest hooks chaos demo bench models wheel redis test-programs

run: .venv/.has-base redis ## Start every service
	$(BIN)/mustalah up --port $(PORT)

test: lint redis test-programs ## Run every check
	$(BIN)/pytest

check: lint ## For everyday work: lint, and the tests that neither train a model nor start a process
	$(BIN)/pytest --quick --numprocesses auto --dist loadfile --quiet

lint: .venv/.has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

hooks: .venv/.has-dev ## Lint before every commit
	$(BIN)/pre-commit install

# Not after .has-dev: that can't be installed while the lock is out of step.
lock: | $(BIN)/python ## Bring the lock in step with pyproject.toml; UPGRADE=1 also takes the latest releases
	@[ -x $(BIN)/uv ] || $(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile --quiet pyproject.toml --universal --python-version 3.11 --extra dev --extra bench --extra dataframes \
		--custom-compile-command 'make lock' --output-file requirements.lock $(if $(UPGRADE),--upgrade)

test-lowest: .venv/.has-dev redis ## The main job, with the lowest versions that pyproject.toml allows
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(BIN)/uv pip install --quiet --python .venv/lowest --resolution lowest-direct --editable .
	$(BIN)/uv pip install --quiet --python .venv/lowest hypothesis pytest pytest-timeout
	NUMBA_CACHE_DIR=$(CURDIR)/.venv/lowest/compiled .venv/lowest/bin/pytest tests/services/test_main_job.py

chaos: .venv/.has-dev redis ## Kill services at random while documents stream in; SEED repeats a run
	CHAOS_DOCUMENTS=6000 CHAOS_FAULTS=40 CHAOS_SEED=$(or $(SEED),$$$$) $(BIN)/pytest tests/chaos

demo: .venv/.has-base redis ## A local feed flowing into a stack
	$(BIN)/python examples/demo.py

bench: .venv/.has-dev .venv/.has-bench redis test-programs ## Accuracy and speed, beside the peers
	$(BIN)/python -m benchmarks --data $(DATA) $(ONLY)

SECTIONED := $(foreach set,ant sanad,$(DATA)/topics/$(set)-train.jsonl.xz)

models: .venv/.has-base .venv/.has-places ## Retrain the bundled models, each on the output of those before it
	mkdir -p build && $(BIN)/python -m labels.tagger.treebank $(DATA) > build/treebank.conllu
	$(BIN)/mustalah train tagger build/treebank.conllu --out $(MODELS) \
		--stems $(DATA)/lexicons/camel_morph_stems.tsv.xz $(addprefix --untagged ,$(SECTIONED))
	$(BIN)/mustalah train body $(SECTIONED) --labels shared/mustalah/models/body-labels.jsonl.xz --out $(MODELS)
	$(BIN)/mustalah train entities labels/names/written.jsonl --labels labels/names/articles.jsonl.xz \
		$(addprefix --untagged ,$(SECTIONED)) --out $(MODELS)
	$(BIN)/mustalah train background $(SECTIONED) --out $(MODELS)
	$(BIN)/python -m labels.keyphrases.documents $(DATA) build/keyphrases
	$(BIN)/mustalah train keyphrases build/keyphrases/*.jsonl --from-scratch --out $(MODELS)
	$(BIN)/python -m labels.topics.documents $(DATA) > build/topics.jsonl
	$(BIN)/mustalah train topics build/topics.jsonl $(addprefix --archive ,$(SECTIONED)) --out $(MODELS)
	$(BIN)/mustalah train terms $(SECTIONED) $(DATA)/entities/aqmar-train.jsonl.xz --from-scratch \
		--judgements labels/terms/train.tsv --out $(MODELS)
	$(BIN)/python -m labels.glosses.examples $(DATA) $(MODELS)
	$(BIN)/python -m labels.stories.documents $(DATA) build/stories
	$(BIN)/mustalah train stories $(DATA)/stories/stories-train.jsonl.xz build/stories/days.jsonl \
		--reprints build/stories/reprints.jsonl --out $(MODELS)

wheel: .venv/.has-dev
	$(BIN)/python -m build --wheel

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Mustalah needs Python 3.11 or later: set PYTHON")'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || deploy/install-program python3-venv
	$(PYTHON) -m venv .venv

.venv/.has-base: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.has-%: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	@touch $@ .venv/.has-base

redis:
	@command -v redis-server >/dev/null || deploy/install-program redis-server redis redis-server

test-programs:
	@command -v chromium >/dev/null || deploy/install-program chromium chromium
	@command -v firefox-esr >/dev/null || command -v firefox >/dev/null || deploy/install-program firefox-esr firefox firefox
	@command -v prometheus >/dev/null || deploy/install-program prometheus prometheus prometheus
	@command -v promtool >/dev/null || deploy/install-program promtool prometheus prometheus
	@command -v docker-compose >/dev/null || docker compose version >/dev/null 2>&1 || \
		deploy/install-program docker-compose docker-compose docker-compose
	@command -v curl >/dev/null || deploy/install-program curl curl curl
	@command -v openssl >/dev/null || deploy/install-program openssl openssl openssl
	@command -v nginx >/dev/null || deploy/install-program nginx nginx nginx
	@command -v soffice >/dev/null || deploy/install-program libreoffice-writer libreoffice
	@command -v fc-list >/dev/null || deploy/install-program fontconfig fontconfig fontconfig
	@fc-list -q 'Noto Naskh Arabic' || deploy/install-program fonts-noto-core font-noto-naskh-arabic
	@fc-list -q 'Noto Sans Arabic' || deploy/install-program fonts-noto-core font-noto-sans-arabic
	@fc-list -q Amiri || deploy/install-program fonts-hosny-amiri font-amiri
	@fc-list -q 'DejaVu Sans' || deploy/install-program fonts-dejavu-core font-dejavu
	@[ "$$(uname)" != Linux ] || command -v ip >/dev/null || deploy/install-program iproute2
