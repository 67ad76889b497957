from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mustalah.corpus.api import explore
from mustalah.errors import InputError
from mustalah.text.documents import Document
from tests.corpus.building import RULES

SECTOR = "القطاع الخاص"


def day(number, hour=0):
    return datetime(2026, 3, number, hour, tzinfo=UTC)


@pytest.fixture(scope="module")
def corpus():
    documents = [
        Document("😀 قال بالقِطاع الخاصّ يوم. تراجع القطاع الخاص أمس", f"ناقش {SECTOR}", "old", day(2), "north"),
        Document("زار موسكو", id="other", published=day(3)),
        Document("ارتفع قطاع خاص بحث", id="new", published=day(9, 5), source="south"),
    ]
    with explore(documents, RULES) as explorer:
        yield explorer


@pytest.mark.parametrize("form", [SECTOR, "وللقطاع الخاص", "قطاع خاص", "القطـــاع الخاصُّ", f" «{SECTOR}» "])
def test_any_written_form_finds_every_occurrence(corpus, form):
    assert [(line.id, line.field, line.match) for line in corpus.concordance(form)] == [
        ("new", "text", "قطاع خاص"),
        ("old", "title", SECTOR),
        ("old", "text", "القِطاع الخاصّ"),
        ("old", "text", SECTOR),
    ]


def test_lines_are_paged_filtered_and_sorted(corpus):
    assert corpus.concordance(SECTOR, start=1, limit=2) == corpus.concordance(SECTOR)[1:3]
    assert [line.id for line in corpus.concordance(SECTOR, source="south")] == ["new"]
    assert [line.after[:4] for line in corpus.concordance(SECTOR, sort="after")] == ["", " أمس", " بحث", " يوم"]
    before = [line.before.removesuffix("ب").split()[-1] for line in corpus.concordance(SECTOR, sort="before")]
    assert before == ["ارتفع", "تراجع", "قال", "ناقش"]


def test_documents_by_term(corpus):
    def ids(*term, **options):
        return [stored.id for stored in corpus.documents(*term, **options)]

    assert (ids(), ids(SECTOR), ids("بموسكو"), ids("البنك المركزي")) == (
        ["new", "other", "old"],
        ["new", "old"],
        ["other"],
        [],
    )
    assert ids(SECTOR, until="2026-03-08") == ids(start=2) == ["old"]


def test_a_timeline_has_every_period(corpus):
    daily = corpus.timeline(SECTOR)
    assert [point.time for point in daily] == [day(number) for number in range(2, 10)]
    assert [(p.frequency, p.documents, p.total) for p in daily] == [(3, 1, 1), (0, 0, 1), *[(0, 0, 0)] * 5, (1, 1, 1)]
    assert [(p.time, p.frequency, p.total) for p in corpus.timeline(SECTOR, interval="week")] == [
        (day(2), 3, 2),
        (day(9), 1, 1),
    ]
    assert corpus.timeline(SECTOR, source="nowhere") == []


def test_a_timeline_of_centuries_chooses_a_longer_interval():
    documents = [Document(SECTOR, id=str(year), published=day(1).replace(year=year)) for year in (1850, 2026)]
    with explore(documents, RULES) as corpus:
        assert len(corpus.timeline(SECTOR)) == 2026 - 1850 + 1
        with pytest.raises(InputError, match="choose a longer interval"):
            corpus.timeline(SECTOR, interval="day")


@pytest.mark.parametrize(("term", "message"), [("؟!", "has no word"), ("", "has no word"), ("ب " * 200, "the limit")])
def test_a_term_that_cannot_be_one(corpus, term, message):
    with pytest.raises(InputError, match=message):
        corpus.concordance(term)


@settings(max_examples=15)
@given(st.lists(st.text('😀é\\"\n\0ـ٣ ab', max_size=80), min_size=2, max_size=5))
def test_lines_point_into_the_text_as_given(fillers):
    text = f". {SECTOR}. ".join(fillers)
    with explore([Document(text)], RULES) as corpus:
        lines = corpus.concordance(SECTOR)
        assert corpus.documents()[0].text == text
    assert len(lines) == len(fillers) - 1
    for line in lines:
        assert text[line.start : line.end] == line.match == SECTOR
        assert text[: line.start].endswith(line.before)
        assert text[line.end :].startswith(line.after)
