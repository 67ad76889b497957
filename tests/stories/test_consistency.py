"""Stories stay whole and keep their ids, whatever happens to their documents."""

from datetime import timedelta
from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from mustalah.corpus.explorer import Explorer
from mustalah.corpus.stories import StoryNotFoundError
from mustalah.store import story_writing
from mustalah.store.store import Store
from mustalah.stories.model import REPRINT_FEATURES, STORY_FEATURES, StoryDecisions
from tests.brief.news import BUDGET, FIRE, LONE, NEWS
from tests.corpus.building import ARRIVED, commit, create_corpus, delete_document

# Under these, an article that holds two others' texts unites their stories.
READY_TO_MERGE = StoryDecisions(
    np.array([{"centroid words": 1, "bias": -0.2}.get(name, 0) for name in STORY_FEATURES], np.float32),
    np.array([{"resemblance": 1, "bias": -0.9}.get(name, 0) for name in REPRINT_FEATURES], np.float32) * 20,
)
BRIDGE = replace(FIRE[0], id="bridge", title="", text=f"{FIRE[0].text} {BUDGET[0].text}")
GROUPS = {frozenset(one.id for one in group) for group in (FIRE, BUDGET)}
_numbers = count(1)


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Store(tmp_path_factory.mktemp("stories") / "store.duckdb") as opened:
        yield opened


@pytest.fixture
def news(store):
    return new_corpus(store)


def new_corpus(store):
    create_corpus(store, name := f"news-{next(_numbers)}")
    return Explorer(store, name)


def add(news, documents, decisions=None, versions=None, **options):
    made = commit(documents, versions or [next(_numbers) for _ in documents], news.corpus, analyzer=None, **options)
    made.prepared.stories.decisions = decisions or made.prepared.stories.decisions
    news.store.commit([made])
    return made


def story_of(news):
    return {id: story.id for story in news.stories(top=0) for id in story.documents}


def groups(news):
    return {frozenset(story.documents) for story in news.stories(top=0, min_size=2)}


def reindex(news, decisions=None):
    with news.store.change(news.corpus) as change:
        change.reindex(change.corpus.fingerprint)
    if found := news.store.outdated_documents(news.corpus, 0, 100, 10**6):
        add(news, [one.document for one in found], decisions, [one.version for one in found])


@pytest.mark.parametrize("seed", range(3))
def test_any_order_gives_the_same_stories_and_the_earliest_original(news, seed):
    for place in np.random.default_rng(seed).permutation(len(NEWS)):
        add(news, [NEWS[place]])
    assert groups(news) == GROUPS
    assert {one.id: one.reprint_of for one in news.documents() if one.reprint_of} == {"fire-copy": "fire-1"}


def test_a_late_article_finds_its_story_after_a_restart(tmp_path):
    with Store(tmp_path / "store.duckdb") as first:
        add(Explorer(first, "news"), FIRE[:1])
        before = story_of(Explorer(first, "news"))["fire-1"]
    with Store(tmp_path / "store.duckdb") as second:
        news = Explorer(second, "news")
        add(news, [replace(LONE[0], published=LONE[0].published + timedelta(days=90))])
        add(news, FIRE[1:])
        assert news.story(before).documents == [one.id for one in FIRE]


def test_a_full_index_is_rebuilt_with_the_same_stories(news, monkeypatch):
    monkeypatch.setattr(story_writing, "_LEAST_ROOM", 1)
    for document in NEWS:
        add(news, [document])
    assert groups(news) == GROUPS


def test_a_commit_that_fails_leaves_no_trace(news, monkeypatch):
    add(news, [FIRE[0], BUDGET[0]], READY_TO_MERGE)
    before = story_of(news)
    with monkeypatch.context() as patched:
        patched.setattr(news.store, "on_commit", [lambda *_: 1 / 0])
        with pytest.raises(ZeroDivisionError):
            add(news, [BRIDGE], READY_TO_MERGE)
    add(news, [FIRE[2], BUDGET[1]])
    assert story_of(news) == before | {"fire-2": before["fire-1"], "budget-2": before["budget-1"]}


def test_after_a_merge_both_ids_lead_to_the_story_until_it_is_gone(news):
    add(news, [FIRE[0], BUDGET[0]], READY_TO_MERGE)
    old = set(story_of(news).values())
    add(news, [BRIDGE], READY_TO_MERGE)
    [merged] = news.stories()
    assert len(old) == 2
    assert merged.id in old
    for id in old:
        assert (news.story(id).id, news.documents(story=id).total) == (merged.id, 3)
    news.store.drop_older_than(ARRIVED + timedelta(days=1))
    for id in old:
        with pytest.raises(StoryNotFoundError):
            news.story(id)


def test_a_correction_stays_in_its_story_and_another_article_leaves_it(news):
    add(news, FIRE)
    before = story_of(news)
    add(news, [replace(FIRE[2], text=f"{FIRE[2].text} ولم يصب أحد.")])
    assert story_of(news) == before
    add(news, [replace(BUDGET[0], id="fire-1")])
    assert news.story(before["fire-1"]).documents == ["fire-copy", "fire-2", "fire-3"]


def test_a_reprint_becomes_the_original_once_that_is_deleted(news):
    add(news, FIRE)
    [before] = news.stories()
    delete_document(news.store, news.corpus, "fire-1", next(_numbers))
    [after] = news.stories()
    assert (after.id, before.reprints, after.reprints, after.first_source) == (before.id, 1, 0, FIRE[1].source)


IDS = st.sampled_from("abcdef")
DOCUMENTS = st.builds(
    lambda one, id, days: replace(one, id=id, published=one.published + timedelta(days=days)),
    st.sampled_from([*FIRE[:3], *BUDGET, BRIDGE]),
    IDS,
    st.sampled_from([0, 0, 0, 3, 6, 30]),
)
BATCHES = st.lists(DOCUMENTS, min_size=1, max_size=3)
STEPS = BATCHES | BATCHES | IDS | st.sampled_from(["replay", "restart", "reindex", "expire"])


@settings(max_examples=20)
@given(steps=st.lists(STEPS, min_size=5, max_size=10))
def test_any_history_keeps_stories_whole_and_their_ids_good(store, steps):
    news, sent, stored, arrivals, now = new_corpus(store), [], {}, {}, {}
    known = {}  # Each id that a document's story has had, since the document last changed.
    for hour, step in enumerate(steps):
        arrived, before, touched = ARRIVED + timedelta(days=9, hours=hour), now, []
        if isinstance(step, list):
            sent.append(add(news, step, READY_TO_MERGE, arrived=arrived))
            touched = [one.id for one in step]
            stored |= {one.id: one for one in step}
            arrivals |= dict.fromkeys(touched, hour)
        elif step == "replay":
            # What has expired would be stored again.
            store.commit([one for one in sent if one.arrived >= arrived - timedelta(hours=2)])
        elif step == "restart":
            store._stories.reset()
        elif step == "reindex":
            reindex(news, READY_TO_MERGE)
        elif step == "expire":
            with store.change(news.corpus) as change:
                change.delete_older_than(arrived - timedelta(hours=2))
            stored = {id: one for id, one in stored.items() if arrivals[id] >= hour - 2}
        else:
            delete_document(store, news.corpus, step, next(_numbers))
            stored.pop(step, None)
        stories = news.stories(top=0)
        now = {id: story.id for story in stories for id in story.documents}
        assert sorted(id for story in stories for id in story.documents) == sorted(stored)
        assert all(story.typical in story.documents and story.reprints < story.size for story in stories)
        if not touched:
            assert now == {id: before[id] for id in now}
        known = {id: {story} | (set() if id in touched else known[id]) for id, story in now.items()}
    for id, ids in known.items():
        assert all(id in news.story(one).documents for one in ids)
    assert all(now[one.reprint_of] == one.story for one in news.documents() if one.reprint_of)
