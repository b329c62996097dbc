PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
DEMO = build/demo
DEMO_LIBRARY = $(DEMO)/library.sqlite
EXAMPLE = src/evitier/examples/case
PATIENT = "Fictional patient" --db $(DEMO_LIBRARY)

.PHONY: demo install test lint models lexicon

demo: install
	@mkdir -p $(DEMO) && rm -f $(DEMO_LIBRARY) $(DEMO_LIBRARY)-wal $(DEMO_LIBRARY)-shm
	$(BIN)/evitier knowledge add $(EXAMPLE)/evidence.tsv $(EXAMPLE)/house-rules.csv --db $(DEMO_LIBRARY)
	$(BIN)/evitier library add $(EXAMPLE)/papers.nbib --db $(DEMO_LIBRARY)
	$(BIN)/evitier case add $(PATIENT) --disease NSCLC --from $(EXAMPLE)/laboratory.csv --prior "fablertinib: progressed"
	$(BIN)/evitier case pick $(PATIENT) "demotinib + parablitinib" demotinib
	$(BIN)/evitier case decide $(PATIENT) demotinib --grade "ESCAT I-A"
	$(BIN)/evitier case recommend $(PATIENT) "Demotinib with parablitinib; demotinib alone if that is not tolerated."
	$(BIN)/evitier case sign $(PATIENT) --by "The fictional board"
	$(BIN)/evitier case report $(PATIENT) -o $(DEMO)/report.html
	$(BIN)/evitier case report $(PATIENT) --signed 1 -o $(DEMO)/sheet.html
	$(BIN)/evitier case report $(PATIENT) --signed 1 -o $(DEMO)/sheet.docx
	$(BIN)/evitier case report $(PATIENT) --signed 1
	@echo
	@echo "Open $(DEMO)/sheet.html or sheet.docx for the signed sheet, and $(DEMO)/report.html for all the evidence."
	@echo "Or work on the case with: $(BIN)/evitier serve --db $(DEMO_LIBRARY)"

install: $(VENV)/.base

test: $(VENV)/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

models: install
	$(BIN)/python tools/build_models.py "$(EVITIER_DATA)"

lexicon: install
	$(BIN)/pip download --quiet --no-deps --dest build/lexicon --requirement tools/lexicon_sources/packages.txt
	$(BIN)/python tools/build_lexicon.py build/lexicon

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[web]"
	touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ $(VENV)/.base
