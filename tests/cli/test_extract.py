import csv
import io
import json
import os
import pty
import signal
import subprocess
from contextlib import suppress
from functools import partial

import msgspec
import pytest

from mustalah import Analyzer
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.commands import json_lines, mustalah
from tests.stack import MUSTALAH

TEXT = "ارتفعت أسعار النفط في الأسواق العالمية."


@pytest.mark.parametrize("jobs", [1, 2])
def test_the_command_and_the_library_agree(jobs):
    run = mustalah("extract", *[ARTICLES_PATH] * 25, "--format", "jsonl", "--jobs", jobs)
    expected = json.loads(msgspec.json.encode(list(Analyzer().analyze(ARTICLES))))
    assert run.returncode == 0
    assert json_lines(run.stdout) == expected * 25


def test_a_bad_row_is_reported_and_the_rest_are_analysed(tmp_path):
    path = tmp_path / "mixed.jsonl"
    rows = [json.dumps({"text": TEXT}), "{oops", '{"text": 5}', json.dumps({"text": f"{TEXT} \ud800\0"})]
    path.write_text("\n".join(rows))
    run = mustalah("extract", path, tmp_path / "absent.txt", "--format", "jsonl")
    assert run.returncode == 1
    assert ["error" in result for result in json_lines(run.stdout)] == [False, True, True, False, True]
    assert all(place in run.stderr for place in ("mixed.jsonl, row 2", "mixed.jsonl, row 3", "absent.txt"))
    assert "Traceback" not in run.stderr


def test_an_id_stays_text_in_a_spreadsheet_and_in_a_terminal():
    row = json.dumps({"id": "=1+1\x1b[2J", "text": TEXT})
    sheet = mustalah("extract", "-", "--format", "csv", "--top", 1, input=row).stdout
    assert sheet.startswith("\ufeff")
    [first] = csv.DictReader(io.StringIO(sheet[1:]))
    assert first["id"].startswith("'=1+1")
    assert first["keyphrase"] in TEXT
    table = mustalah("extract", "-", input=row).stdout
    assert "أسعار النفط" in table
    assert "\x1b" not in table


def test_phrase_lists_come_from_files_in_any_encoding(tmp_path):
    (tmp_path / "keep.txt").write_bytes("أسعار النفط في الأسواق\r\n".encode("utf-16"))
    (tmp_path / "never.txt").write_bytes("العالمية\n".encode("utf-8-sig"))
    lists = ["--keep", tmp_path / "keep.txt", "--never", tmp_path / "never.txt"]
    [result] = json_lines(mustalah("extract", "-", "--format", "jsonl", *lists, input=TEXT).stdout)
    assert all(phrase["text"].startswith("أسعار النفط في الأسواق") for phrase in result["keyphrases"])
    assert result["keyphrases"][0]["score"] >= 0.5


def test_explain_lists_reasons():
    assert "where it occurs" in mustalah("extract", ARTICLES_PATH, "--explain", "--top", 1).stdout


@pytest.mark.parametrize(
    ("options", "cause"),
    [(["--model", "nowhere"], "not a model folder"), (["--top", 0], "--top"), (["--keep", "absent"], "absent")],
)
def test_a_mistake_gets_a_message(options, cause):
    run = mustalah("extract", ARTICLES_PATH, *options)
    assert run.returncode
    assert cause in run.stderr
    assert "Traceback" not in run.stderr


@pytest.mark.parametrize("ending", ["closed pipe", "interrupt"])
def test_long_work_streams_and_ends_quietly(ending):
    command = [*MUSTALAH, "extract", *[ARTICLES_PATH] * 3000, "--format", "jsonl"]
    mustalah("extract", ARTICLES_PATH)  # So that nothing is left to compile, and announce.
    # A test run in the background ignores interrupts, and so would its children.
    heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=heed) as process:
        assert json.loads(process.stdout.readline())["id"] == ARTICLES[0].id
        if ending == "interrupt":
            process.send_signal(signal.SIGINT)
            assert process.stdout.read().count(b"\n") < 3000 * len(ARTICLES) - 1
        process.stdout.close()
        assert process.stderr.read().strip() == b""


def test_long_work_shows_a_progress_bar_on_a_terminal():
    screen, terminal = pty.openpty()
    command = [*MUSTALAH, "extract", *[ARTICLES_PATH] * 3000, "--format", "jsonl"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=terminal, env=environment) as process:
        os.close(terminal)
        shown = b""
        with suppress(OSError):
            while b" documents" not in shown and (more := os.read(screen, 1000)):
                shown += more
        process.kill()
    os.close(screen)
    assert b" documents" in shown
