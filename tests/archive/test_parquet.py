"""Parquet files, as other programs write them."""

import gzip
import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal
from io import BytesIO

import pytest

from mustalah import Document, Failure, read_documents
from mustalah.readers import read_stream
from mustalah.readers.limits import MEBIBYTE, FileTooLargeError

TEXT = "ارتفعت أسعار النفط في الأسواق العالمية."


@pytest.fixture
def parquet(pa):
    def write(columns, **options):
        pa.parquet.write_table(pa.table(columns), file := BytesIO(), **options)
        return file.getvalue()

    return write


def read(data, name="a.parquet", **options):
    return list(read_stream(BytesIO(data), name, **options))


def test_typed_columns_are_read_from_a_file_or_any_stream(pa, parquet, tmp_path):
    data = parquet(
        {
            "id": [Decimal(1), Decimal(2), Decimal(3)],
            "body": [TEXT.encode(), None, TEXT.encode()],
            "date": pa.array([1_795_000_000_000_000_001] * 3, pa.timestamp("ns", "Asia/Riyadh")),
            "section": pa.array(["economy"] * 3).dictionary_encode(),
            "tags": [["النفط"], [], None],
            "author": [{"name": "سعاد"}, None, None],
            "__index_level_0__": [5, 6, 7],
        },
        row_group_size=2,
    )
    (path := tmp_path / "a.parquet").write_bytes(data)
    first, bad, last = items = list(read_documents(path))
    moment = datetime.fromtimestamp(1_795_000_000, UTC)
    assert first == Document(TEXT, "", "1", moment, "", "", "economy", ["النفط"], {"author": {"name": "سعاد"}})
    assert (type(bad), bad.id, last.id) == (Failure, "2", "3")
    assert read(data, "stdin")[::2] == read(gzip.compress(data), "a.parquet.gz")[::2] == items[::2]


def test_a_folder_from_spark_is_read_without_its_markers(parquet, tmp_path):
    (tmp_path / "part-00000.snappy.parquet").write_bytes(parquet({"text": [TEXT]}))
    (tmp_path / "_SUCCESS").touch()
    assert [one.text for one in read_documents(tmp_path)] == [TEXT]


def test_what_stops_a_file_is_said_once(parquet):
    data = parquet({"ar": [TEXT] * 5})
    [missing], [cut], [other] = read(data), read(data[:-20]), read(b"id,text")
    assert "the field 'text' is missing (found: 'ar')" in missing.error
    assert "damaged or cut short" in cut.error
    assert "not really parquet" in other.error
    assert [one.text for one in read(data, text_field="ar")] == [TEXT] * 5


def test_an_upload_is_limited_by_what_it_unpacks_to(pa, parquet):
    repeated = pa.DictionaryArray.from_arrays([0] * 100_000, ["ب" * 100_000])
    data = parquet({"text": repeated}, store_schema=False)
    assert len(data) < MEBIBYTE
    with pytest.raises(FileTooLargeError):
        read(data, max_bytes=8 * MEBIBYTE)


def test_without_pyarrow_the_message_names_the_extra(tmp_path):
    (path := tmp_path / "a.parquet").write_bytes(b"PAR1\x15")
    code = "import sys; sys.modules['pyarrow'] = None; from mustalah_services.cli import main; main()"
    done = subprocess.run([sys.executable, "-c", code, "extract", path], capture_output=True, text=True)
    assert (done.returncode, "`arrow` extra" in done.stderr) == (1, True)
