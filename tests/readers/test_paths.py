import io
import lzma
import sys
from pathlib import Path

import pytest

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


def test_submitted_standard_input_never_replaces_earlier_input(monkeypatch):
    for absolute_ids, expected in ((False, "stdin"), (True, Document("نص").content_id())):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("نص".encode())))
        assert ids("-", absolute_ids=absolute_ids) == [expected]


def test_topic_subfolders_label_their_documents():
    write("data/sport/2026/a.txt", "data/اقتصاد/b.txt", "data/notes.txt")
    write("data/sport/c.jsonl", data='{"text": "نص", "topic": "health"}')
    assert [document.topic for document in read_documents(["data"])] == ["", "health", "sport", "اقتصاد"]


@pytest.mark.parametrize("files", [("data/2025/a.txt", "data/2026/b.txt"), ("data/export/a.txt",)])
def test_other_subfolders_are_no_topics(files):
    write(*files)
    assert {document.topic for document in read_documents(["data"])} == {""}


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
