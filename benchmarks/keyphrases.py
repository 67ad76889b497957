"""How accurate the keyphrases and the tagger are, beside the peers, by the reference scorer."""

import os
import subprocess
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.reference import Reference
from benchmarks.tables import heading, row
from labels.articles import read_articles
from labels.keyphrases.documents import read_labelled
from mustalah.analysis.analyzer import Analyzer
from mustalah.keyphrases.frequencies import MIN_COUNT, Frequencies
from mustalah.keyphrases.ranker import Ranker
from mustalah.text.documents import Document, batches
from mustalah.training.keyphrases.evaluation import present_labels
from mustalah.training.keyphrases.fitting import fit_ranker
from mustalah.training.keyphrases.shards import cut_into_shards
from tests.stack import MUSTALAH

SETS = ("articles", "akec", "news", "long")
ANALYZER = Analyzer()


def find(documents: Sequence[Document]):
    return ANALYZER.candidates(documents)


def measure(reference: Reference) -> None:
    """The bundled model and the peers."""
    heading("Keyphrases: F1@5, F1@10", *SETS, "stuck")
    for peer, label in (("yake", "YAKE"), ("tfidf", "TF-IDF"), ("textrank", "TextRank")):
        _row(label, [_score(reference, name, reference.peer(peer, reference.path(f"{name}-dev"))[0]) for name in SETS])
    _row("Bundled", [_analysed(reference, name, ANALYZER) for name in SETS])

    heading("Keyphrases of ANT's long articles and headlines: F1@5, F1@10", "", "stuck")
    articles = {document.id: document for document in reference.documents("ant-dev")}
    for name in ("long-dev", "headlines-dev"):
        documents = read_labelled(name, articles)
        gold, found = reference.file("gold", documents), reference.file("found", ANALYZER.analyze(documents))
        _row(name, [reference.score("keyphrases", gold, found)])

    heading("Tagger", "split", "UPOS", "lemma or class")
    for name, task in (("padt-dev", "tags"), ("wikinews-dev", "words")):
        text, tagged = reference.scratch / "raw.txt", reference.scratch / "tagged.conllu"
        text.write_text(reference.scorer("text", reference.path(name)), encoding="utf-8")
        tagged.write_bytes(subprocess.check_output([*MUSTALAH, "tag", text, "--format", "conllu"]))
        _, *scores = reference.score(task, reference.path(name), tagged).items()
        row(name, *(f"{measure} {value:.3f}" for measure, value in scores))


def compare(reference: Reference) -> None:
    """The other classifiers and tagger, adapting to each set, a corpus's frequencies, and calibration."""
    heading("Keyphrases: F1@5, F1@10", *SETS, "stuck")
    articles, bundled = read_articles(reference.data), ANALYZER.ranker
    shards = cut_into_shards([read_labelled(name, articles) for name in ("articles", "long", "headlines")], find)

    def saved(ranker: Ranker, name: str) -> Analyzer:
        ranker.save(reference.scratch / name)
        return Analyzer(reference.scratch / name)

    def adapted(name: str) -> Analyzer:
        own = cut_into_shards([reference.documents(f"{name}-train")], find)
        return saved(fit_ranker(own, bundled.background, "network", bundled), name)

    for classifier in ("statistical", "lda", "svm", "logistic"):
        analyzer = saved(fit_ranker(shards, bundled.background, classifier), classifier)
        _row(f"`{classifier}`", [_analysed(reference, name, analyzer) for name in SETS])
    _row("Adapted to each set", [_analysed(reference, n, ANALYZER if n == "articles" else adapted(n)) for n in SETS])
    corpora = {name: _frequencies(reference.documents(f"{name}-train", f"{name}-dev")) for name in SETS}
    _row("With its corpus's frequencies", [_analysed(reference, n, ANALYZER, frequencies=corpora[n]) for n in SETS])
    if "MUSTALAH_STANZA_DIR" in os.environ:
        _taggers(reference)
    _boilerplate(reference)
    _calibration(reference)


def _taggers(reference: Reference) -> None:
    """On the first documents of each set only, since Stanza is slow."""
    samples = [reference.documents(f"{name}-dev")[:size] for name, size in zip(SETS, (200, 29, 200, 20), strict=True)]
    for tagger in ("fast", "stanza"):
        analyzer = Analyzer(tagger=tagger)
        scores = [
            reference.score(
                "keyphrases", reference.file("gold", sample), reference.file("found", analyzer.analyze(sample))
            )
            for sample in samples
        ]
        _row(f"A sample, `--tagger {tagger}`", scores)


def _analysed(reference: Reference, name: str, analyzer: Analyzer, **options) -> dict[str, float]:
    results = analyzer.analyze(reference.documents(f"{name}-dev"), **options)
    return _score(reference, name, reference.file("found", results))


def _score(reference: Reference, name: str, found: Path) -> dict[str, float]:
    return reference.score("keyphrases", reference.path(f"{name}-dev"), found)


def _row(label: str, scores: list[dict[str, float]]) -> None:
    row(label, *(f"{s['f1@5']:.3f}, {s['f1@10']:.3f}" for s in scores), f"{max(s['stuck'] for s in scores):.1%}")


def _frequencies(documents: Sequence[Document]) -> Frequencies:
    keys, counts = np.unique(np.concatenate([find(batch).keys for batch in batches(documents)]), return_counts=True)
    return Frequencies(1, len(documents), keys[counts >= MIN_COUNT], counts[counts >= MIN_COUNT].astype(np.int32))


def _boilerplate(reference: Reference) -> None:
    """What each ANT outlet's own frequencies take out of its top tens."""
    heading("Outlet", "Phrases changed", "Most often dropped")
    documents = reference.documents("ant-dev")
    for outlet in sorted({document.source for document in documents}):
        own = [document for document in documents if document.source == outlet]
        plain, informed = (
            Counter(phrase.text for result in ANALYZER.analyze(own, frequencies=given) for phrase in result.keyphrases)
            for given in (None, _frequencies(own))
        )
        dropped = plain - informed
        commonest = "، ".join(f"{text} ({count} of {plain[text]})" for text, count in dropped.most_common(3))
        row(f"{outlet}, {len(own)} articles", f"{dropped.total() / plain.total():.1%}", commonest)


def _calibration(reference: Reference) -> None:
    edges = (0, 0.1, 0.2, 0.4, 0.6, 0.8, 1.01)
    heading("Mean score, share that are keyphrases", *(f"from {edge}" for edge in edges[:-1]))
    for name in SETS:
        pairs = [
            (phrase.score, any(phrase.key in keys for keys in labels))
            for candidates in map(find, batches(reference.documents(f"{name}-dev")))
            for labels, phrases in zip(present_labels(candidates), ANALYZER.ranker.keyphrases(candidates), strict=True)
            for phrase in phrases
        ]
        scores, right = np.array(pairs).T
        bands = [np.digitize(scores, edges) == band for band in range(1, len(edges))]
        row(name, *(f"{scores[b].mean():.2f}, {right[b].mean():.2f}" if b.sum() >= 15 else "" for b in bands))
