"""How well boilerplate is found: `python -m benchmarks.body LABELLED.jsonl [--errors]`.

Each line is `{"title", "text", "source", "boilerplate": [[start, end, kind]]}`.
"""

import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from benchmarks.tables import heading, row
from mustalah import Analyzer, Document, Result

KINDS = ("dateline", "byline", "credit", "teaser", "caption", "follow", "footer")
_WORD = re.compile(r"[^\W_][\w\u064b-\u0652]*")


def count(article: dict[str, Any], result: Result) -> Counter[str]:
    """An article's words by their labelled kind, how many of each were taken for boilerplate, and any leak."""
    given, found = article["boilerplate"], getattr(result, "boilerplate", None) or []
    counts = Counter(articles=1)
    for word in _WORD.finditer(article["text"]):
        kind = next((kind for start, end, kind in given if start <= word.start() < end), "body")
        counts[kind] += 1
        counts[f"{kind} taken"] += any(start <= word.start() < end for start, end in found)
    if credits := [(start, end) for start, end, kind in given if kind in ("dateline", "byline")]:
        # Any mention there counts, even of a place that the article goes on to name.
        spans = [span for phrase in result.keyphrases[:10] for span in phrase.spans]
        counts["credited"] = 1
        counts["leaks"] = any(start <= first < end for first, _ in spans for start, end in credits)
    return counts


def measure(path: Path, show_errors: bool = False) -> None:
    articles = [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line.strip()]
    results = Analyzer().analyze(Document(one["text"], one.get("title", "")) for one in articles)
    by_source: dict[str, Counter[str]] = defaultdict(Counter)
    for number, (article, result) in enumerate(zip(articles, results, strict=True), 1):
        assert isinstance(result, Result), result
        counts = count(article, result)
        by_source[article.get("source", "")].update(counts)
        if show_errors and (counts["leaks"] or counts["body taken"]):
            taken = [article["text"][start:end] for start, end in result.boilerplate or ()]
            print(f"line {number}: {'leak' if counts['leaks'] else 'body lost'}: {article['text'][:60]!r} {taken}")
    total = sum(by_source.values(), Counter[str]())

    heading("Source", "Articles", "With a dateline or byline", "It is in the top ten", "Body words lost")
    for source, counts in [*sorted(by_source.items()), ("All", total)]:
        leaks, lost = _share(counts["leaks"], counts["credited"]), _share(counts["body taken"], counts["body"])
        row(source, counts["articles"], counts["credited"], leaks, lost)
    heading("Kind", "Words", "Found")
    for kind in KINDS:
        row(kind, total[kind], _share(total[f"{kind} taken"], total[kind]))


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.2%} ({part:d})" if whole else ""


if __name__ == "__main__":
    measure(Path(sys.argv[1]), "--errors" in sys.argv[2:])
