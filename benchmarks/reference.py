"""The public data, and the scorer and peers, which share no code with the product."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from mustalah.readers import read_documents
from mustalah.text.documents import Document

# Its files are named after the splits that they judge.
JUDGEMENTS = "term-judgements"


@dataclass(frozen=True)
class Reference:
    data: Path
    scratch: Path

    def path(self, name: str) -> Path:
        """A split's file, by a name such as `news-dev`."""
        return next(path for path in self.data.glob(f"*/{name}.*") if path.parent.name != JUDGEMENTS)

    def documents(self, *names: str) -> list[Document]:
        return [item for item in read_documents(map(self.path, names)) if isinstance(item, Document)]

    def file(self, name: str, records: Iterable[object]) -> Path:
        """JSON Lines in the scratch folder. The peers want a title in every record."""
        path = self.scratch / f"{name}.jsonl"
        with path.open("wb") as file:
            file.writelines(msgspec.json.encode({"title": ""} | msgspec.to_builtins(r)) + b"\n" for r in records)
        return path

    def peer(self, name: str, *files: Path, python: str = sys.executable) -> tuple[Path, float]:
        """Its output, and its words per second without start-up."""
        output = self.scratch / f"{name}.out"
        with output.open("w") as file:
            command = [python, "-m", "benchmarks.peers", name, *files]
            environment = os.environ | {"DATA": str(self.data)}
            run = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, env=environment, text=True, check=True)
        return output, json.loads(run.stderr.splitlines()[-1])["words_per_second"]

    def score(self, task: str, gold: Path, predicted: Path) -> dict[str, float]:
        return json.loads(self.scorer(task, gold, predicted))

    def scorer(self, *arguments: object) -> str:
        command = [sys.executable, "-m", "benchmarks.score", *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def count_words(documents: Iterable[Document]) -> int:
    """As the peers count them."""
    return sum(len(document.title.split()) + len(document.text.split()) for document in documents)
