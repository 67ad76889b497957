"""Lay out the data folder's sets that come from ANT and SANAD, from clones of their repositories.

python -m labels.layout ANT SANAD DATA

Each file of `reference/` is written to DATA under the same name, with its articles' title, text, source and date.
"""

import hashlib
import json
import lzma
import re
import sys
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from pathlib import Path

REFERENCE = Path(__file__).with_name("reference")

Article = dict[str, str]


def read_ant(clone: Path) -> Iterator[Article]:
    """Its files look like XML, but their text isn't escaped."""
    for path in sorted(clone.glob("*/*/*.txt")):
        fields = dict(re.findall(r"<(TITLE|TIME|TEXT)>(.*?)</\1>", path.read_text(encoding="utf-8"), re.DOTALL))
        try:
            published = parsedate_to_datetime(fields["TIME"].strip()).isoformat()
            article = _article("ant", fields["TITLE"], fields["TEXT"])
        except (KeyError, ValueError):
            continue  # If a split needs it, `lay_out` says that it is missing.
        yield article | {"source": path.parts[-3], "published": published}


def read_sanad(clone: Path) -> Iterator[Article]:
    for path in sorted(clone.glob("Khaleej/*/*.txt")):
        yield _article("sanad", "", " ".join(path.read_text(encoding="utf-8").splitlines()))


def _article(name: str, title: str, text: str) -> Article:
    lines = (re.sub("[ \t]+", " ", line).strip(" ") for line in text.strip().split("\n"))
    text = "\n".join(filter(None, lines))
    return {"id": f"{name}-{hashlib.sha256(text.encode()).hexdigest()[:10]}", "title": title.strip(), "text": text}


def lay_out(articles: dict[str, Article], labels: Path, target: Path) -> int:
    """Write one file of labels with its articles, and return how many of them are missing."""
    rows = [json.loads(line) for line in lzma.decompress(labels.read_bytes()).splitlines()]
    # A term's judgement belongs to no article.
    found = [articles.get(row.get("id"), {}) | row for row in rows if "id" not in row or row["id"] in articles]
    target.parent.mkdir(parents=True, exist_ok=True)
    with lzma.open(target, "wt", encoding="utf-8", preset=1) as file:
        file.writelines(json.dumps(row, ensure_ascii=False) + "\n" for row in found)
    return len(rows) - len(found)


def main(ant: Path, sanad: Path, data: Path) -> None:
    articles = {article["id"]: article for article in (*read_ant(ant), *read_sanad(sanad))}
    names = sorted(path.relative_to(REFERENCE) for path in REFERENCE.glob("*/*.jsonl.xz"))
    missing = {name: lay_out(articles, REFERENCE / name, data / name) for name in names}
    if any(missing.values()):
        sys.exit("\n".join(f"{name} lacks {count:,} articles" for name, count in missing.items() if count))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*map(Path, sys.argv[1:]))
