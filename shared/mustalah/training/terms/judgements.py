"""Judgements of phrases, and the documents that each was drawn from."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from mustalah.candidates.matching import possible_keys
from mustalah.errors import InputError
from mustalah.readers import open_file, read_lines, read_table
from mustalah.text.documents import Document

# A term, a name, a free combination, or a fragment.
Label = Literal["T", "N", "F", "X"]


class Judgement(Struct):
    """The other fields say where the phrase was listed: a file, a topic of it, and how many of its documents."""

    text: str
    label: Label
    corpus: str | None = None
    topic: str | None = None
    sample: Annotated[int, Meta(ge=1)] | None = None

    @property
    def origin(self) -> str:
        return " ".join(str(part) for part in (self.corpus, self.topic, self.sample) if part) or "(all)"


def read_judgements(paths: Iterable[Path]) -> list[Judgement]:
    """Read CSV, Excel or JSON Lines. A row with no label is passed over, so a list may be judged in part."""
    judgements = []
    for path in paths:
        for number, cells in _rows(path):
            given = {name: cell for name, cell in cells.items() if cell}
            if label := str(given.get("label", "")).strip().upper():
                if label not in "TNFX" or len(label) > 1:
                    raise InputError(f"{path}, row {number}: the label must be T, N, F or X, not {label[:40]!r}")
                try:
                    judgements.append(msgspec.convert(given | {"label": label}, Judgement, strict=False))
                except msgspec.ValidationError as error:
                    raise InputError(f"{path}, row {number}: {error}") from None
    if not judgements:
        raise InputError("there are no judgements: give each phrase's `text` a `label` of T, N, F or X")
    return judgements


def _rows(path: Path) -> Iterator[tuple[int, Mapping[str, Any]]]:
    with open_file(path) as file:
        if ".json" in path.name:
            for number, line in read_lines(file, str(path)):
                try:
                    yield number, msgspec.json.decode(line, type=dict[str, Any])
                except (msgspec.MsgspecError, RecursionError) as error:
                    raise InputError(f"{path}, row {number}: {error}") from None
            return
        for row in read_table(file, str(path), ["label"], Judgement.__struct_fields__):
            if row.error:
                raise InputError(f"{path}, row {row.number} {row.error}")
            yield row.number, row.cells


def labels_by_key(judgements: Iterable[Judgement]) -> dict[str, Label]:
    return {key: one.label for one in judgements for key in possible_keys(one.text, leading_clitics=False)}


def by_origin(
    judgements: Iterable[Judgement], corpora: Mapping[str, Sequence[Document]]
) -> Iterator[tuple[list[Document], list[Judgement]]]:
    """Each set of documents that phrases were drawn from, with their judgements. A sample is the first by id."""
    groups = defaultdict(list)
    for one in judgements:
        groups[one.corpus, one.topic, one.sample].append(one)
    if missing := {corpus for corpus, _, _ in groups if corpus} - corpora.keys():
        raise InputError(
            f"the judgements are of {', '.join(sorted(missing)[:9])}: give documents' files of those names"
        )
    for (corpus, topic, sample), group in groups.items():
        documents = corpora[corpus] if corpus else [one for documents in corpora.values() for one in documents]
        if not (selected := [one for one in documents if topic in (None, one.topic)]):
            raise InputError(
                f"the judgements are of the topic {topic!r}, which no document has"
                if topic
                else "there are no documents"
            )
        yield sorted(selected, key=lambda one: one.id)[:sample], group
