"""The `entities` part of a model, and the `names` part, which holds a user's list."""

from dataclasses import dataclass, fields
from pathlib import Path

import msgspec
import numpy as np

from mustalah.columns import Array, Floats, lookup_table
from mustalah.entities.keys import Respellings
from mustalah.entities.listed import ListedName
from mustalah.entities.network import NameNetwork
from mustalah.entities.recogniser import Recogniser
from mustalah.entities.things import Thing, Things
from mustalah.entities.words import WordTable
from mustalah.key_index import KeyIndex, KeyTable
from mustalah.model_files import find_part, load_part, make_part, save_part

# Raise the format with any change to the features or the keys: weights mean nothing under other ones.
_PART, _FORMAT = "entities", 1
_LIST_PART, _LIST_FORMAT = "names", 1
_NETWORK = [field.name for field in fields(NameNetwork)]


@dataclass(frozen=True)
class EntityModel:
    recogniser: Recogniser
    respellings: Respellings
    things: Things
    joining: Floats  # Logistic weights, as is `salience`.
    salience: Floats
    version: str = ""

    @classmethod
    def load(cls, folder: Path | None) -> "EntityModel":
        part = load_part(folder, _PART, _FORMAT)
        arrays: dict[str, Array] = {
            name: lookup_table(a.astype(np.float32)) if a.dtype == np.float16 else a for name, a in part.arrays.items()
        }
        words = WordTable(KeyIndex(arrays["words"]), lookup_table(arrays["vectors"]), lookup_table(arrays["facts"]))
        network = NameNetwork(*(lookup_table(arrays[name]) for name in _NETWORK))
        known = KeyTable.from_arrays(arrays, "known")
        return cls(
            Recogniser(words, known, arrays["screening"], network, arrays["cutting"]),
            Respellings(KeyTable.from_arrays(arrays, "respellings"), arrays["respellings"]),
            Things(
                KeyTable.from_arrays(arrays, "things"), msgspec.json.decode(arrays["things"].data, type=list[Thing])
            ),
            arrays["joining"],
            arrays["salience"],
            part.version,
        )

    def save(self, folder: Path) -> None:
        recogniser, words = self.recogniser, self.recogniser.words
        weights = {"screening": recogniser.screening, "cutting": recogniser.cutting}
        weights |= {name: getattr(recogniser.network, name) for name in _NETWORK}
        weights |= {"joining": self.joining, "salience": self.salience}
        arrays: dict[str, Array] = {
            **{name: a.astype(np.float16) if a.dtype == np.float32 else a for name, a in weights.items()},
            "words": words.index.keys,
            "vectors": words.vectors,
            "facts": words.facts,
            **recogniser.known.to_arrays("known"),
            **self.respellings.table.to_arrays("respellings"),
            "respellings": self.respellings.letters,
            **self.things.table.to_arrays("things"),
            "things": np.frombuffer(msgspec.json.encode(self.things.things), np.uint8),
        }
        save_part(folder, _PART, make_part(arrays), _FORMAT)


def load_names(folder: Path | None) -> list[ListedName]:
    """A model folder's list of names, if it has one."""
    if not find_part(folder, _LIST_PART):
        return []
    return msgspec.convert(load_part(folder, _LIST_PART, _LIST_FORMAT).settings["names"], list[ListedName])


def save_names(folder: Path, names: list[ListedName]) -> None:
    save_part(folder, _LIST_PART, make_part({}, names=msgspec.to_builtins(names)), _LIST_FORMAT)
