"""A corpus's own model: the parts of a model folder that decide results and leave the corpus's counts alone."""

import io
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from mustalah.analysis.analyzer import Analyzer
from mustalah.errors import InputError, ModelError
from mustalah.keyphrases.ranker import Ranker
from mustalah.readers.limits import MEBIBYTE, too_large
from mustalah.tags.model import TagModel
from mustalah.topics.model import TopicModel

MAX_MODEL_BYTES = 128 * MEBIBYTE
# Every classification worker holds the arrays in memory.
MAX_UNPACKED_BYTES = 512 * MEBIBYTE


@dataclass(frozen=True)
class OwnModel:
    ranker: Ranker | None
    topics: TopicModel | None
    tags: TagModel | None

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "OwnModel":
        """`files` has the content of each part's file, by the part's name."""
        with TemporaryDirectory(prefix="mustalah-model-") as name:
            folder = Path(name)
            for part, content in files.items():
                (folder / f"{part}.npz").write_bytes(content)
            try:
                return cls(
                    Ranker.load(folder) if "keyphrases" in files else None,
                    TopicModel.load(folder) if "topics" in files else None,
                    TagModel.load(folder) if "tags" in files else None,
                )
            except ModelError as error:
                raise ModelError(str(error).replace(str(folder / "_")[:-1], "")) from None


def check_model(files: Mapping[str, bytes], analyzer: Analyzer) -> None:
    """Have the model analyse a document. Workers can't refuse what they are given, so this comes first."""
    if sum(_unpacked_size(part, content) for part, content in files.items()) > MAX_UNPACKED_BYTES:
        raise InputError(too_large("the unpacked model", MAX_UNPACKED_BYTES))
    try:
        analyzer.adapted(OwnModel.from_files(files), None, ()).warm_up()
    except ModelError as error:
        raise InputError(str(error)) from None
    except (ValueError, LookupError, TypeError, zlib.error) as error:
        raise InputError(
            f"the files are damaged, or are not the model parts that their names say ({error!r})"
        ) from None


def _unpacked_size(part: str, content: bytes) -> int:
    try:
        with ZipFile(io.BytesIO(content)) as archive:
            return sum(member.file_size for member in archive.infolist())
    except (BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{part}.npz is damaged, or is not a Mustalah model") from None
