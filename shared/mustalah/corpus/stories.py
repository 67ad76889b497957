"""A corpus's stories, described by the documents that a question selects, and each document's nearest articles."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta

import msgspec
import numpy as np
from msgspec import Raw, Struct
from msgspec.structs import replace

from mustalah.answers import ItemList, Story, StoryArticle, StoryEntity
from mustalah.columns import Array
from mustalah.errors import DocumentNotFoundError, InputError, NotFoundError
from mustalah.search.results import describe_hits
from mustalah.store import stories as stored
from mustalah.store.bodies import identity
from mustalah.store.selection import Selection
from mustalah.store.times import MICROSECOND, from_micros
from mustalah.store.view import View
from mustalah.stories.profiles import similarities

MAX_STORIES = 100_000
_STORIES_AT_ONCE = 2_000
# So many of a story's most typical articles give it so many keyphrases and names.
_DESCRIBING, _LISTED = 20, 8
_HEADED = 5  # The first of so many that has a title gives the headline.
_RELATED_CANDIDATES, _LEAST_RELATED = 400, 0.18
# An article that is long before or after counts for up to this share less.
_AGE_DISCOUNT, _HALF_AGE = 0.25, timedelta(days=14) // MICROSECOND


class StoryNotFoundError(NotFoundError): ...


class _DescribingPhrase(Struct, gc=False):
    """As much of a keyphrase or an entity as describes a story."""

    text: str
    key: str
    type: str = ""
    score: float = 0
    salience: float = 0


class _Subjects(Struct, gc=False):
    keyphrases: list[_DescribingPhrase]
    entities: list[_DescribingPhrase] | None = None


def in_story(view: View, id: str) -> View:
    """The view narrowed to a story, by its id or by that of one that merged into it."""
    if (number := stored.find_story(view, id)) is None:
        raise StoryNotFoundError(f"no story has the id {id[:80]!r}: its documents may have been deleted")
    return view.of(replace(view.selection, story=number), view.chosen)


def find_stories(view: View, top: int, sort: stored.StoryOrder = "size", min_size: int = 1) -> ItemList[Story]:
    """The first `top` stories, or all with 0."""
    numbers, total = stored.rank_stories(view, top or MAX_STORIES, sort, min_size)
    if not top and total > MAX_STORIES:
        raise InputError(f"a list has at most {MAX_STORIES:,} stories, not {total:,}: narrow it with since and until")
    parts = (numbers[start : start + _STORIES_AT_ONCE] for start in range(0, len(numbers), _STORIES_AT_ONCE))
    return ItemList((story for part in parts for story in describe_stories(view, part)), total)


def describe_stories(view: View, numbers: Array) -> Iterator[Story]:
    """Some stories that have documents in the view, in the order given."""
    found = stored.stories_of(view, numbers)
    members = stored.rows_by_story(found["story"])
    typical = stored.typical_documents(view, found)
    ids, times, sources, topics = (found[name].tolist() for name in ("id", "time", "source", "topic"))
    headings = stored.headings_of(view, [doc for own in typical.values() for doc in own[:_HEADED]])
    results = stored.results_of(view, [doc for own in typical.values() for doc in own[:_DESCRIBING]])
    for number in numbers.tolist():
        rows, best = members[number], typical[number]
        subjects = [_decode_subjects(results[doc]) for doc in best[:_DESCRIBING]]
        keyphrases = _commonest([one.keyphrases for one in subjects])
        heading = next((headings[doc] for doc in best[:_HEADED] if headings[doc].title), headings[best[0]])
        outlets = Counter(sources[row] for row in rows if sources[row])
        filed = Counter(topics[row] for row in rows if topics[row])
        entities = _commonest([[name for name in one.entities or () if name.salience] for one in subjects])
        yield Story(
            id=stored.story_id(number) or "",
            title=heading.title or heading.text,
            typical=heading.id,
            url=heading.url,
            size=len(rows),
            documents=[ids[row] for row in rows],
            sources=dict(outlets),
            first_source=sources[rows[0]],
            first=from_micros(times[rows[0]]),
            last=from_micros(times[rows[-1]]),
            reprints=int(found["is_reprint"][rows].sum()),
            topic=max(filed, key=filed.__getitem__, default=""),
            keyphrases=[one.text for one in keyphrases],
            entities=[StoryEntity(one.text, one.type, one.key) for one in entities],
        )


def story_articles(view: View) -> list[StoryArticle]:
    """The view's documents, in order of time."""
    found = stored.stories_of(view)
    headings, originals = stored.headings_of(view, found["doc"].tolist()), stored.originals_of(view, found["doc"])
    articles = []
    for doc, source, time in zip(*(found[name].tolist() for name in ("doc", "source", "time")), strict=True):
        one = headings[doc]
        articles.append(
            StoryArticle(one.id, one.title or one.text, source, one.url, from_micros(time), originals.get(doc))
        )
    return articles


def find_related(view: View, id: str, top: int) -> list[Raw]:
    """The view's documents that are most similar to one of the corpus, as JSON, with their reprints folded."""
    if (own := stored.story_columns(view, identity(id))) is None:
        raise DocumentNotFoundError(f"the corpus has no document {id[:200]!r}")
    doc, story, _, time = own
    if not story:
        return []
    docs = stored.sharing_subjects(view, *own, max(_RELATED_CANDIDATES, 2 * top))["doc"]
    found = stored.stories_of(view.of(Selection(), docs))
    docs, times = found["doc"][~found["is_reprint"]], found["time"][~found["is_reprint"]]
    words, group = stored.profiles_of(view, np.append(docs, doc)), np.zeros(len(docs) + 1, np.int64)
    cosines = similarities(words[:-1], group[:-1], words[-1:], group[-1:]).clip(max=1)
    ages = np.abs(times - time)
    scores = cosines * (1 - _AGE_DISCOUNT * ages / (ages + _HALF_AGE))
    best = (-scores).argsort(kind="stable")
    best = best[cosines[best] >= _LEAST_RELATED][:top]
    return list(describe_hits(view, docs[best], None, scores[best], folded=True))


def _commonest(lists: list[list[_DescribingPhrase]]) -> list[_DescribingPhrase]:
    """The phrases that weigh most over some documents' lists, as the first to have each writes it."""
    weights: dict[str, float] = {}
    written: dict[str, _DescribingPhrase] = {}
    for one in (one for own in lists for one in own):
        weights[one.key] = weights.get(one.key, 0) + one.score + one.salience
        written.setdefault(one.key, one)
    return [written[key] for key in sorted(weights, key=weights.__getitem__, reverse=True)[:_LISTED]]


_decode_subjects = msgspec.json.Decoder(_Subjects).decode
