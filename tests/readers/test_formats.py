import gzip
import io
import json
import lzma
import random
import subprocess
import sys
import tracemalloc
import zipfile
from datetime import UTC, datetime

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.errors import InputError
from mustalah.readers import document_from_record, read_lines, read_stream, read_table, split_list
from mustalah.readers.limits import MAX_EMPTY_ROWS, MEBIBYTE, FileTooLargeError
from mustalah.results import Failure
from mustalah.text.documents import MAX_DOCUMENT_CHARACTERS, Document
from tests.readers.files import (
    HEADER,
    RECORDS,
    ROWS,
    SAMPLE,
    delimited,
    json_lines,
    page,
    read,
    saved,
    word_document,
    workbook,
)

ARTICLE = SAMPLE[0]
ARABIC_HEADER = ["المعرّف", "العنوان", "النص", "تاريخ النشر", "المصدر", "القسم", "الوسوم"]
LAYOUTS = {
    "a.jsonl": json_lines(),
    "crlf.JSONL": json_lines().replace("\n", "\r\n \r\n"),
    "old-mac.jsonl": json_lines().replace("\n", "\r"),
    "lines.json": json_lines(),
    "array.json": json.dumps(RECORDS, ensure_ascii=False, indent=1),
    "array.jsonl": json.dumps(RECORDS, ensure_ascii=False),
    "envelope.json": json.dumps({"status": "ok", "links": [{"next": 2}], "articles": RECORDS}, ensure_ascii=False),
    "unnamed-lines": json_lines(),
    "unnamed-table": delimited(),
    "a.csv": delimited(),
    "semicolons.csv": "sep=;\n" + delimited(delimiter=";"),
    "old-mac.csv": delimited(lineterminator="\r", quoting=1),
    "a.tsv": delimited(delimiter="\t"),
    "unicode-text.txt": delimited(delimiter="\t"),
    "arabic.csv": delimited([ARABIC_HEADER, *ROWS]),
    "capitals.csv": delimited([[f"{name.upper()} " for name in HEADER], *ROWS]),
    "titled.csv": delimited([["تقرير"], ["المحتوى", "أخبار"], [], HEADER, ROWS[0], [], *ROWS[1:], ["", "", ""]]),
    "joined.csv": delimited([HEADER, ROWS[0], HEADER, *ROWS[1:]]),
}


def kinds(items):
    return [type(item) for item in items]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256", "iso8859-6"])
@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_and_encoding_gives_the_same_documents(name, encoding):
    assert read(LAYOUTS[name].encode(encoding), name) == SAMPLE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", "utf-16-le", "cp1256", "iso8859-6"])
@pytest.mark.parametrize("shift", range(3))
def test_the_encoding_of_a_long_file_is_told_from_its_start(encoding, shift):
    text = "\ufeff" * encoding.startswith("utf-16") + " " * shift + json_lines() * 40
    assert read(text.encode(encoding), "long.jsonl") == SAMPLE * 40


@pytest.mark.parametrize(("compress", "suffix"), [(gzip.compress, ".gz"), (lzma.compress, ".xz"), (gzip.compress, "")])
def test_compressed_files(compress, suffix):
    assert read(compress(delimited().encode()), f"a.csv{suffix}") == SAMPLE


def test_a_truncated_archive_keeps_the_rows_before_the_cut():
    *documents, failure = read(gzip.compress(json_lines().encode())[:-200], "a.jsonl.gz")
    assert documents == SAMPLE[:2]
    assert "cut short" in failure.error


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("text", ["ب" * 10_000, "نص\0عربي\ufffd", "سطر\r\nآخر", "ﺍﻟﻘﻄﺎﻉ ﺍﻟﺨﺎﺹ " * 50, "\u064e"])
def test_text_is_kept_as_given(text, encoding):
    assert read(text.encode(encoding), "a.txt")[0].text == text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"text": "cut', "not valid JSON"),
        (b"[1, 2]", "must be an object"),
        (b'{"title": "x"}', "'text' is missing"),
        (b'{"text": null}', "'text' must be a string"),
        (b'{"text": "x", "id": [1]}', "'id' must be"),
        (b'{"text": "\xff\xfe"}', "encoding"),
        (b"[" * 200_000, "nested too deeply"),
        (b'{"text": "' + b"a" * (MAX_DOCUMENT_CHARACTERS + 1) + b'"}', "the limit is"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_fails_alone(line, cause):
    first, failure, last = read(
        b"\n".join([msgspec.json.encode(ARTICLE), line, msgspec.json.encode(ARTICLE)]), "a.jsonl"
    )
    assert first == last == ARTICLE
    assert failure.error.startswith("a.jsonl, row 2: ")
    assert cause in failure.error


def test_a_repaired_line_may_hold_deep_lists():
    assert read('{"text": "\\ud800", "x": ' + "[" * 600 + "]" * 600 + "}", "a.jsonl")[0].text == "\ufffd"


@pytest.mark.parametrize("first", ["not json", "[1, 2]", '{"text": '])
def test_a_bad_first_line_fails_alone(first):
    assert read(f"{first}\n{json_lines()}", "a.jsonl")[1:] == SAMPLE


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_lone_surrogates_are_replaced_in_place(name):
    [document] = read(r'{"id": "\udc00", "text": "أ\ud83dب", "title": NaN, "tags": [{"name": "\ud800"}]}', name)
    assert document == Document("أ\ufffdب", id="\ufffd", keyphrases=["\ufffd"])


def test_text_field_names_an_unusual_column():
    table = delimited([["Writeup", "content"], ["نص الخبر", "video"]])
    assert read(table, "a.csv", text_field="writeup")[0].text == "نص الخبر"
    assert read("نص", "a.txt", text_field="writeup")[0].text == "نص"
    [failure] = read("number;writeup\n1;نص", "a.csv")
    assert "'number', 'writeup'" in failure.error
    assert "--text-field" in failure.error


def test_a_stray_quote_or_comma_spoils_only_its_row():
    items = read('id,text\n1,"لم يغلق\n2,سليم\n3,فاصلة, زائدة\n4,"سليم, أيضا"\n5\n', "a.csv")
    assert kinds(items) == [Failure, Document, Failure, Document, Failure]
    assert [item.error.partition(":")[0] for item in items[::2]] == ["a.csv, row 2", "a.csv, row 4", "a.csv, row 6"]
    assert items[3].text == "سليم, أيضا"


@pytest.mark.parametrize("table", ["text\tid\n{}\t1\n", "text\n{}\n"])
def test_tables_without_quoting_keep_their_quotes_and_commas(table):
    text = '"الصحيفة": خبر, وآخر'
    assert [document.text for document in read(table.format(text), "a.tsv")] == [text]


def test_workbooks_are_read_from_every_sheet_that_has_the_table():
    data = workbook(notes=[["ملاحظات"]], first=[["تقرير"], [], HEADER, *ROWS[:2]], second=[ARABIC_HEADER, ROWS[2]])
    assert read(data, "a.xlsx") == SAMPLE


def test_workbook_cells_keep_their_meaning():
    moment = datetime(2026, 11, 5, 13, 30, tzinfo=UTC)
    data = workbook(sheet=[["id", "text", "date", "title"], [7.0, "سطر_x000D_\nآخر", moment.replace(tzinfo=None)]])
    assert read(data, "a.xlsx") == [Document("سطر\r\nآخر", id="7", published=moment)]


def test_word_documents_give_their_title_text_and_tables():
    document = word_document(ARTICLE)
    document.add_table(1, 1).cell(0, 0).text = "خلية"
    [found] = read(saved(document), "a.docx")
    assert (found.title, found.text) == (ARTICLE.title, ARTICLE.text + "\nخلية")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1256"])
def test_pages_give_their_article_whatever_charset_they_declare(encoding):
    head = '<meta charset="iso-8859-1"><meta property="article:published_time" content="2026-11-16T08:00:00+03:00">'
    [found] = read(page(ARTICLE, head).encode(encoding), "a.html")
    assert (found.title, found.text, found.published) == (ARTICLE.title, ARTICLE.text, ARTICLE.published)


def zipped(name, data):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"%PDF-1.7\nstream", "the PDF is damaged"),
        ("a.doc", b"\xd0\xcf\x11\xe0\xa1\xb1", "Office"),
        ("a", b"\x89PNG\r\n", "Image"),
        ("a.txt", rb"{\rtf1\ansi}", "RTF"),
        ("a.css", b"body { color: red }", ".css files are not supported"),
        ("a.csv", random.Random(1).randbytes(5000), "binary"),
        ("a.zip", zipped("a.txt", "x"), "zip files are not supported"),
        ("a.xlsx", zipped("xl/workbook.xml", "<"), "damaged"),
        ("a.docx", b"plain", "not really docx"),
        ("a.xml", b"<?xml version='1.0'?><catalogue/>", "XML files that start with <catalogue>"),
        ("a.gz", gzip.compress(gzip.compress(b"x")), "Doubly compressed"),
        ("a.html", b"<div>" * 5000, "nested"),
        (
            "a.json",
            b'{\n\n"text": "x",\n}',
            "not valid JSON: Expecting property name enclosed in double quotes at line 4",
        ),
        ("a.csv", b"", "empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_files_are_named_as_such(name, data, cause):
    [failure] = read(data, name)
    assert failure.error.startswith(f"{name}: ")
    assert cause in failure.error


def test_limits_count_decompressed_bytes():
    packed = gzip.compress(json_lines().encode() * 400)
    with pytest.raises(FileTooLargeError, match="limit of 1 MiB"):
        read(packed, "a.jsonl.gz", max_bytes=MEBIBYTE)
    assert "limit of 64 MiB" in read(gzip.compress(b"a" * MEBIBYTE) * 5000, "a.txt.gz")[0].error
    assert "are empty" in read(b"{}" + b"\n" * (MAX_EMPTY_ROWS + 9), "a.jsonl")[-1].error
    assert "unpacked" in read(zipped("word/document.xml", bytes(257 * MEBIBYTE)), "a.docx")[0].error


def test_an_overlong_line_fails_alone():
    failure, *documents = read(b'{"text": "' + b"a" * (65 * MEBIBYTE) + b'"}\n' + json_lines().encode(), "a.jsonl")
    assert "row 1: the line is larger" in failure.error
    assert documents == SAMPLE


@pytest.mark.parametrize(
    ("name", "head", "rows"),
    [("a.jsonl", "", json_lines()), ("a.csv", delimited([HEADER]), delimited(ROWS))],
    ids=["lines", "table"],
)
def test_large_files_stream_in_constant_memory(name, head, rows):
    file = io.BytesIO((head + rows * 4000).encode())
    read(head + rows, name)  # Imports don't count.
    tracemalloc.start()
    count = sum(isinstance(item, Document) for item in read_stream(file, name))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 12_000
    assert peak < 3 * MEBIBYTE < file.tell() / 5


@pytest.mark.parametrize("cell", ["أ ب; ج", "أ ب، ج", "أ ب,ج,", "أ ب | ج", "أ ب؛ج", '["أ ب", "ج"]', "['أ ب', 'ج']"])
def test_keyphrase_cells(cell):
    assert split_list(cell) == ["أ ب", "ج"]


def test_posted_records():
    assert document_from_record(RECORDS[0]) == ARTICLE
    assert document_from_record({"Body": "نص", "source": {"name": "وكالة"}}) == Document(
        "نص", id=Document("نص", source="وكالة").content_id(), source="وكالة"
    )
    with pytest.raises(InputError, match="'text' must be a string, not a number"):
        document_from_record({"text": 5})


def test_general_tables_and_lists():
    table = "قائمة الوسوم\n\nID;Label\n1;القطاع الخاص\n\n2;الطاقة المتجددة\n".encode("cp1256")
    rows = list(read_table(io.BytesIO(table), "tags.csv", ["label"], ["id"]))
    assert [(row.number, row.cells["id"], row.cells["label"]) for row in rows] == [
        (4, "1", "القطاع الخاص"),
        (6, "2", "الطاقة المتجددة"),
    ]
    with pytest.raises(InputError, match=r"tags\.csv: no column is named term"):
        list(read_table(io.BytesIO(table), "tags.csv", ["term"]))
    assert read_lines(io.BytesIO(" في \r\n\r\nمن".encode("utf-16")), "stop.txt") == [(1, "في"), (3, "من")]


@given(st.lists(st.text().filter(lambda text: text == text.strip() and "\0" not in text), max_size=4))
def test_any_text_survives_a_table(texts):
    rows = [[f"row-{number}", f"نص {text}"] for number, text in enumerate(texts)]
    assert [[d.id, d.text] for d in read(delimited([["id", "text"], *rows]), "a.csv")] == rows


@given(
    st.sampled_from(["", '{"text": ', "id,text\n", "<rss><channel><item>", "<html>", "\x1f", "PK\x03\x04"]),
    st.binary() | st.text().map(str.encode),
    st.sampled_from(["a", "a.txt", "a.jsonl", "a.json", "a.csv", "a.xml", "a.html"]),
)
def test_any_bytes_give_encodable_documents_or_failures(start, rest, name):
    for item in read(start.encode() + rest, name):
        assert item.id
        msgspec.json.encode(item)


def test_errors_keep_their_code_when_the_file_is_named():
    with pytest.raises(InputError, match=r"^a\.rtf: RTF") as raised:
        read_lines(io.BytesIO(rb"{\rtf1}"), "a.rtf")
    assert raised.value.code == "unsupported_format"


def test_importing_the_readers_loads_no_format_library():
    code = "import sys, mustalah.readers; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"lxml", "feedparser", "openpyxl", "docx", "trafilatura", "charset_normalizer"} & set(loaded)


def test_a_page_may_leave_out_its_body_tag():
    text = "أعلنت وزارة الزراعة اليوم خطة جديدة لتوسيع شبكات الري في القرى الجنوبية خلال العام المقبل."
    page = f"<html><title>خطة جديدة للري | الساحل</title><article><h1>خطة جديدة للري</h1><p>{text}</p></article>"
    [document] = read_stream(io.BytesIO(page.encode()), "page.html")
    assert (document.title, document.text) == ("خطة جديدة للري", text)
