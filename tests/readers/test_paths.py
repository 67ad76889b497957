import io
import lzma
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from msgspec.structs import replace

from mustalah.readers import read_documents
from mustalah.text.documents import Document
from tests.readers.files import workbook


@pytest.fixture(autouse=True)
def _in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(*names, data="نص"):
    for name in names:
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(data.encode() if isinstance(data, str) else data)


def ids(*paths, **options):
    return [item.id for item in read_documents(paths, **options)]


def test_documents_without_an_id_take_their_path_and_row(tmp_path):
    write("a.txt")
    write("b.jsonl", data='{"text": "أ"}\n\n{"text": "ب", "id": 0}\n{"text": "ج"}')
    write("c.xlsx", data=workbook(one=[["text"], ["أ"]], two=[["text"], ["ب"]]))
    assert ids("a.txt", "b.jsonl", "c.xlsx") == ["a.txt", "b.jsonl:1", "0", "b.jsonl:4", "c.xlsx:2", "c.xlsx:two!2"]
    assert ids("a.txt", absolute_ids=True) == [str(tmp_path / "a.txt")]


@pytest.mark.parametrize("path", ["a.txt", Path("a.txt")])
def test_one_path_is_read_alone(path):
    write("a.txt", "b.txt")
    assert [item.id for item in read_documents(path)] == ["a.txt"]


def test_a_new_export_under_an_old_name_takes_new_ids():
    write("export.csv", data="text,source\nخبر,الأولى\nخبر,الثانية\nخبر قديم,")
    before = ids("export.csv", absolute_ids=True)
    write("export.csv", data="text,source\nخبر جديد,الأولى\nخبر,الأولى")
    new, same = ids("export.csv", absolute_ids=True)
    assert len({*before, new}) == 4
    assert same == before[0]


def test_content_ids_tell_outlets_apart_but_not_dates():
    plain = Document("نص", "عنوان")
    assert plain.content_id() == plain.text_id() == "f062fdbaadcc2c49c3484a662a06a5ba"
    assert replace(plain, published=datetime(2026, 11, 18, tzinfo=UTC)).content_id() == plain.content_id()
    reprints = [plain, replace(plain, source="a"), replace(plain, url="a"), replace(plain, source="b")]
    assert len({reprint.content_id() for reprint in reprints}) == 4


def test_submitted_standard_input_never_replaces_earlier_input(monkeypatch):
    for absolute_ids, expected in ((False, "stdin"), (True, Document("نص").content_id())):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("نص".encode())))
        assert ids("-", absolute_ids=absolute_ids) == [expected]


def test_topic_subfolders_label_their_documents():
    write("data/sport/2026/a.txt", "data/اقتصاد/b.txt", "data/notes.txt")
    write("data/sport/c.jsonl", data='{"text": "نص", "topic": "health"}')
    assert [document.topic for document in read_documents("data", folder_topics=True)] == [
        "",
        "health",
        "sport",
        "اقتصاد",
    ]
    assert [document.topic for document in read_documents("data")] == ["", "health", "", ""]


@pytest.mark.parametrize("files", [("data/2025/a.txt", "data/2026/b.txt"), ("data/export/a.txt",)])
def test_other_subfolders_are_no_topics(files):
    write(*files)
    assert {document.topic for document in read_documents(["data"], folder_topics=True)} == {""}


def test_folders_skip_clutter_and_survive_link_loops():
    write("data/a.txt", "data/.DS_Store", "data/~$a.docx", "data/Thumbs.db", "data/.git/config")
    Path("data/loop").symlink_to(".")
    assert ids("data") == ["data/a.txt"]


def test_a_bad_path_fails_alone():
    write("a.txt")
    Path("empty").mkdir()
    missing, empty, document = read_documents(["missing.txt", "empty", "a.txt"])
    assert missing.error == "missing.txt: No such file or directory"
    assert empty.error == "empty: the folder holds no files"
    assert document.text == "نص"


def test_progress_counts_bytes_on_disk():
    write("data/a.txt")
    write("data/b.jsonl.xz", data=lzma.compress('{"text": "نص"}\n'.encode() * 50_000))
    reports = []
    assert len(ids("data", on_progress=lambda done, total: reports.append((done, total)))) == 50_001
    size = sum(path.stat().st_size for path in Path("data").iterdir())
    assert reports == sorted(reports)
    assert reports[-1] == (size, size)
