"""What leaves a corpus for an archive: its exported documents, and the changes that a sync copies."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Raw, Struct

_Number = Annotated[int, Meta(ge=0, lt=2**62)]
_Name = Annotated[str, Meta(min_length=1, max_length=1000)]


class SyncCursor(Struct, forbid_unknown_fields=True):
    """Stands for one page. Send it back unchanged once the page is in the index."""

    round: _Number
    run: _Number
    start: _Number
    end: _Number
    missed: _Number


class SyncRequest(Struct, forbid_unknown_fields=True):
    """`name` says where the index is, and `target` is its unique id: a new one is sent everything.

    A request with no `after` starts a run, which ends any earlier one. With `again`, it is sent everything too.
    """

    name: _Name
    target: _Name
    after: SyncCursor | None = None
    again: bool = False


class IndexedDocument(Struct):
    """A line of the export, with the numbers by which a `Deletion` names it."""

    identity: int
    version: int
    document: Raw


class Deletion(Struct):
    """Every version of a document up to this one is deleted."""

    identity: int
    version: int


class SyncPage(Struct):
    """Changes in the order to apply them: `deletions`, `merges` from an old story's id to its new one, `documents`.

    `missed` counts documents that expired unread. `restored` says that a backup was restored, so everything follows.
    """

    cursor: SyncCursor
    documents: list[IndexedDocument]
    deletions: list[Deletion]
    merges: dict[str, str]
    missed: int
    restored: bool

    @property
    def is_empty(self) -> bool:
        return self.cursor.start == self.cursor.end


class Sync(Struct):
    """An index that is kept in step: the changes `waiting` for it, and when it last took some or had them all."""

    name: str
    waiting: int
    seen: datetime
    missed: int
