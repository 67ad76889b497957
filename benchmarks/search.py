"""What queries find beside a literal scan, their ranking beside OpenSearch's, and terms' counts beside literal ones."""

import os
import random
import re
from collections import Counter
from collections.abc import Sequence

import httpx
import msgspec

from benchmarks.reference import Reference
from benchmarks.tables import heading, row
from mustalah.corpus.api import explore
from mustalah.corpus.explorer import Explorer
from mustalah.glossary.aliases import Aliases
from mustalah.search.matcher import compile_query
from mustalah.search.matches import StoredMatches
from mustalah.store.listing import stored_documents
from mustalah.text.documents import Document
from tests.opensearch import OpenSearch

_TERMS, _RUNS = 1000, 1000
_MARKS = re.compile("[\u064b-\u065f\u0670\u0640\u200b-\u200f\u202a-\u202e]")
_FOLDS = str.maketrans("أإآىة", "ااايه")
_CLITICS = r"(?<!\w)[وف]?[بلك]?"
# Each query, and a pattern for it in folded text.
_LITERALS = {
    "محمد بن سلمان": rf"{_CLITICS}محمد بن سلمان\b",
    '"عبد الفتاح السيسي"': rf"{_CLITICS}عبد ?الفتاح السيسي\b",
    "اعتقل": r"\b[وف]?اعتقل(?:ه|ها|هم)?\b",
    '"لم نتلق اعترافا"': "لم نتلق اعترافا",
    '"S&P"': r"S ?& ?P\b",
    "الاقتصاد": rf"{_CLITICS}(?:ال|ل)?اقتصاد(?:ه|ها|هم|نا)?\b",
}


def measure(reference: Reference) -> None:
    news, passages = reference.documents("ant-dev", "sanad-dev"), reference.documents("xquad-passages")
    questions = {one.id: one.text for one in reference.documents("xquad-queries")}

    def mrr(ranked: dict[str, list[str]]) -> float:
        predicted = reference.file("hits", ({"id": id, "hits": hits} for id, hits in ranked.items()))
        return reference.score("search", reference.path("xquad-queries"), predicted)["mrr@10"]

    heading("Search", "Measured", "Target")
    with explore([*news, *passages]) as corpus:
        ranked = {
            id: [hit.id for hit in corpus.documents(query=text, match="any", sort="relevance", limit=10)]
            for id, text in questions.items()
        }
        row("MRR@10 on XQuAD", mrr(ranked), "0.03 above OpenSearch")
        if home := os.environ.get("OPENSEARCH_HOME"):
            with OpenSearch(home) as node:
                row("OpenSearch's", mrr(_rank_with(node.http, [*news, *passages], questions)), "")
        bodies = _bodies(corpus)
        with corpus.store.view(corpus.corpus) as view:
            events = {one.document.id: one.event for one in stored_documents(view, view.documents)}
        found = sum(_finds_a_run(corpus, bodies, events, random.Random(seed)) for seed in range(_RUNS))
        row("Random runs of 1 to 8 words that are found", f"{found:,} of {_RUNS:,}", "all")
        row(f"The top {_TERMS:,} terms within 2% of a literal count", f"{_agreeing(corpus, bodies):.1%}", "99%")

    heading("Query", "Finds", "A literal scan finds", "Missed")
    with explore(reference.documents("saudi", "ant-dev")) as corpus:
        folded = {id: " . ".join(parts).translate(_FOLDS) for id, parts in _bodies(corpus).items()}
        for query, pattern in _LITERALS.items():
            ids = {hit.id for hit in corpus.documents(query=query, limit=len(folded))}
            having = {id for id, text in folded.items() if re.search(pattern, text)}
            row(f"`{query}`", len(ids), len(having), len(having - ids))


def _bodies(corpus: Explorer) -> dict[str, list[str]]:
    """Each document's title, and the stretches of its text between boilerplate, without vowel marks."""
    bodies = {}
    for one in corpus.documents(limit=10**6):
        edges = [0, *(edge for span in one.result.boilerplate for edge in span), len(one.text)]
        parts = [one.title, *(one.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))]
        bodies[one.id] = [re.sub(r"[^\S\n]+", " ", _MARKS.sub("", part)) for part in parts]
    return bodies


def _finds_a_run(corpus: Explorer, bodies: dict[str, list[str]], events: dict[str, int], chance: random.Random) -> bool:
    run = ""
    while not re.search(r"\w\w", run):
        id = chance.choice(list(bodies))
        words = chance.choice(bodies[id]).split()
        first = chance.randrange(len(words) or 1)
        run = re.sub('["«»“”„]', " ", " ".join(words[first : first + chance.randint(1, 8)]))
    with corpus.store.view(corpus.corpus) as view:
        matches = StoredMatches(view, [compile_query(f'"{run}"', Aliases())])
        return events[id] in matches.events[matches.rows()]


def _agreeing(corpus: Explorer, bodies: dict[str, list[str]]) -> float:
    terms = corpus.terms(_TERMS)
    pieces = re.compile(r"[ء-بت-ي]*ة|[ء-ي]+|[^\Wء-ي]+|[^\w ]").findall  # Words may be glued after ة, or to Latin.
    forms = {tuple(pieces(form)) for term in terms for form in term.variants}
    lengths: dict[str, set[int]] = {}
    for form in forms:
        lengths.setdefault(form[0], set()).add(len(form))
    counts: Counter[tuple[str, ...]] = Counter()
    for part in (part for parts in bodies.values() for part in parts):
        words = pieces(re.sub(r"\bو (?=[ء-ي])", "و", part.replace("_", " ")))
        counts.update(
            tuple(words[at : at + n])
            for at, word in enumerate(words)
            for n in lengths.get(word, ())
            if at + n <= len(words)
        )
    literal = [sum(counts[form] for form in {tuple(pieces(one)) for one in term.variants}) for term in terms]
    return sum(abs(term.frequency - count) <= 0.02 * count for term, count in zip(terms, literal, strict=True)) / len(
        terms
    )


def _rank_with(client: httpx.Client, documents: Sequence[Document], questions: dict[str, str]) -> dict[str, list[str]]:
    mappings = {"properties": {"text": {"type": "text", "analyzer": "arabic"}}}
    client.put("/news", json={"mappings": mappings}).raise_for_status()
    lines = (line for one in documents for line in ({"index": {"_id": one.id}}, {"text": f"{one.title}\n{one.text}"}))
    content, headers = msgspec.json.Encoder().encode_lines(lines), {"content-type": "application/x-ndjson"}
    if client.post("/news/_bulk?refresh=true", content=content, headers=headers).json()["errors"]:
        raise RuntimeError("OpenSearch refused some documents")

    def ranked(text: str) -> list[str]:
        found = client.post("/news/_search", json={"query": {"match": {"text": text}}, "_source": False}).json()
        return [hit["_id"] for hit in found["hits"]["hits"]]

    return {id: ranked(text) for id, text in questions.items()}
