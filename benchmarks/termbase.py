"""Termbases: how well glosses and definitions are found, and the time of a review sheet, there and back."""

import time
from itertools import pairwise, product

from benchmarks.reference import Reference, count_words
from benchmarks.tables import heading, row
from labels.glosses.examples import labelled, written
from mustalah.corpus.api import ask
from mustalah.corpus.questions import TermbaseQuestion, TermsQuestion
from mustalah.glossary.importing import read_entries
from mustalah.termbase.explanations import bundled_model
from mustalah.termbase.exports import write_terms_sheet
from mustalah.training.glosses import evaluate_glosses


def measure(reference: Reference) -> None:
    documents = {one.id: one for one in reference.documents("long-dev", "akec-dev", "sanad-dev")}
    heading("Finding", "In", "Labelled", "Precision", "Recall")
    sets = {"long, AKEC": ("long", "akec"), "SANAD": ("sanad",), "all": ("",)}
    counts = {
        name: evaluate_glosses(
            [one for one in labelled("dev", documents) if one[0].id.startswith(ids)], bundled_model()
        )
        for name, ids in sets.items()
    }
    counts["written"] = evaluate_glosses([*written("written-dev.txt")], bundled_model())
    for kind, (name, own) in product(("gloss", "definition"), counts.items()):
        right = own[kind, "right"]
        row(kind, name, str(own[kind, "labelled"]), right / own[kind, "found"], right / own[kind, "labelled"])

    texts, path = reference.documents("long-dev", "long-train"), reference.scratch / "terms.xlsx"
    heading("Words", "Rows", "CPU seconds: terms alone", "With contexts and glosses", "Writing xlsx", "Reading it")
    for size, top in ((3, 100), (27, 1_000), (270, 10_000)):
        times = [time.process_time()]
        ask(texts[:size], TermsQuestion(top), jobs=1)
        times.append(time.process_time())
        terms = ask(texts[:size], TermbaseQuestion(top), jobs=1)
        times.append(time.process_time())
        with path.open("wb") as file:
            write_terms_sheet(file, terms)
        times.append(time.process_time())
        read_entries(path)
        times.append(time.process_time())
        row(f"{count_words(texts[:size]):,}", f"{len(terms):,}", *(f"{b - a:.1f}" for a, b in pairwise(times)))
