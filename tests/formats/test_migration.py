"""A migration leads to the same tables as a new store has, and survives a kill at any step."""

import shutil
import subprocess
import sys
from itertools import count

import duckdb
import pytest

from mustalah.store import files, store
from mustalah.store.commits import StoreError
from mustalah.store.store import Store
from tests.corpus.building import commit
from tests.corpus.test_store import BANK, counts
from tests.formats.test_released import FOLDERS, unpack

# A child is killed before its nth step: a file is renamed or synced, or every tenth statement is run.
KILLED = """
import itertools, os, pathlib, sys
from mustalah.store.database import Transaction
from mustalah.store.store import Store
steps = itertools.count()
def killable(owner, name, every=1):
    original, calls = getattr(owner, name), itertools.count(1)
    def step(*arguments, **options):
        if next(calls) % every == 0 and next(steps) == int(sys.argv[2]):
            os.kill(os.getpid(), 9)
        return original(*arguments, **options)
    setattr(owner, name, step)
killable(os, "replace"), killable(os, "fsync"), killable(Transaction, "_execute", 10)
Store(pathlib.Path(sys.argv[1])).close()
"""


def columns_of(path):
    with duckdb.connect(path, read_only=True) as connection:
        sql = "SELECT table_name, column_name, data_type FROM information_schema.columns ORDER BY 1, ordinal_position"
        return connection.execute(sql).fetchall()


def contents(path):
    with Store(path) as opened:
        return opened.corpora(), opened.last_event(), opened.outbox.pending()


def format_of(path):
    with duckdb.connect(path, read_only=True) as connection:
        return connection.execute("SELECT format FROM meta").fetchone()[0]


@pytest.fixture
def oldest(tmp_path):
    return unpack(FOLDERS[0], "data", tmp_path) / "store.duckdb"


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_migrated_store_has_the_tables_of_a_new_one(folder, tmp_path):
    old = unpack(folder, "data", tmp_path) / "store.duckdb"
    for path in (old, tmp_path / "new"):
        Store(path).close()
    assert columns_of(old) == columns_of(tmp_path / "new")


def test_a_migration_survives_a_kill_at_any_step_and_keeps_the_old_file(oldest, tmp_path):
    expected = contents(shutil.copytree(oldest.parent, tmp_path / "undisturbed") / oldest.name)
    for step in count():
        path = shutil.copytree(oldest.parent, tmp_path / str(step)) / oldest.name
        status = subprocess.run([sys.executable, "-c", KILLED, path, str(step)]).returncode
        assert contents(path) == expected
        assert format_of(path.with_name("store.format-1.duckdb")) == 1
        if status != -9:
            break
    assert (status, step > 6) == (0, True)


def test_a_migration_that_fails_leaves_the_store_as_it_was(oldest, monkeypatch):
    monkeypatch.setitem(files.MIGRATIONS, 2, lambda sql: sql.rows("DELETE FROM documents"))
    with pytest.raises(StoreError, match="left as it was"):
        Store(oldest)
    assert (format_of(oldest), list(oldest.parent.glob("store.*"))) == (1, [oldest])


def test_counts_of_another_normaliser_are_dropped_before_any_question(tmp_path, monkeypatch):
    with Store(tmp_path / "s") as opened:
        opened.commit([commit([BANK], [1])])
    monkeypatch.setattr(store, "NORMALISER_VERSION", 0)
    with Store(tmp_path / "s") as opened:
        assert (opened.corpus("news").stale, opened.corpus("news").outdated) == (1, 1)
        with opened.change("news") as change:
            change.reindex("rules")
        opened.commit([commit([BANK], [1])])
    with Store(tmp_path / "s") as opened:
        assert counts(opened) == {"البنك المركزي": 2}
