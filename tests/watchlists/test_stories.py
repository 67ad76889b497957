"""A watchlist that announces each story once."""

import io
import json
from datetime import UTC, datetime, timedelta
from itertools import count

import feedparser
import pytest
from msgspec.structs import replace

from mustalah.glossary.aliases import Aliases
from mustalah.search.matcher import compile_query
from mustalah.store.outbox import Attempt
from mustalah.store.store import Store
from mustalah.store.story_writing import _write_merges
from mustalah.watchlists.atom import watchlist_feed
from mustalah.watchlists.shapes import NewWatchlist, Webhook
from mustalah.watchlists.summaries import describe_events
from mustalah.watchlists.watching import Watchlists
from tests.brief.news import BUDGET, FIRE
from tests.corpus.building import commit, delete_document
from tests.stack import until

QUERY = "الإطفاء OR الخبز"
_versions = count(1)


@pytest.fixture
def saved(store):
    hook = Webhook("https://cms.example/in")
    return Watchlists(store).add("news", NewWatchlist("once", QUERY, hook, once_per_story=True))


def add(store, documents):
    store.commit([commit(documents, [next(_versions) for _ in documents], analyzer=None)])


def send(store, saved, error=None):
    """The matches that a receiver gets, until the outbox is empty or it fails."""
    sent = []
    while claimed := store.outbox.claim([saved.number], [saved.number]):
        with store.view("news") as view:
            [matches] = describe_events(view, [(compile_query(QUERY, Aliases()), claimed[0].events)])
        store.outbox.settle([Attempt(claimed[0], len(matches), error, [one.story for one in matches])])
        sent += matches
        if error:
            break
    return sent


def ids(matches):
    return [one.id for one in matches]


def test_later_articles_corrections_and_replays_are_not_announced(store, saved):
    add(store, [*FIRE[:2], BUDGET[0]])
    assert ids(send(store, saved)) == ["fire-1", "budget-1"]
    add(store, [*FIRE[1:], replace(BUDGET[0], text=f"{BUDGET[0].text} وغاب نائبان."), BUDGET[1]])
    assert send(store, saved) == []
    assert store.outbox.pending() == {saved.number: 0}


def test_it_is_remembered_through_a_restart_and_while_any_of_the_story_is_left(store, saved, tmp_path):
    add(store, FIRE[:2])
    assert ids(send(store, saved)) == ["fire-1"]
    delete_document(store, "news", "fire-1", next(_versions))
    store.outbox.forget_ended_stories(datetime.now(UTC) + timedelta(days=400))
    store.close()
    with Store(tmp_path / "store.duckdb") as reopened:
        Watchlists(reopened)
        add(reopened, [FIRE[2], BUDGET[0]])
        assert ids(send(reopened, saved)) == ["budget-1"]
        for id in ("fire-copy", "fire-2"):
            delete_document(reopened, "news", id, next(_versions))
        reopened.outbox.forget_ended_stories(datetime.now(UTC) + timedelta(days=400))
        add(reopened, FIRE[:1])
        assert ids(send(reopened, saved)) == ["fire-1"]


def test_a_story_is_not_lost_when_its_first_match_is_deleted_before_it_gets_through(store, saved):
    add(store, FIRE[:3])
    assert ids(send(store, saved, "it answered 503")) == ["fire-1"]
    delete_document(store, "news", "fire-1", next(_versions))
    assert ids(send(store, saved)) == ["fire-copy"]


def test_a_story_that_an_announced_one_merges_into_is_announced_too(store, saved):
    add(store, FIRE[:1])
    [fire] = send(store, saved)
    add(store, BUDGET)
    with store.view("news") as view:
        [(budget,)] = view.rows("SELECT DISTINCT story FROM documents WHERE story != $fire", fire=int(fire.story, 16))
    with store.change("news") as change:
        _write_merges(change, {int(fire.story, 16): budget})
    assert send(store, saved) == []


def test_the_feed_has_one_entry_for_a_story_under_a_lasting_id(store, saved):
    def entries():
        return {one.id: one.link for one in feedparser.parse(io.BytesIO(watchlist_feed(store, saved))).entries}

    add(store, [*FIRE, *BUDGET])
    before = entries()
    assert list(before.values()) == [BUDGET[0].url, FIRE[0].url]
    add(store, [replace(FIRE[0], text=f"{FIRE[0].text} ولم يصب أحد.")])
    assert entries().keys() == before.keys()


def test_through_a_stack(stack, corpus, site):
    options = "--webhook", site.put("/in"), "--on", "match", "--once-per-story", "--corpus", corpus
    assert "once for each story" in stack.run("watchlists", "add", "once", QUERY, *options).stdout
    stack.add(FIRE[:1], corpus)
    until(lambda: site.visits)
    stack.add([*FIRE[1:], *BUDGET], corpus)
    until(lambda: len(site.visits) == 2 and not stack.client.watchlist(corpus, "once").webhook.pending)
    sent = [one for visit in site.visits for one in json.loads(visit.body)["documents"]]
    assert [(one["id"], bool(one["story"])) for one in sent] == [("fire-1", True), ("budget-1", True)]
    stack.run("watchlists", "change", "once", "--no-once-per-story", "--corpus", corpus).check_returncode()
    assert not stack.client.watchlist(corpus, "once").once_per_story
