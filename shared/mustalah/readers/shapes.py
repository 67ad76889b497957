"""Recognises a record of a known service by its fields, and rewrites it with the usual names."""

from collections.abc import Container, Mapping
from importlib import import_module
from typing import Any

from mustalah.errors import InputError

Record = Mapping[str, Any]

_NOT_STORIES = ("picture", "graphic", "video", "audio", "event", "planning", "canceled", "withheld")
_NINJS_FIELDS = frozenset(
    ["bodies", "headlines", "body_html", "body_xhtml", "body_text", "versioncreated", "versionCreated"]
)


class NotAStoryError(InputError):
    """A draft, a picture or the like, which exports list among their stories. `kind` says which."""

    def __init__(self, kind: object) -> None:
        self.kind = f"{kind!s:.30}"
        super().__init__(f"is not a published story ({self.kind})")


def check_is_story(*kinds: str) -> None:
    """Raise if an IPTC item's type or status says that it is no published text."""
    for kind in kinds:
        if kind in _NOT_STORIES:
            raise NotAStoryError(kind)


def is_exported(names: Container[str]) -> bool:
    """Whether these are the fields of `mustalah export`."""
    return "given_topic" in names and "given_keyphrases" in names


def shape_of(record: Record) -> str:
    """The module and function that rewrite a record, or an empty string for an ordinary one."""
    if is_exported(record):
        return "exported.document"
    if "id_str" in record or "edit_history_tweet_ids" in record or isinstance(record.get("tweet"), dict):
        return "social.tweet"
    if "created_at" in record and isinstance(source := record.get("source"), str) and source.startswith("<a href"):
        return "social.tweet"
    if isinstance(kind := record.get("type"), str) and kind in ("message", "service") and "date" in record:
        return "social.telegram_message"
    if isinstance(content := record.get("content"), dict) and "rendered" in content:
        return "wordpress.rest_post"
    if ("uri" in record and not _NINJS_FIELDS.isdisjoint(record)) or ("guid" in record and "versioncreated" in record):
        return "ninjs.news_item"
    return ""


def rewrite(record: Record, shape: str, envelope: Record) -> Record:
    """`envelope` holds the plain fields of the object around the record's list."""
    module, _, function = shape.partition(".")
    rewritten: Record = getattr(import_module(f"{__package__}.newsroom.{module}"), function)(record, envelope)
    return rewritten


def string_at(record: object, *path: str) -> str:
    """The string or whole number under these names, or an empty string if there is something else."""
    for name in path:
        record = record.get(name) if isinstance(record, Mapping) else None
    return str(record) if isinstance(record, str | int) else ""


def objects_in(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, Mapping)] if isinstance(value, list) else []


def merged(record: Record, dropped: tuple[str, ...], **fields: object) -> Record:
    """A record without the `dropped` fields, and with those of `fields` that have a value. The text always has."""
    kept = {name: value for name, value in record.items() if name not in dropped}
    return kept | {name: value for name, value in fields.items() if value or (name == "text" and value is not None)}
