"""Results that are written as JSON from columns."""

from itertools import accumulate

import msgspec
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from mustalah import Analyzer
from mustalah.results import Entity
from mustalah.text.json_lists import JsonLists, RowSpans
from mustalah.text.texts import Texts, join_texts
from tests.articles import EXAMPLES

TEXT = st.text(st.one_of(st.characters(codec="utf-8"), st.sampled_from('"\\\n\0,]ع€😀')), max_size=6)
SPANS = st.lists(st.tuples(*[st.integers(0, 2**31 - 1)] * 2), max_size=3)
SCORE = st.integers(0, 10_000).map(lambda steps: steps / 10_000)
ENTITY = st.builds(Entity, TEXT, TEXT, TEXT, SCORE, SPANS, SPANS, TEXT.map(lambda text: text or None))


def bounds_of(sizes):
    return np.array([0, *accumulate(sizes)], np.int32)


@given(st.lists(st.lists(ENTITY, max_size=3), max_size=3))
def test_any_rows_come_back_as_they_were(documents):
    rows = [row for document in documents for row in document]
    texts = [Texts.of([getattr(row, name) or "" for row in rows]) for name in ("text", "type", "key", "country")]
    places = [(field, *span) for row in rows for field, own in enumerate((row.title_spans, row.spans)) for span in own]
    columns = np.array(places, np.int32).reshape(-1, 3).T.copy()
    spans = RowSpans(bounds_of(len(row.spans) + len(row.title_spans) for row in rows), *columns)
    lists = JsonLists(Entity, bounds_of(map(len, documents)), texts, np.array([row.salience for row in rows]), spans)
    assert lists.decode() == documents
    assert [msgspec.json.decode(one, type=list[Entity]) for one in lists.encoded()] == documents


@given(st.lists(st.tuples(TEXT, TEXT), max_size=4))
def test_texts_are_joined_row_by_row(rows):
    columns = (Texts.of([row[side] for row in rows]) for side in range(2))
    assert join_texts(*columns).strings() == ["".join(row) for row in rows]


def test_json_lines_are_the_encoded_results():
    analyzer, documents = Analyzer(), [(EXAMPLES / "article.txt").read_text(), "No Arabic.", 7, ""]
    for explain in (False, True):
        expected = msgspec.json.Encoder().encode_lines(analyzer.analyze(documents, explain=explain))
        assert b"".join(analyzer.analyze_to_json(documents, explain=explain)) == expected
