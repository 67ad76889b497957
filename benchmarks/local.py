"""The speed of the command line and of the Python API."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import mustalah
from benchmarks.reference import count_words
from benchmarks.tables import row
from benchmarks.workload import Workload
from mustalah.entities.finder import list_entities
from mustalah.text.documents import batches
from tests.articles import EXAMPLES
from tests.stack import MUSTALAH

LARGE_WORDS = 5_000_000
# Linux carries a process's peak memory across exec, so a command is started from a small process, not from this one.
_LAUNCHER = (
    "import resource, subprocess, sys, time; start = time.perf_counter();"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def run(*arguments: object, times: int = 1, **environment: str) -> tuple[float, float]:
    """A whole `mustalah` process: its median seconds, and its peak megabytes."""
    command = [MUSTALAH[0], "-c", _LAUNCHER, *MUSTALAH, *map(str, arguments)]
    options = {"env": os.environ | environment, "capture_output": True, "check": True}
    runs = [subprocess.run(command, **options).stdout.split() for _ in range(times)]
    return median(float(seconds) for seconds, _ in runs), max(int(peak) for _, peak in runs) / 1024


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(workload: Workload) -> None:
    reference, short = workload.reference, EXAMPLES / "article.txt"
    first, _ = run("extract", short, NUMBA_CACHE_DIR=str(reference.scratch / "compiled"))
    row("`extract` on one short file, first run after installing", f"{first:.1f} s", "12 s")
    row("The same, later", f"{run('extract', short, times=5)[0]:.2f} s", "0.7 s")

    articles = workload.articles(round(LARGE_WORDS / workload.words_per_article))
    large, words = reference.file("large", articles), count_words(articles)
    # TextRank crashes on some coined words.
    real = reference.file("real", workload.real)
    for name, label in (("tfidf", "TF-IDF"), ("textrank", "TextRank")):
        row(f"{label}, one core, without start-up", workload.beside_yake(reference.peer(name, real)[1], 1), "")
    one, memory = run("extract", large, "--format", "jsonl", "--jobs", 1, times=3)
    two, _ = run("extract", large, "--format", "jsonl", "--jobs", 2, times=3)
    result = f"{workload.beside_yake(words, one)}, {memory:.0f} MiB"
    row(f"`extract --jobs 1`, {words / 1e6:.1f} million words", result, "40 × YAKE; under 400 MB")
    row("`extract --jobs 2`", f"{one / two:.2f} × `--jobs 1`", "1.7 ×")
    seconds, memory = run("extract", *[large] * 10, "--format", "jsonl", "--jobs", 1)
    row("`--jobs 1`, that input ten times", f"{workload.beside_yake(10 * words, seconds)}, {memory:.0f} MiB", "")

    _python(workload)
    _names(workload)
    _tagging(workload, large, words)
    seconds, memory = run("terms", reference.path("sanad-train"), "--format", "jsonl")
    result = f"{workload.beside_yake(count_words(reference.documents('sanad-train')), seconds)}, {memory:,.0f} MiB"
    row("`terms` on sanad-train, two cores", result, "10 × YAKE; 2 GB")


def _python(workload: Workload) -> None:
    mustalah.extract("نص قصير")
    sample, rest = workload.real[:2000], workload.real[2000:]
    seconds = timed(lambda: [mustalah.extract(article.text, article.title) for article in sample])
    row("`mustalah.extract`, an article per call", workload.beside_yake(count_words(sample), seconds), "12 × YAKE")
    huge = "\n".join(article.text for article in rest).encode()[:5_000_000].decode(errors="ignore")
    ratio = timed(lambda: mustalah.extract(huge)) / len(huge.split()) / (seconds / count_words(sample))
    row("`mustalah.extract`, a 5 MB document", f"{ratio:.2f} × an article's time per word", "at most 2 ×")


def _names(workload: Workload) -> None:
    """From text to entities, so tagging and finding the body count too."""
    analyzer, words = mustalah.Analyzer(), count_words(workload.real)
    analyzer.warm_up()
    seconds = timed(
        lambda: [len(list_entities(analyzer.find_names(analyzer.tag(one))).decode()) for one in batches(workload.real)]
    )
    result = f"{words / seconds:,.0f} words/s"
    if python := os.environ.get("BERT_PYTHON"):
        _, bert = workload.reference.peer("bert", workload.reference.file("bert", workload.real[:30]), python=python)
        row("A BERT-base tagger, one core, without start-up", f"{bert:,.0f} words/s", "")
        result += f", {words / seconds / bert:,.0f} × BERT"
    row("Names, from text to entities, one core", result, "300 × BERT")


def _tagging(workload: Workload, large: Path, words: int) -> None:
    tagger, documents = mustalah.Analyzer().tagger, list(mustalah.read_documents([large]))
    timings = {
        "The fast tagger alone, one core": timed(lambda: [len(tagger.tag(batch).tags) for batch in batches(documents)]),
        "`tag --format conllu`, whole process": run("tag", large, "--format", "conllu")[0],
    }
    stanza = None
    if "MUSTALAH_STANZA_DIR" in os.environ:
        sample = workload.reference.scratch / "stanza.txt"
        sample.write_text("\n\n".join(article.text for article in workload.real[:60]), encoding="utf-8")
        stanza = workload.reference.peer("stanza", sample)[1]
    for name, seconds in timings.items():
        beside = f", {words / seconds / stanza:,.0f} × Stanza" if stanza else ""
        row(name, f"{words / seconds:,.0f} words/s{beside}", "1,000 × Stanza")
