"""Calls to the statistics service. Each is a struct of arguments that names the type of its reply.

    class CountTerms(Call[int]):
        corpus: str

The modules of this package hold the calls, `statistics/operations/` answers them, and `runtime/callers.py` makes them.
"""

from typing import Any, Generic, TypeVar, get_args

from msgspec import Struct

Reply = TypeVar("Reply")


class Call(Struct, Generic[Reply]):
    @classmethod
    def reply_type(cls) -> Any:
        return get_args(cls.__orig_bases__[0])[0]  # type: ignore[attr-defined]
