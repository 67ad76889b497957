"""What depends on a whole column or file: the order of day and month, empty rows, and the warnings."""

import gzip
import io
import tracemalloc
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mustalah
from mustalah.readers import document_from_record, read_records, read_stream, read_streams
from mustalah.readers.limits import MEBIBYTE
from tests.readers.files import delimited, json_lines, read


def table(*dates):
    return delimited([["text", "date"], *(["نص", value] for value in dates)])


def days(items):
    return [item.published and item.published.date() for item in items]


@given(st.lists(st.dates(date(2020, 1, 1), date(2027, 1, 1)), max_size=6), st.integers(0, 6), st.booleans())
def test_one_row_anywhere_decides_the_order_for_its_column(dates, position, month_first):
    dates.insert(position, date(2026, 11, 18))
    written = [day.strftime("%m/%d/%Y" if month_first else "%d/%m/%Y") for day in dates]
    records, warnings = [{"text": "نص", "date": value} for value in written], []
    assert days(read(table(*written), "a.csv", on_warning=warnings.append)) == dates
    assert days(read(json_lines(records), "a.jsonl", on_warning=warnings.append)) == dates
    assert days(read_records(records, on_warning=warnings.append)) == dates
    assert not warnings


def test_only_ambiguous_dates_follow_the_column():
    items = read(
        table("١١/٠٥/٢٠٢٦ 1:30 PM AST", "2026-11-05", "5 نوفمبر 2026", "الخميس 05/11/2026", "11/18/2026"), "a.csv"
    )
    assert days(items[:4]) == [date(2026, 11, 5)] * 4
    assert items[0].published.isoformat() == "2026-11-05T13:30:00+03:00"


def test_a_wholly_ambiguous_column_is_day_first():
    assert days(read(table("05/11/2026", "06/11/2026"), "a.csv")) == [date(2026, 11, 5), date(2026, 11, 6)]


def test_contradicting_rows_are_named():
    warnings = []
    items = read(table("05/11/2026", "18/11/2026", *["11/19/2026"] * 5), "a.csv", on_warning=warnings.append)
    assert days(items[:3]) == [date(2026, 11, 5), date(2026, 11, 18), date(2026, 11, 19)]
    assert warnings[0].startswith(
        "a.csv, row 4: the date '11/19/2026' has the month first, but a.csv, row 3 has the day"
    )
    assert warnings[3:] == [
        "in all, 5 dates contradict their column's order of day and month; only the first 3 are listed"
    ]


def test_an_ambiguous_file_beside_a_month_first_one_gets_a_warning():
    warnings = []
    files = [
        (io.BytesIO(table(day).encode()), name) for name, day in (("a.csv", "11/05/2026"), ("b.csv", "11/18/2026"))
    ]
    assert days(read_streams(files, on_warning=warnings.append)) == [date(2026, 5, 11), date(2026, 11, 18)]
    [warning] = warnings
    assert warning.startswith("a.csv, row 2")
    assert "b.csv, row 2" in warning


def test_rows_wait_for_a_late_decision_in_constant_memory():
    rows = [["text", "date"], *[["نص " * 4000, "11/05/2026"]] * 1000, ["نص", "11/18/2026"]]
    file = io.BytesIO(delimited(rows).encode())
    read(table("11/05/2026"), "a.csv")  # Imports don't count.
    tracemalloc.start()
    months = {item.published.month for item in read_stream(file, "a.csv")}
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert months == {11}
    assert peak < 4 * MEBIBYTE < file.tell() / 4


def test_waiting_rows_and_failures_survive_a_cut_in_order():
    lines = json_lines([{"text": "نص", "date": "05/11/2026"}, {}, {"text": "آخر"}])
    first, failure, second, cut = read(gzip.compress(lines.encode())[:-4], "a.jsonl.gz")
    assert (first.text, failure.id, second.text) == ("نص", "a.jsonl.gz:2", "آخر")
    assert "cut short" in cut.error


def test_warnings_about_dates_are_few_and_give_totals(caplog):
    warnings = []
    read(table("2026-11-18", "", "", *["أمس"] * 50), "a.csv", on_warning=warnings.append)
    assert warnings[0].startswith("a.csv, row 5: can't read the date 'أمس'")
    assert warnings[3:] == [
        "a.csv, row 3: has no date, unlike other rows (2 in all have none)",
        "in all, 50 dates can't be read; only the first 3 are listed",
    ]
    assert not caplog.messages
    document_from_record({"text": "نص", "date": "100%s"})
    assert "'100%s'" in caplog.messages[0]


@pytest.mark.parametrize(
    ("name", "value", "column"),
    [
        ("صدر", "27 يوليو 2015", "صدر"),
        ("when", "07/27/2015", "when"),
        ("meta", {"day": "2015-07-27"}, "meta.day"),
        ("crawl_time", 1437955200, "crawl_time"),
        ("views", 42000, None),
        ("page", "https://a.example/2015/07/27/1", None),
        ("metadata", {"day": "2015-07-27"}, None),
        ("يوم الصدور", "2015-07-27", None),
    ],
)
def test_a_column_of_dates_that_is_not_read_is_named(name, value, column):
    warnings = []
    read(json_lines([{"text": "نص", name: value}] * 2), "a.jsonl", on_warning=warnings.append)
    assert [warning.rpartition("--field ")[2] for warning in warnings] == ([f"'published={column}'"] if column else [])


def test_a_row_with_neither_title_nor_text_fails():
    empty, titled = read("id,title,text\n7,, \n8,عنوان,", "a.csv")
    assert (empty.id, empty.error) == ("7", "a.csv, row 2: has neither a title nor a text")
    assert titled.title == "عنوان"
    assert "neither" in read("\n", "a.txt")[0].error
    assert [(item.id, item.error) for item in read_records([{"text": ""}, {"id": 5, "text": []}])] == [
        ("documents[0]", "documents[0]: has neither a title nor a text"),
        ("5", "documents[1]: has neither a title nor a text"),
    ]


@pytest.mark.parametrize("text", ["", " "])
def test_one_empty_text_still_gives_an_empty_result(text):
    assert mustalah.extract(text).keyphrases == []
