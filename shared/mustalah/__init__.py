"""Keyphrases, terms and topics from Arabic text."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mustalah.analysis.analyzer import Analyzer, extract
    from mustalah.arrow import analyze_table as analyze_table
    from mustalah.corpus.api import terms
    from mustalah.errors import MustalahError
    from mustalah.keyphrases.phrase_lists import PhraseLists
    from mustalah.readers import read_documents
    from mustalah.results import Failure, Result
    from mustalah.text.documents import Document
    from mustalah.training.transformer import TermVectorizer

__all__ = [
    "Analyzer", "Document", "Failure", "MustalahError", "PhraseLists", "Result", "TermVectorizer",
    "extract", "read_documents", "terms",
]  # fmt: skip

# Imported on first use, so that a client or `--help` doesn't wait for Numba and DuckDB.
_HOMES = {
    "Analyzer": "analysis.analyzer",
    "Document": "text.documents",
    "Failure": "results",
    "MustalahError": "errors",
    "PhraseLists": "keyphrases.phrase_lists",
    "Result": "results",
    "TermVectorizer": "training.transformer",
    "analyze_table": "arrow",  # Not in `__all__`, as it needs an extra.
    "extract": "analysis.analyzer",
    "read_documents": "readers",
    "terms": "corpus.api",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'mustalah' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(f"mustalah.{_HOMES[name]}"), name))
