"""Join the labels with their articles, as `days.jsonl`, `days-dev.jsonl` and `reprints.jsonl` in a folder.

python -m labels.stories.documents DATA FOLDER
"""

import csv
import sys
from pathlib import Path

import msgspec

from labels.articles import read_articles
from mustalah.readers import read_documents


def read_rows(name: str) -> list[dict[str, str]]:
    with (Path(__file__).parent / f"{name}.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


if __name__ == "__main__":
    articles, folder = read_articles(Path(sys.argv[1])), Path(sys.argv[2])
    articles |= {one.id: one for one in read_documents([Path(sys.argv[1], "outlets", "saudi.jsonl.xz")])}
    days = {
        name: [
            msgspec.structs.replace(articles[row["id"]], metadata={"story": row["story"]}) for row in read_rows(name)
        ]
        for name in ("days", "days-dev")
    }
    pairs = [
        {"documents": [articles[row["one"]], articles[row["other"]]], "reprint": row["label"] == "R"}
        for row in read_rows("reprints")
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for name, records in (*days.items(), ("reprints", pairs)):
        (folder / f"{name}.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(records))
