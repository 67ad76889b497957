import stat
import subprocess

import pytest

from tests.deploy.compose import backup_script

WORKING = 'mustalah() { echo "the new backup" > "$2"; }; sync() { :; }'


def back_up(folder, fault=""):
    (target := folder / "last monday.duckdb").write_text("the old backup\n")
    done = subprocess.run(["sh", "-c", backup_script(f"{WORKING}\n{fault}"), "backup", target], capture_output=True)
    assert list(folder.iterdir()) == [target]
    return done.returncode, target


def test_a_whole_backup_replaces_the_old_one_and_is_private(tmp_path):
    status, target = back_up(tmp_path)
    assert (status, target.read_text(), stat.S_IMODE(target.stat().st_mode)) == (0, "the new backup\n", 0o600)


@pytest.mark.parametrize(
    "fault",
    [
        "docker() { return 1; }",
        'mustalah() { echo "damaged" > "$2"; return 1; }',
        'cat() { head -c 5 "$1"; return 1; }',
        'cat() { head -c 5 "$1"; }',
        'cat() { tr n m < "$1"; }',
        "sync() { kill $$; }",
    ],
    ids=["stack down", "check fails", "copy fails", "copy cut short", "copy changed", "interrupted"],
)
def test_the_old_backup_outlives_any_failure(tmp_path, fault):
    status, target = back_up(tmp_path, fault)
    assert (status != 0, target.read_text()) == (True, "the old backup\n")
