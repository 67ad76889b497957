"""What Windows lacks, or does otherwise. Elsewhere, commands run in a process that imitates it."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.articles import ARTICLES, ARTICLES_PATH, EXAMPLES
from tests.commands import json_lines
from tests.readers.files import word_document
from tests.readers.pdfs import Typesetter
from tests.stack import PATIENCE, clean_environment

ROOT = Path(__file__).parents[1]
LIKE_WINDOWS = """
import os, platform, signal, socket, sys
if sys.platform != "win32":
    import asyncio, subprocess  # They choose their own parts by `sys.platform`.
    sys.modules.update(dict.fromkeys(["fcntl", "resource", "termios", "tty", "pwd", "grp", "uvloop"]))
    absent = {
        os: "fork getuid geteuid chown fchmod killpg setsid sched_getaffinity getloadavg O_NOFOLLOW O_DIRECTORY",
        signal: "SIGHUP SIGALRM SIGPIPE SIGUSR1 alarm setitimer",
        socket: "AF_UNIX",
    }
    for module, names in absent.items():
        for name in names.split():
            vars(module).pop(name, None)
    platform.system = lambda: "Windows"
from mustalah_services.cli import main
main()
"""


def mustalah(*arguments, cwd=None):
    environment = clean_environment() | {"PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-c", LIKE_WINDOWS, *map(str, arguments)]
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "encoding": "utf-8", "timeout": PATIENCE}
    return subprocess.run(command, env=environment, cwd=cwd, **options)


@pytest.fixture
def folder(tmp_path):
    (files := tmp_path / "وثائق [2026]").mkdir()
    word_document(ARTICLES[0]).save(str(files / "أ.docx"))
    (files / "~$أ.docx").write_bytes(b"the lock of a file that is open in Word")
    setter = Typesetter()
    (files / "ب.pdf").write_bytes(setter.pdf(setter.lines(["ارتفعت أسعار النفط في الأسواق العالمية"])))
    (files / "ج.txt").write_bytes(ARTICLES[1].text.replace("\n", "\r\n").encode("cp1256", "ignore"))
    return files


def test_wildcards_are_expanded_and_ids_have_forward_slashes(folder):
    done = mustalah("extract", Path(folder.name, "*"), "--format", "jsonl", cwd=folder.parent)
    assert done.returncode == 0, done.stderr
    results = json_lines(done.stdout)
    assert [one["id"] for one in results] == [f"{folder.name}/{name}" for name in ("أ.docx", "ب.pdf", "ج.txt")]
    assert all(one["keyphrases"] for one in results)


def test_a_query_is_no_wildcard_and_dates_have_zones(tmp_path):
    (tmp_path / "الطاقة.txt").touch()
    done = mustalah("search", "الطاق*", ARTICLES_PATH, "--tz", "Asia/Riyadh", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert re.search(r"\+03 +economy-", done.stdout)


def test_messages_are_utf_8_whatever_the_code_page(tmp_path):
    assert "مفقود" in mustalah("extract", "مفقود.txt", cwd=tmp_path).stderr
    assert "القطاع" in mustalah("search", "--help").stdout


def test_terms_and_tags_need_nothing_that_windows_lacks(folder):
    for arguments in (("terms", folder, ARTICLES_PATH), ("tag", EXAMPLES / "article.txt")):
        done = mustalah(*arguments)
        assert (done.returncode, "القطاع" in done.stdout) == (0, True), done.stderr


@pytest.mark.parametrize("arguments", [("up",), ("serve", "gateway"), ("backup", "b.duckdb", "--data", ".")])
def test_server_commands_say_where_they_run(arguments, tmp_path):
    (tmp_path / "store.duckdb").touch()
    done = mustalah(*arguments, cwd=tmp_path)
    assert (done.returncode, "don't run on Windows" in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_text_files_are_opened_with_an_encoding():
    """The default on Windows is a code page."""
    folders = "shared", "services/mustalah_services/cli", "services/mustalah_services/client"
    calls = [
        ast.unparse(node)
        for folder in folders
        for path in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Call) and re.search(r"(^open|\.read_text|\.write_text|\.open)$", ast.unparse(node.func))
    ]
    as_text = [call for call in calls if re.search(r"_text\(|open\((.*'[rwax]t?\+?'.*)?\)$", call)]
    assert calls
    assert [call for call in as_text if "encoding=" not in call] == []


def test_a_clone_works_on_windows():
    listed = subprocess.run(["git", "ls-files", "--stage", "-z"], cwd=ROOT, capture_output=True, encoding="utf-8")
    if listed.returncode:
        pytest.skip("this is no clone")
    modes = {line.partition("\t")[2]: line.split()[0] for line in listed.stdout.split("\0") if line}
    assert [path for path, mode in modes.items() if mode == "120000"] == [], "symbolic links"
    forbidden = re.compile(r'[<>:"\\|?*\0-\x1f]|[. ](/|$)|(^|/)(con|prn|aux|nul|com\d|lpt\d)([./]|$)|.{160}', re.I)
    assert list(filter(forbidden.search, modes)) == []
    assert len({path.casefold() for path in modes}) == len(modes)


def test_compose_and_up_give_redis_the_same_settings():
    packaged = ROOT / "services/mustalah_services/supervisor/redis.conf"
    assert (ROOT / "deploy/redis.conf").read_bytes() == packaged.read_bytes()
