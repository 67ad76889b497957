"""The `tags` part of a model folder."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from mustalah.columns import Array
from mustalah.errors import ModelError
from mustalah.key_index import KeyIndex
from mustalah.keyphrases.network import Network
from mustalah.model_files import find_part, load_part, make_part, save_part
from mustalah.tags.archive_tables import ArchiveTables
from mustalah.vocabulary.entries import TAGS, Entry

_FORMAT = 1


@dataclass(frozen=True)
class TagClassifier:
    words: KeyIndex
    tables: ArchiveTables
    network: Network


@dataclass(frozen=True)
class TagModel:
    """A vocabulary, commonest entry first, and how it was used. Too small an archive leaves only the vocabulary."""

    entries: list[Entry]
    classifier: TagClassifier | None
    version: str = ""

    @classmethod
    def load(cls, folder: Path | None) -> "TagModel":
        part = load_part(folder, TAGS, _FORMAT)
        try:
            entries = msgspec.json.decode(part.arrays["entries"].tobytes(), type=list[Entry])
            if "words" not in part.arrays:
                return cls(entries, None, part.version)
            words = KeyIndex(part.arrays["words"])
            tables = ArchiveTables.from_arrays(part.arrays, len(words), len(entries))
            return cls(entries, TagClassifier(words, tables, Network.from_arrays(part.arrays, "judge")), part.version)
        except (ValueError, KeyError, msgspec.MsgspecError) as error:
            raise ModelError(f"{find_part(folder, TAGS)} is damaged: {error}") from error

    def save(self, folder: Path) -> None:
        arrays: dict[str, Array] = {"entries": np.frombuffer(msgspec.json.encode(self.entries), np.uint8)}
        if learnt := self.classifier:
            arrays |= {"words": learnt.words.keys, **learnt.tables.to_arrays(), **learnt.network.to_arrays("judge")}
        save_part(folder, TAGS, make_part(arrays), _FORMAT)
