"""One index of OpenSearch or Elasticsearch. Every change to it can be repeated."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import Any

from mustalah.archive import Deletion
from mustalah.errors import InputError
from mustalah_services.sync.connection import (
    PASSING_STATUSES,
    EngineConnection,
    IndexRefusedError,
    IndexUnavailableError,
    describe,
)
from mustalah_services.sync.documents import PROPERTIES

_NAME = re.compile(r"[^\W_][\w.-]{0,99}")
# A query may have 1,024 clauses.
_VERSIONS_PER_QUERY = 250
_BULK_ATTEMPTS = 6
_MOVE_STORY = "ctx._source.story = params.merges[ctx._source.story]"


class SearchIndex:
    def __init__(self, connection: EngineConnection, name: str, corpus: str) -> None:
        if not _NAME.fullmatch(name) or name != name.lower():
            raise InputError(f"{name!r} can't name an index: give --index small letters, digits, dots and hyphens")
        self.connection, self.corpus, self.url = connection, corpus, f"{connection.url}/{name}"
        self._path = f"/{name}"

    def unique_id(self) -> str | None:
        """The id that the engine gave the index, if there is one. An empty index gets the mapping."""
        if (found := self._request("GET", "", absent_ok=True)) is None:
            return None
        try:
            [index] = found.values()
            owner, unique_id = index["mappings"].get("_meta", {}).get("mustalah"), index["settings"]["index"]["uuid"]
        except (ValueError, LookupError, TypeError):
            raise IndexRefusedError(f"{self.url} is not one index of OpenSearch or Elasticsearch") from None
        if owner is None:
            self._request("POST", "/_refresh")
            if self._request("GET", "/_count")["count"]:
                raise IndexRefusedError(f"{self.url} holds other documents: name another with --index")
            self._request("PUT", "/_mapping", json=self._mapping())
        elif owner != self._mapping()["_meta"]["mustalah"]:
            raise IndexRefusedError(
                f"{self.url} belongs to the corpus {owner.get('corpus')!r}: name another with --index"
            )
        return str(unique_id)

    def create(self) -> None:
        self._request("PUT", "", json={"mappings": self._mapping()})

    def delete(self, deletions: Sequence[Deletion]) -> int:
        """Returns how many of the documents were there."""
        by_version: dict[int, list[int]] = {}
        for one in deletions:
            by_version.setdefault(one.version, []).append(one.identity)
        clauses = [
            {"bool": {"filter": [{"terms": {"sync.identity": own}}, {"range": {"sync.version": {"lte": version}}}]}}
            for version, own in by_version.items()
        ]
        groups = (clauses[start : start + _VERSIONS_PER_QUERY] for start in range(0, len(clauses), _VERSIONS_PER_QUERY))
        return sum(self._by_query("delete", query={"bool": {"should": some}})["deleted"] for some in groups)

    def merge_stories(self, merges: Mapping[str, str]) -> None:
        """By a query, so that the documents that have expired from the corpus move too."""
        if merges:
            script = {"source": _MOVE_STORY, "params": {"merges": merges}}
            self._by_query("update", query={"terms": {"story": list(merges)}}, script=script)

    def put(self, actions: Sequence[bytes]) -> None:
        """Send bulk actions, and again those that a busy engine turns away."""
        for attempt in range(_BULK_ATTEMPTS if actions else 0):
            time.sleep(attempt**2 / 10)
            headers, params = {"content-type": "application/x-ndjson"}, {"filter_path": "items.*.status,items.*.error"}
            items = self._request("POST", "/_bulk", content=b"".join(actions), headers=headers, params=params)["items"]
            failed = [
                (one, item["index"]) for one, item in zip(actions, items, strict=True) if "error" in item["index"]
            ]
            if not failed:
                return
            for action, outcome in failed:
                cause = f"{self.url} refused {action.splitlines()[0].decode()}: {describe(outcome['error'])}"
                if outcome["status"] not in PASSING_STATUSES:
                    raise IndexRefusedError(cause)
            actions = [action for action, _ in failed]
        if actions:
            raise IndexUnavailableError(cause)

    def refresh(self) -> None:
        """Let searches find all that has been sent."""
        if self._request("POST", "/_refresh")["_shards"]["failed"]:
            raise IndexUnavailableError(f"some shards of {self.url} are not available")

    def _by_query(self, action: str, **body: Any) -> Any:
        self.refresh()
        outcome = self._request("POST", f"/_{action}_by_query", json=body)
        if outcome["failures"] or outcome["timed_out"]:
            raise IndexUnavailableError(
                f"{self.url} could not {action} some documents: {describe(outcome['failures'])}"
            )
        return outcome

    def _mapping(self) -> dict[str, Any]:
        return {"_meta": {"mustalah": {"corpus": self.corpus}}, "dynamic": False, "properties": PROPERTIES}

    def _request(self, method: str, path: str, **options: Any) -> Any:
        return self.connection.request(method, self._path + path, **options)
