"""The client's methods for corpora: their questions, and what they keep besides documents."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, cast

from mustalah.answers import DocumentWithResult, ItemList
from mustalah.corpus.questions import Answer, PagedQuestion, Question, QuestionMethods, parameters_of
from mustalah.errors import NotFoundError
from mustalah.glossary.shapes import Decided, Decision, GlossaryEntry, Status
from mustalah.vocabulary.entries import Entry
from mustalah.watchlists.shapes import NewWatchlist, Watchlist, WatchlistChange
from mustalah_services.client.connection import Connection, corpus_path, segment
from mustalah_services.protocol.calls.corpora import CorpusSettings, CorpusSummary, Reindexing, SnapshotChoice
from mustalah_services.protocol.calls.tags import CorpusModel, Correction
from mustalah_services.protocol.shapes import MAX_PAGE_ITEMS

if TYPE_CHECKING:
    from mustalah.terminology.stop_lists import StopList


class DecidedEntries(list[GlossaryEntry]):
    """The entries that a change concerns. `change` is what `undo` takes, or None if nothing changed."""

    def __init__(self, decided: Decided) -> None:
        super().__init__(decided.items)
        self.change = decided.change


class CorpusMethods(Connection, QuestionMethods):
    def ask(self, corpus: str, question: Question[Answer]) -> Answer:
        """The answer to any question, over as many pages as its `limit` takes."""
        params = {one.http_name: getattr(question, one.name) for one in parameters_of(type(question))}
        in_path = {name: segment(params.pop(name)) for name in list(params) if f"{{{name}}}" in question.path()}
        path, limit = corpus_path(corpus, question.path().format(**in_path)), None
        if isinstance(question, PagedQuestion):
            limit, params["limit"] = question.limit, min(question.limit, MAX_PAGE_ITEMS)
        if not (item := question.item_type()):
            return cast(Answer, self.call("GET", path, question.answer_type(), params=params))
        found: ItemList[Any] = ItemList()
        for page in self.whole_pages(path, item, **params):
            found += page.items[: limit and limit - len(found)]
            found.total = page.total or len(found)
            if len(found) == limit:
                break
        return cast(Answer, found)

    def _ask_with(self, kind: type[Question[Answer]], /, corpus: str = "default", *args: Any, **kwargs: Any) -> Answer:
        return self.ask(corpus, kind(*args, **kwargs))

    def corpora(self) -> list[CorpusSummary]:
        return list(self.pages("/v1/corpora", CorpusSummary))

    def corpus(self, name: str = "default") -> CorpusSummary:
        return self.call("GET", corpus_path(name), CorpusSummary)

    def delete_corpus(self, name: str) -> None:
        self.request("DELETE", corpus_path(name), timeout=None)

    def document(self, corpus: str, id: str) -> DocumentWithResult:
        return self.call("GET", corpus_path(corpus, f"documents/{segment(id)}"), DocumentWithResult)

    def delete_document(self, corpus: str, id: str) -> None:
        self.request("DELETE", corpus_path(corpus, f"documents/{segment(id)}"))

    def export(self, corpus: str, part: Literal["glossary", "vocabulary", "corrections"], output_format: str) -> bytes:
        """A part of a corpus as a file, in one of the formats of its route."""
        return self.request("GET", corpus_path(corpus, part), params={"format": output_format}).content

    def settings(self, corpus: str) -> CorpusSettings:
        return self.call("GET", corpus_path(corpus, "settings"), CorpusSettings)

    def change_settings(self, corpus: str, **changes: SnapshotChoice | list[str]) -> CorpusSettings:
        return self._send("PATCH", corpus_path(corpus, "settings"), CorpusSettings, changes)

    def stop_list(self, corpus: str) -> "StopList":
        from mustalah.terminology.stop_lists import StopList

        return self.call("GET", corpus_path(corpus, "stop-list"), StopList)

    def set_stop_list(self, corpus: str, stop_list: "StopList", topic: str | None = None) -> "StopList":
        return self._send("PUT", corpus_path(corpus, "stop-list"), type(stop_list), stop_list, topic=topic)

    def reindex(self, corpus: str) -> Reindexing:
        return self.call("POST", corpus_path(corpus, "reindex"), Reindexing, timeout=None)

    def reindexing(self, corpus: str) -> Reindexing:
        return self.call("GET", corpus_path(corpus, "reindex"), Reindexing)

    def glossary(self, corpus: str, status: Status | None = None) -> list[GlossaryEntry]:
        return list(self.pages(corpus_path(corpus, "glossary"), GlossaryEntry, status=status))

    def decide(self, corpus: str, decision: Decision) -> DecidedEntries:
        return self._change_glossary(corpus, "glossary", decision)

    def add_entries(self, corpus: str, entries: Iterable[GlossaryEntry]) -> DecidedEntries:
        """Add to the glossary in one change. What an entry leaves empty or undecided stays as it is."""
        return self._change_glossary(corpus, "glossary/entries", {"items": [*entries]})

    def undo(self, corpus: str, change: str) -> DecidedEntries:
        """Take back the `change` of an answer of `decide`, `add_entries` or `undo`."""
        return self._change_glossary(corpus, "glossary/undo", {"change": change})

    def _change_glossary(self, corpus: str, path: str, body: object) -> DecidedEntries:
        return DecidedEntries(self._send("POST", corpus_path(corpus, path), Decided, body))

    def watchlists(self, corpus: str) -> list[Watchlist]:
        return list(self.pages(corpus_path(corpus, "watchlists"), Watchlist))

    def watchlist(self, corpus: str, name: str) -> Watchlist:
        """The watchlist with this name or id."""
        for watchlist in self.watchlists(corpus):
            if " ".join(name.split()) in (watchlist.id, watchlist.name):
                return watchlist
        raise NotFoundError(f"there is no watchlist {name!r}: see `mustalah watchlists list`")

    def add_watchlist(self, corpus: str, new: NewWatchlist) -> Watchlist:
        return self._send("POST", corpus_path(corpus, "watchlists"), Watchlist, new)

    def change_watchlist(self, corpus: str, id: str, change: WatchlistChange) -> Watchlist:
        return self._send("PATCH", corpus_path(corpus, f"watchlists/{segment(id)}"), Watchlist, change)

    def delete_watchlist(self, corpus: str, id: str) -> None:
        self.request("DELETE", corpus_path(corpus, f"watchlists/{segment(id)}"))

    def vocabulary(self, corpus: str) -> list[Entry]:
        return list(self.pages(corpus_path(corpus, "vocabulary"), Entry))

    def set_vocabulary(self, corpus: str, entries: Iterable[Entry]) -> CorpusModel:
        return self._send("PUT", corpus_path(corpus, "vocabulary"), CorpusModel, {"items": list(entries)})

    def delete_vocabulary(self, corpus: str) -> None:
        self.request("DELETE", corpus_path(corpus, "vocabulary"))

    def model(self, corpus: str) -> CorpusModel:
        return self.call("GET", corpus_path(corpus, "model"), CorpusModel)

    def set_model(self, corpus: str, files: Iterable[Path]) -> CorpusModel:
        """Replace the corpus's model with these files of a model folder."""
        parts = [("file", (file.name, file.read_bytes())) for file in files]
        return self.call("PUT", corpus_path(corpus, "model"), CorpusModel, files=parts)

    def delete_model(self, corpus: str) -> None:
        self.request("DELETE", corpus_path(corpus, "model"))

    def corrections(self, corpus: str) -> Iterator[Correction]:
        return self.pages(corpus_path(corpus, "corrections"), Correction)

    def correct(self, corpus: str, id: str, tags: list[str] | None = None, topic: str | None = None) -> Correction:
        body = {"id": id, "tags": tags, "topic": topic}
        return self._send("POST", corpus_path(corpus, "corrections"), Correction, body)

    def delete_correction(self, corpus: str, id: str) -> None:
        self.request("DELETE", corpus_path(corpus, "corrections"), params={"id": id})
