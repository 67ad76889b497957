"""A corpus's own model: the parts of a model folder that decide results and leave the corpus's counts alone."""

import io
import zlib
from collections.abc import Mapping
from zipfile import BadZipFile, ZipFile

from mustalah.analysis.analyzer import Analyzer
from mustalah.analysis.annotators import ANNOTATORS, OwnModel
from mustalah.errors import InputError, ModelError
from mustalah.model_files import as_folder
from mustalah.readers.limits import MEBIBYTE, too_large

MAX_MODEL_BYTES = 128 * MEBIBYTE
# Every classification worker holds the arrays in memory.
MAX_UNPACKED_BYTES = 512 * MEBIBYTE


def load_own_model(files: Mapping[str, bytes]) -> OwnModel:
    """Load the annotators whose parts are all among `files`, which has each file's content by the part's name."""
    with as_folder(files) as folder:
        return {kind: kind.load(folder) for kind in ANNOTATORS if files.keys() >= set(kind.parts)}


def check_model(files: Mapping[str, bytes], analyzer: Analyzer) -> None:
    """Refuse a model that can't analyse a document. Workers can't refuse one, so this comes first."""
    if sum(_unpacked_size(part, content) for part, content in files.items()) > MAX_UNPACKED_BYTES:
        raise InputError(too_large("the unpacked model", MAX_UNPACKED_BYTES))
    try:
        analyzer.adapted(load_own_model(files), None, ()).warm_up()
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
