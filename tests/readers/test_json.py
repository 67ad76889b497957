import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.readers import JobBody, read_records
from mustalah.readers.fields import MissingFieldError
from mustalah.readers.json_cursor import JsonCursor
from mustalah.readers.streams import DamagedFileError
from tests.readers.files import RECORDS, SAMPLE, json_lines, read

STRINGS = st.text('"\\[]{},: \nن', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | STRINGS, lambda inner: st.lists(inner) | st.dictionaries(STRINGS, inner), max_leaves=8
)


@given(st.lists(VALUES, max_size=4), st.integers(1, 9), st.sampled_from([None, 1]), st.booleans())
def test_a_list_is_cut_into_its_values_wherever_the_chunks_end(values, size, indent, read_twice):
    data = json.dumps(values, indent=indent, ensure_ascii=False).encode()
    cursor = JsonCursor(data[start : start + size] for start in range(0, len(data), size))
    if read_twice:
        cursor.give_back(cursor.take())
    assert [json.loads(cursor.take()) for _ in cursor.items()] == values
    cursor.check_end()


@pytest.mark.parametrize(
    "text",
    [
        json.dumps({"facets": [{"n": 1}] * 50, "response": {"content": RECORDS}, "included": {"more": RECORDS}}),
        "\n".join(json.dumps(record, indent=2) for record in RECORDS),
        json.dumps(RECORDS[:1]) + "\n" + json.dumps(RECORDS[1:]),
        json_lines().replace("{", "{" + " " * 70_000, 1),
    ],
    ids=["nested envelope", "objects in a row", "lists in a row", "long first line"],
)
def test_other_layouts(text):
    assert read(text, "a.json") == SAMPLE


def test_a_document_is_not_mistaken_for_its_comments():
    [document] = read(json.dumps({"comments": [{"text": "تعليق"}], "text": "خبر"}), "a.json")
    assert document.text == "خبر"
    [failure] = read('{"text": "خبر" "comments": [{"text": "تعليق"}]}', "a.json")
    assert "not valid JSON" in failure.error


def test_an_envelope_without_texts_names_the_fields_of_its_records():
    [failure] = read(json.dumps({"articles": [{"writeup": "نص"}] * 30, "total": 30}), "a.json")
    assert "found: 'writeup'" in failure.error


@pytest.mark.parametrize("layout", ["[%s]", '{"articles": [%s]}'])
def test_a_bad_record_or_a_cut_costs_no_other_record(layout):
    first, second, third = map(json.dumps, RECORDS)
    items = read(layout % f'{first}, {{"text": oops}}, {second}', "a.json")
    assert items[::2] == SAMPLE[:2]
    assert items[1].error.startswith("a.json, row 2: not valid JSON")
    items = read((layout % f"{first}, {second}, {third}")[:-100], "a.json")
    assert items[:2] == SAMPLE[:2]
    assert items[-1].error.endswith("but found the end")


def test_a_posted_job_reads_as_its_list():
    documents = [*RECORDS, {"text": 5}, {"text": "\ud800"}, []]
    job = JobBody(io.BytesIO(json.dumps({"documents": documents, "corpus": "news"}).encode("utf-8-sig")))
    assert list(job) == list(read_records(documents))
    assert job.corpus == "news"


@pytest.mark.parametrize(
    ("body", "error"),
    [
        *(
            (body, DamagedFileError)
            for body in ("", "x", '{"documents": [{"text": x}]}', '{"documents": []} x', '{"documents": [')
        ),
        *((body, MissingFieldError) for body in ("[]", "5", '{"documents": {}}')),
    ],
)
def test_a_posted_job_of_another_shape_is_refused(body, error):
    with pytest.raises(error):
        list(JobBody(io.BytesIO(body.encode())))
