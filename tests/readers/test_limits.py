"""Small files that unpack to something enormous are refused early, in little memory."""

import io
import zipfile
from datetime import UTC, datetime

import pytest

from benchmarks.readers import SHARED, docx, packed, xlsx
from mustalah.readers import JobBody, decode_record, read_stream
from mustalah.readers.limits import MAX_FAILURES_AT_START, MAX_VALUES, OverLimitError
from mustalah.text.documents import Document
from tests.readers.files import SAMPLE, json_lines, read

MANY = "{}," * MAX_VALUES


@pytest.mark.parametrize(
    ("name", "start", "repeated", "cause"),
    [
        ("a.json", "[", "{},", f"none of the first {MAX_FAILURES_AT_START:,} rows"),
        ("a.csv", 'id,text\n1,"', "ab\n", f"none of the first {MAX_FAILURES_AT_START:,} rows"),
        ("a.nitf", "<nitf>", "<p/>", "500,000 tags"),
        ("a.html", "<html>", "<p>", "16 MiB"),
    ],
)
def test_a_hopeless_file_is_not_read_to_its_end(name, start, repeated, cause):
    data = packed(start, repeated, 250)
    file = io.BytesIO(data)
    *_, last = read_stream(file, name)
    assert cause in last.error
    assert file.tell() < len(data) / 4


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.docx", lambda: docx("", f"<p><r><t>{'a' * 999}</t></r></p>", 12, "<broken"), "10,000,000 characters"),
        ("a.docx", lambda: docx("<p>", "<r/>", 3, "<broken"), "500,000 tags"),
        ("a.xlsx", lambda: xlsx(("<row>", "<c/>", 3, "<broken")), "500,000 tags"),
        (
            "a.xlsx",
            lambda: xlsx((f"<row>{SHARED * 30}</row>", " ", 0, ""), ("<si><t>", "a", 1, "</t></si>")),
            "20,000,000",
        ),
        ("a.rss", lambda: packed("<rss>", "<item/>", 4), "500,000 tags"),
        ("a.html", lambda: packed("<html>", "<p>", 1), "100,000 tags"),
        ("a.txt", lambda: packed("😀", "a", 11), "10,000,000 characters"),
        ("a.csv", lambda: "text" + ",x" * 20_000 + "\n", "16,384 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits_apply_before_the_whole_is_parsed(name, make, cause):
    [failure] = read(make(), name)
    assert cause in failure.error


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", f'{{"text": "x", "a": [{MANY}0]}}\n{{"text": "نص"}}'),
        ("a.json", f'[{{"text": "x", "a": [{MANY}0]}}, {{"text": "نص"}}]'),
        ("a.csv", f"text,id\n{',' * MAX_VALUES}\nنص,"),
    ],
    ids=["lines", "list", "table"],
)
def test_a_record_of_too_many_values_fails_alone(name, text):
    failure, document = read(text, name)
    assert "limit of 500,000" in failure.error
    assert document.text == "نص"


def test_only_values_count_and_not_the_commas_in_a_text():
    assert decode_record(f'{{"text": "\\"{MANY}"}}'.encode()) == {"text": f'"{MANY}'}
    with pytest.raises(OverLimitError):
        decode_record(f"[{MANY}0]".encode())


def test_an_envelope_larger_than_a_record_is_read_on():
    item = '{"text": "نص", "a": [' + "0," * 999 + "0]},"
    assert len(read('{"articles": [' + item * 600 + json_lines().replace("}\n{", "},{") + "]}", "a.json")) == 600 + len(
        SAMPLE
    )


def test_a_posted_job_is_read_as_it_is_used():
    file = io.BytesIO(f'{{"documents": [{MANY}0]}}'.encode())
    assert next(iter(JobBody(file))).id == "documents[0]"
    assert file.tell() < 200_000


def test_a_workbook_as_excel_writes_it():
    """With shared and formatted strings, gaps, a hidden sheet, formulas and the Macintosh's epoch."""
    link = '<Relationship Id="{}" Type="x/{}" Target="{}"/>'.format
    parts = {
        "_rels/.rels": link(1, "officeDocument", "xl/workbook.xml"),
        "xl/_rels/workbook.xml.rels": link(1, "worksheet", "a.xml")
        + link(2, "worksheet", "/xl/b.xml")
        + link(3, "sharedStrings", "strings.xml")
        + link(4, "styles", "styles.xml"),
        "xl/workbook.xml": '<workbookPr date1904="1"/><sheet r:id="1" state="hidden"/><sheet name="b" r:id="2"/>',
        "xl/strings.xml": "<si><t>text</t></si><si><t>date</t></si>"
        "<si><r><t>نص </t></r><r><t>منسق</t></r><rPh><t>x</t></rPh></si>",
        "xl/styles.xml": '<numFmt numFmtId="164" formatCode="d/m/yy"/><cellStyleXfs><xf/></cellStyleXfs>'
        '<cellXfs><xf/><xf numFmtId="164"/></cellXfs>',
        "xl/a.xml": f"<row>{SHARED}</row>" * 2 + '<row><c t="s"><v>2</v></c></row>',
        "xl/b.xml": '<row r="2"><c r="B2" t="s"><v>0</v></c><c r="D2" t="s"><v>1</v></c>'
        '<c t="str"><f>"id"</f><v>id</v></c></row>'
        '<row r="5"><c r="B5" t="s"><v>2</v></c><c r="D5" s="1"><v>44882.5</v></c><c><v>12345678901234567</v></c></row>'
        '<row r="9"><c r="E9"><v>7.0</v></c></row>',
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, f'<part xmlns="main" xmlns:r="relations">{part}</part>')
    document, failure = read(file.getvalue(), "a.xlsx")
    assert document == Document("نص منسق", id="12345678901234567", published=datetime(2026, 11, 18, 12, tzinfo=UTC))
    assert (failure.id, failure.error) == ("7", "a.xlsx, row 9: has neither a title nor a text")
