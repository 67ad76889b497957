"""A query and a time zone apply to every question, and a thing has one count in all of them."""

import io
from datetime import UTC, datetime

import pytest
from openpyxl import load_workbook

from mustalah.answers import DocumentWithResult
from mustalah.corpus.api import explore
from mustalah.corpus.exports import write_export
from mustalah.errors import InputError
from mustalah.readers.dates import time_zone
from mustalah.text.documents import Document
from tests.articles import ARTICLES

QUERY = "الطاقة OR ~سعر"


@pytest.fixture(scope="module")
def corpus():
    with explore(ARTICLES) as explorer:
        yield explorer


def test_a_query_answers_as_a_corpus_of_its_matches_would(corpus):
    hits = corpus.documents(query=QUERY, limit=100)
    assert 2 < hits.total < len(ARTICLES)
    with explore([one for one in ARTICLES if one.id in {hit.id for hit in hits}]) as alone:
        assert corpus.terms(measure="frequency", query=QUERY) == alone.terms(measure="frequency")
        assert corpus.keyphrases(query=QUERY) == alone.keyphrases()
        assert corpus.facets(query=QUERY) == alone.facets()
        assert corpus.trends(window="7d", query=QUERY) == alone.trends(window="7d")
        assert [one.text for one in corpus.entities(query=QUERY)] == [one.text for one in alone.entities()]
    points = corpus.timeline(query=QUERY)
    assert sum(point.documents for point in points) == hits.total
    assert sum(point.frequency for point in points) == sum(len(hit.matches + hit.title_matches) for hit in hits)
    assert sum(point.total for point in points) == len(ARTICLES)


def test_a_facet_counts_under_the_other_filters(corpus):
    facets = corpus.facets(topic="economy")
    assert facets.topics == corpus.facets().topics
    assert facets.total == facets.topics["economy"] == sum(facets.sources.values())


def test_a_term_has_the_same_counts_in_every_list(corpus):
    for term in [*corpus.terms(15), *corpus.keyphrases(15)]:
        assert corpus.concordance(term.text, limit=1).total == term.frequency
        assert corpus.documents(term.text, limit=1).total == term.documents
        assert sum(point.frequency for point in corpus.timeline(term.text)) == term.frequency
    assert any(one.frequency > one.documents >= one.key_documents > 0 for one in corpus.keyphrases(15))
    trends = corpus.trends(window="7d")
    assert trends
    for trend in trends:
        assert corpus.documents(trend.text, since=trend.since, until=trend.until).total == trend.documents


def test_a_terms_frequency_is_how_often_its_variants_occur():
    texts = [
        "افتتح الشيخ محمد بن راشد المعرض. وقال محمد بن راشد إن الحرب التجارية تضر الجميع.",
        "وصل الشيخ حمدان بن محمد بن راشد إلى المعرض. وتخوض الدولتان حربا تجارية منذ عام.",
    ]
    with explore(texts) as corpus:
        terms = {term.key: term for term in corpus.terms(1000)}
    assert terms["محمد بن راشد"].frequency == 3
    assert sorted(terms["حرب تجاريه"].variants) == ["الحرب التجارية", "حربا تجارية"]


def test_days_begin_in_the_callers_time_zone():
    times = {"evening": datetime(2026, 3, 28, 22, tzinfo=UTC), "noon": datetime(2026, 3, 30, 12, tzinfo=UTC)}
    with explore([Document("ارتفع النفط", id=id, published=time) for id, time in times.items()]) as corpus:

        def ids(**filters):
            return [one.id for one in corpus.documents(**filters)]

        assert ids(until="2026-03-28") == ids(until="2026-03-29T01:00", tz="Asia/Riyadh") == ["evening"]
        assert ids(until="2026-03-28", tz="Asia/Riyadh") == ids(until="28 مارس 2026", tz=" 03:00") == []
        # Beirut's clocks go forward on the 29th.
        points = corpus.timeline(interval="day", tz="Asia/Beirut")
        assert [(point.time.day, point.documents) for point in points] == [(29, 1), (30, 1)]
        assert len(corpus.timeline(interval="hour", tz="Asia/Beirut")) == 39
        assert corpus.timeline(interval="month", tz="-05:00")[0].time.isoformat() == "2026-03-01T00:00:00-05:00"
        with pytest.raises(InputError, match="not a time zone"):
            ids(tz="../Mars")


def test_a_sheet_keeps_text_as_text_and_times_in_the_zone():
    with explore([Document("=1+1 النفط\0", "#N/A", published=datetime(2026, 8, 12, 22, tzinfo=UTC))]) as corpus:
        write_export(file := io.BytesIO(), DocumentWithResult, corpus.documents(), "xlsx", time_zone("+03:00"))
    header, row = load_workbook(file).active.rows
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    assert [(cells[name].value, cells[name].data_type) for name in ("text", "title")] == [
        ("=1+1 النفط ", "s"),
        ("#N/A", "s"),
    ]
    assert cells["time"].value.isoformat() == "2026-08-13T01:00:00"
