"""Model folders. Each part of a model is one `.npz` file of plain arrays, so loading one runs no code."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile

import numpy as np

from mustalah.columns import Array
from mustalah.errors import ModelError

BUNDLED = Path(__file__).parent / "models"
_HEADER = "header"


@dataclass(frozen=True)
class PartArrays:
    """A model part. Its `version` is a digest of its content."""

    arrays: dict[str, Array]
    settings: dict[str, Any]
    version: str


def make_part(arrays: Mapping[str, Array], **settings: Any) -> PartArrays:
    digest = blake2b(json.dumps(settings, sort_keys=True).encode(), digest_size=6)
    for name in sorted(arrays):
        digest.update(name.encode() + arrays[name].tobytes())
    return PartArrays(dict(arrays), settings, digest.hexdigest())


def save_part(folder: Path, name: str, part: PartArrays, format_version: int) -> None:
    header = json.dumps({"format": format_version, "version": part.version, "settings": part.settings})
    folder.mkdir(parents=True, exist_ok=True)
    # A process that is starting must never read half a file.
    partial = folder / f".{name}.partial.npz"
    arrays: dict[str, Any] = {_HEADER: np.frombuffer(header.encode(), np.uint8), **part.arrays}
    # Decompressing would be a fifth of every start-up.
    np.savez(partial, **arrays)
    partial.replace(folder / f"{name}.npz")


@contextmanager
def as_folder(files: Mapping[str, bytes]) -> Iterator[Path]:
    """A temporary model folder, from each file's content by the part's name. Errors leave its path out."""
    with TemporaryDirectory(prefix="mustalah-model-") as name:
        folder = Path(name)
        for part, content in files.items():
            (folder / f"{part}.npz").write_bytes(content)
        try:
            yield folder
        except ModelError as error:
            raise ModelError(str(error).replace(str(folder / "_")[:-1], "")) from None


def find_part(folder: Path | None, name: str) -> Path | None:
    """The part's file in `folder`, else in the bundled model, else None."""
    if folder is not None and not any(folder.glob("*.npz")):
        raise ModelError(f"{folder} is not a model folder: `mustalah train` writes one with --out")
    return next((path for place in (folder, BUNDLED) if place and (path := place / f"{name}.npz").exists()), None)


def load_part(folder: Path | None, name: str, format_version: int) -> PartArrays:
    """Read a part from `folder`, or from the bundled model if the folder lacks it."""
    path = find_part(folder, name)
    if path is None:
        raise ModelError(f"the model has no {name} part: train one with `mustalah train`")
    try:
        with np.load(path, allow_pickle=False) as file:
            arrays = dict(file)
        header = json.loads(arrays.pop(_HEADER).tobytes())
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise ModelError(f"{path} is damaged, or is not a Mustalah model: {error}") from error
    if header["format"] != format_version:
        raise ModelError(f"{path} has format {header['format']}, and this release reads format {format_version}")
    return PartArrays(arrays, header["settings"], header["version"])
