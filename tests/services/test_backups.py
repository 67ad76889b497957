"""Backups, restores and deletes leave nothing lost, left over or falsely confirmed."""

import os
import random
import signal

import duckdb
import pytest

from mustalah.store.commits import StoreError
from mustalah.store.files import check_store
from mustalah.store.store import Store
from mustalah.text.documents import Document
from mustalah_services.client import ApiError
from tests.articles import ARTICLES
from tests.commands import mustalah
from tests.corpus.building import commit
from tests.services.documents import make_documents
from tests.stack import Stack, until


def make_backup(path, corpus, documents=300):
    with Store(path.with_suffix(".store")) as store:
        batch = [Document(one["text"], id=one["id"]) for one in make_documents(documents)]
        store.commit([commit(batch, range(1, documents + 1), corpus)])
        store.backup(path)
    return path


def corpora_of(path):
    with Store(path) as store:
        return [corpus.name for corpus in store.corpora()]


def every_row(path):
    with duckdb.connect(path, read_only=True) as connection:
        return [
            connection.execute(f"FROM {name}").fetchall() for (name,) in connection.execute("SHOW TABLES").fetchall()
        ]


def test_a_damaged_file_is_refused_unless_every_row_is_intact(tmp_path):
    backup, damaged = make_backup(tmp_path / "backup", "news"), tmp_path / "damaged"
    whole, rows, chance, refused = backup.read_bytes(), every_row(backup), random.Random(0), 0
    for share in (0, 0.3, 0.6, 0.8, 0.9, 0.99):
        damaged.write_bytes(whole[: int(share * len(whole))])
        with pytest.raises(StoreError):
            check_store(damaged)
    for place in [chance.randrange(len(whole)) for _ in range(20)]:
        damaged.write_bytes(whole[:place] + bytes([whole[place] ^ 4]) + whole[place + 1 :])
        try:
            check_store(damaged)
        except StoreError:
            refused += 1
        else:
            assert every_row(damaged) == rows
    assert refused > 10


def test_no_restore_overwrites_a_replaced_store(tmp_path):
    data = tmp_path / "data"
    first, second, third = (make_backup(tmp_path / name, name, 5) for name in ("first", "second", "third"))
    (tmp_path / "cut").write_bytes(first.read_bytes()[:-1000])
    assert mustalah("restore", first, "--data", data).returncode == 0
    refused = mustalah("restore", tmp_path / "cut", "--data", data)
    assert (refused.returncode, refused.stdout, str(tmp_path / "cut") in refused.stderr) == (1, "", True)
    for backup in (second, third, data / "before-restore.duckdb"):
        assert mustalah("restore", backup, "--data", data).returncode == 0
    assert (corpora_of(data / "store.duckdb"), corpora_of(data / "before-restore.duckdb")) == (["second"], ["third"])
    assert [corpora_of(path) for path in sorted(data.glob("before-restore-*"))] == [["first"], ["second"]]


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("restores"), window=1) as running:
        yield running


def test_a_restore_confirms_only_what_the_store_has(stack, tmp_path):
    client, large = stack.client, make_documents(6000)
    stack.add(ARTICLES, "news")
    assert stack.run("backup", tmp_path / "backup").returncode == 0
    finished = client.wait(client.submit_job(make_documents(30, seed=1), "news", key="finished"))
    *_, last = client.events("news", 0, follow=False)
    running = client.submit_job(large, "large", key="running")
    until(lambda: client.job(running).succeeded)
    pid = stack.signal("tagging", signal.SIGSTOP)
    try:
        assert stack.run("restore", tmp_path / "backup").returncode == 0
    finally:
        os.kill(pid, signal.SIGCONT)

    for job, status in ((finished, 404), (running, 410)):
        with pytest.raises(ApiError) as refusal:
            client.wait(job)
        assert refusal.value.status == status
    again = client.wait(client.submit_job(large, "large", key="running"))
    assert again.succeeded == again.added == client.corpus("large").documents == len(large)
    assert client.wait(client.submit_job(make_documents(30, seed=1), "news", key="finished")).added == 30
    stack.add(make_documents(10, seed=2), "news")
    resumed = list(client.events("news", last.number, follow=False))
    assert (len(resumed), resumed[-1].number < 2**53) == (40, True)
    assert len(list(client.events("news", last.number, follow=False, query="NOT قمر"))) == 40


def test_deleted_text_leaves_every_answer_and_redis_file(stack):
    def in_redis_files():
        try:
            return any(word.encode() in path.read_bytes() for path in stack.data.glob("redis/**/*") if path.is_file())
        except FileNotFoundError:  # It is being rewritten.
            return True

    word = "الزعفران"
    stack.wait_until_ready()
    job = stack.client.submit_job([f"ارتفعت أسعار {word} في الأسواق، وزادت صادرات {word}."], "private")
    assert word in str(list(stack.client.results(job)))
    stack.http.patch("/v1/corpora/private/settings", json={"keep": [word]})
    assert in_redis_files()
    stack.client.delete_corpus("private")
    assert word not in str(list(stack.client.results(job)))
    until(lambda: not in_redis_files(), "Redis to rewrite its log", seconds=60)
