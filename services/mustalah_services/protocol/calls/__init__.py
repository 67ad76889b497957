"""Calls to the statistics service. Each is a struct of arguments that names the type of its reply.

    class CountTerms(Call[int]):
        corpus: str

The modules of this package hold the calls, `statistics/operations/` answers them, and `pipeline/callers.py` makes them.
"""

from typing import Any, ClassVar, Generic, Literal, TypeVar, get_args

from msgspec import Struct

Reply = TypeVar("Reply")


class Call(Struct, Generic[Reply]):
    """`pool` names the threads that answer it. The default is for whatever may take long."""

    pool: ClassVar[Literal["admission", "quick", "change", "stream", "question"]] = "question"

    @classmethod
    def reply_type(cls) -> Any:
        return get_args(cls.__orig_bases__[0])[0]  # type: ignore[attr-defined]


class QuickCall(Call[Reply]):
    """A read that takes little work, however large the corpus."""

    pool = "quick"


class ChangeCall(Call[Reply]):
    """A write, which may have to wait for a commit."""

    pool = "change"
