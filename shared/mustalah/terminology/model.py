"""The term model: whether a candidate is complete, whether it is a term or a name, and which of the two."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from mustalah.errors import ModelError
from mustalah.key_index import KeyTable
from mustalah.model_files import find_part, load_part, make_part, save_part
from mustalah.trees import Trees

PART, FORMAT = "terms", 1
# The labels that each classifier says yes to, and no to: term, name, free combination, and fragment.
CLASSIFIERS = {"complete": ("TNF", "X"), "fixed": ("TN", "FX"), "named": ("N", "T")}


@dataclass(frozen=True)
class TermModel:
    profiles: KeyTable  # How each common word behaves.
    classifiers: dict[str, Trees]

    @classmethod
    def load(cls, folder: Path | None) -> "TermModel":
        arrays = load_part(folder, PART, FORMAT).arrays
        keys, profiles = arrays["profiles.keys"], arrays["profiles.values"]
        if keys.dtype != np.uint64 or profiles.dtype != np.int8 or profiles.ndim != 2 or keys.shape != (len(profiles),):
            raise ModelError("the model's word profiles are damaged")
        return cls(KeyTable(keys, profiles), {name: Trees.from_arrays(arrays, name) for name in CLASSIFIERS})

    def save(self, folder: Path) -> None:
        arrays = self.profiles.to_arrays("profiles")
        for name, trees in self.classifiers.items():
            arrays |= trees.to_arrays(name)
        save_part(folder, PART, make_part(arrays), FORMAT)


def term_model(folder: Path | None) -> TermModel:
    """The folder's model, or else the bundled one. It is read again only if the file has changed."""
    path = find_part(folder, PART)
    return _load_once(folder, path and path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load_once(folder: Path | None, _changed: int | None) -> TermModel:
    return TermModel.load(folder)
