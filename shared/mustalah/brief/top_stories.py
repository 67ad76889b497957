"""A window's top stories, each with the articles that stand for it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from math import log2

import msgspec
import numpy as np
from msgspec.structs import replace

from mustalah.brief.extracts import find_headline, find_lead, title_words
from mustalah.brief.shapes import BriefArticle, BriefStory
from mustalah.columns import Array
from mustalah.results import Result
from mustalah.store.commits import StoredDocument
from mustalah.store.coverage import count_by_story
from mustalah.store.listing import numbered_documents
from mustalah.store.stories import rank_stories, stories_of, story_id, typical_documents
from mustalah.store.times import MICROSECOND, from_micros
from mustalah.store.view import View

_LISTED_ARTICLES, _READ_ARTICLES = 4, 16
# So many more stories than are listed may change places with them.
_RIVALS = 200
_RANKED_BY = "story", "wording", "source", "topic"
_TOPIC_WEIGHTS = {
    "politics": 2, "conflict": 2, "economy": 1.5, "disaster": 1.5, "crime": 1,
    "sport": -2, "lifestyle": -2, "human-interest": -2,
}  # fmt: skip
# A shorter title is a label, such as a column's name.
_LEAST_HEADLINE_WORDS = 4
# Two headlines say the same if this share of the shorter one's words are in the other.
_SAME_HEADLINE = 0.6


def find_top_stories(view: View, top: int, bounds: Array, zone: tzinfo) -> list[BriefStory]:
    """`bounds` are those of the periods of each story's `series`."""
    numbers, earlier = _rank(view, top)
    members = stories_of(view, numbers)
    typical = typical_documents(view, members)
    wanted = np.array([doc for number in numbers.tolist() for doc in typical[number][:_READ_ARTICLES]], np.int64)
    stored = dict(zip(wanted.tolist(), numbered_documents(view, wanted), strict=True))
    stories = []
    for number in numbers.tolist():
        own = {name: column[members["story"] == number] for name, column in members.items()}
        topics = Counter(filter(None, own["topic"].tolist()))
        lead, articles = _choose_articles([stored[doc] for doc in typical[number][:_READ_ARTICLES]], zone)
        stories.append(
            BriefStory(
                id=story_id(number) or "",
                title=articles[0].title,
                lead=lead,
                topic=max(topics, key=topics.__getitem__, default=""),
                documents=len(own["doc"]),
                reprints=int(own["is_reprint"].sum()),
                earlier=earlier.get(number, 0),
                sources=[source for source in dict.fromkeys(own["source"].tolist()) if source],
                first=from_micros(own["time"][0]).astimezone(zone),
                articles=articles,
                series=np.diff(own["time"].searchsorted(bounds)).tolist(),
            )
        )
    return stories


def _rank(view: View, top: int) -> tuple[Array, dict[int, int]]:
    """The top stories, and the documents that each had before the window.

    The largest come first, counting one outlet's copies of a text once. On a quiet day most are of one size: then it
    counts to have more outlets, to have been large before, and to be about public affairs.
    """
    numbers = rank_stories(view, top + _RIVALS, "size", 1)[0]
    assert view.selection.since is not None
    before = view.of(replace(view.selection, since=None, until=view.selection.since - MICROSECOND))
    earlier, members = count_by_story(before, numbers), stories_of(view, numbers)
    copies: dict[int, set[tuple[int, str]]] = {}
    topics: dict[int, str] = {}
    for story, wording, source, topic in zip(*(members[name].tolist() for name in _RANKED_BY), strict=True):
        copies.setdefault(story, set()).add((wording, source))
        topics.setdefault(story, topic)

    def weight(story: int) -> tuple[int, float]:
        outlets = len({source for _, source in copies[story]})
        return len(copies[story]), outlets + log2(1 + earlier.get(story, 0)) + _TOPIC_WEIGHTS.get(topics[story], 0)

    return np.array(sorted(numbers.tolist(), key=weight, reverse=True)[:top], np.int64), earlier


def describe_article(stored: StoredDocument, zone: tzinfo) -> tuple[BriefArticle, str]:
    """An article, and its lead."""
    document = stored.document
    lead = find_lead(document, msgspec.json.decode(stored.result, type=Result).boilerplate or ())
    title, time = find_headline(document, lead), stored.time.astimezone(zone)
    return BriefArticle(document.id, title, document.source, document.url, time), lead


def _choose_articles(ranked: Sequence[StoredDocument], zone: tzinfo) -> tuple[str, list[BriefArticle]]:
    """The most typical article with its lead, and then others in order of time."""
    main, lead = describe_article(ranked[0], zone)
    others = [describe_article(one, zone)[0] for one in _differing(ranked)]
    return "" if lead == main.title else lead, [main, *sorted(others, key=lambda one: one.time)]


def _differing(ranked: Sequence[StoredDocument]) -> Iterator[StoredDocument]:
    """After the first, those whose headlines add something, from outlets not yet listed where there are any."""
    chosen = [ranked[0]]
    left = [one for one in ranked[1:] if len(_headline_words(one)) >= _LEAST_HEADLINE_WORDS]
    while len(chosen) < _LISTED_ARTICLES and (left := [one for one in left if not _say_the_same(one, chosen[-1])]):
        sources = {one.document.source for one in chosen}
        chosen.append(min(left, key=lambda one: one.document.source in sources))
        yield chosen[-1]


def _headline_words(stored: StoredDocument) -> set[str]:
    return title_words(stored.document.title or stored.document.text[:200])


def _say_the_same(*pair: StoredDocument) -> bool:
    first, second = map(_headline_words, pair)
    return len(first & second) >= _SAME_HEADLINE * min(len(first), len(second))
