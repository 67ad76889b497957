import json
from datetime import UTC, date, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.errors import InputError
from mustalah.readers import document_from_record, parse_fields, read_records
from mustalah.text.documents import Document
from tests.readers.files import json_lines, read, workbook

DAY = datetime(2026, 11, 18, tzinfo=UTC)


def test_any_field_is_named_by_a_dotted_path():
    record = {
        "date": "2020-01-01",
        "Meta": {"date": "2026-11-18", "body": "نص", "desks": [{"name": "اقتصاد"}, {"name": "محليات"}]},
        "labels": [{"term": "الري"}, {"term": "القمح"}],
    }
    fields = parse_fields(
        ["text=meta.body", "published = meta.date", "topic=meta.desks.0.name", "keyphrases=labels.term"]
    )
    [found] = read(json_lines([record]), "a.jsonl", fields=fields)
    assert (found.text, found.published, found.topic, found.keyphrases) == ("نص", DAY, "اقتصاد", ["الري", "القمح"])
    assert found.metadata["date"] == "2020-01-01"
    assert "body" not in found.metadata["Meta"]
    assert document_from_record(record, fields=fields) == found == next(read_records([record], fields=fields))


def test_a_named_column_is_no_other_field():
    [found] = read(
        "meta.date,title,body\n2026-11-18,نص,ملخص", "a.csv", text_field="title", fields={"published": "meta.date"}
    )
    assert (found.text, found.title, found.published, found.metadata) == ("نص", "", DAY, {"body": "ملخص"})


def test_a_path_that_no_row_has_gets_a_warning():
    warnings = []
    read(json_lines([{"text": "نص"}] * 9), "a.jsonl", fields={"url": "meta.lnk"}, on_warning=warnings.append)
    assert warnings == ["a.jsonl: no row has the field 'meta.lnk', given for url"]


@pytest.mark.parametrize(("setting", "cause"), [("date=x", "no field is named 'date'"), ("title", "needs a path")])
def test_bad_field_settings_are_refused(setting, cause):
    with pytest.raises(InputError, match=cause):
        parse_fields([setting])


def test_longer_column_names_are_known():
    table = (
        "story_id,label,post_date,section_name,news_url,article_content\n4,true,2026-11-18,sport,https://a.example/1,نص"
    )
    [found] = read(table, "a.csv")
    assert (found.text, found.published, found.topic, found.url) == ("نص", DAY, "sport", "https://a.example/1")
    assert found.metadata == {"story_id": "4", "label": "true"}
    assert read("label,text\nsport,نص", "a.csv")[0].topic == "sport"


@pytest.mark.parametrize("nothing", ["[]", "null", "NaN", '""'])
def test_a_title_may_have_no_text(nothing):
    assert read(f'{{"id": 1, "title": "عنوان", "content": {nothing}}}', "a.json") == [Document("", "عنوان", "1")]


def test_the_full_text_beats_only_one_that_is_cut_short():
    cut, whole = read(
        "text,full_text\nأعلنت الوزا… https://a.example,أعلنت الوزارة خطة جديدة للري في الجنوب\nنص,نص خام", "a.csv"
    )
    assert (cut.text, cut.metadata, whole.text) == ("أعلنت الوزارة خطة جديدة للري في الجنوب", {}, "نص")


def test_other_fields_are_metadata_under_their_own_names():
    rows = [["النص", " Author Name", "Notes"], ["نص", "سلمى", None]]
    assert read(workbook(one=rows), "a.xlsx")[0].metadata == {"Author Name": "سلمى"}
    posted = {"text": "نص", "metadata": {"pages": [0, 9]}, "seen": date(2026, 11, 18), "score": [float("inf"), 2**70]}
    assert document_from_record(posted).metadata == {"pages": [0, 9], "seen": "2026-11-18", "score": [None, str(2**70)]}


def test_a_field_too_large_for_the_metadata_is_left_out_alone():
    warnings = []
    record = {"text": "نص", "html": "x" * 70_000, "deep": json.loads("[" * 50 + "]" * 50), "author": "سلمى"}
    assert document_from_record(record, on_warning=warnings.append).metadata == {"author": "سلمى"}
    assert warnings == ["document: the metadata has no room for 'html', 'deep'; the rest of the document was read"]


STRINGS = st.text(st.characters(codec=None), max_size=5)
LEAVES = st.none() | st.integers() | st.floats() | STRINGS


@given(st.recursive(LEAVES, lambda inner: st.lists(inner) | st.dictionaries(STRINGS, inner), max_leaves=8))
def test_any_metadata_survives_both_encodings_and_being_posted_again(value):
    document = document_from_record({"text": "نص", "other": value})
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(document), type=Document) == document
    assert document_from_record(json.loads(msgspec.json.encode(document))) == document
