import hashlib
import json
import lzma
import subprocess
import sys
from pathlib import Path

import pytest

from labels import layout

ROOT = Path(__file__).parents[1]
ANT_FILE = """<DOC>
<TITLE>ميناء جديد & رصيفان</TITLE>
<TIME>Thu, 17 May 2018 18:44:31 +0400</TIME>
<TEXT>
افتتح  الميناء اليوم.

 وصلت أول سفينة.
</TEXT>
</DOC>"""
ANT_TEXT = "افتتح الميناء اليوم.\nوصلت أول سفينة."


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows).encode()


def test_labels_are_joined_to_the_public_files_and_missing_articles_are_counted(tmp_path, monkeypatch):
    id = f"ant-{hashlib.sha256(ANT_TEXT.encode()).hexdigest()[:10]}"
    labels = lzma.compress(lines({"id": id, "topic": "economy"}, {"id": "ant-0", "topic": "sport"}))
    for name, content in {"ant/BBC/economy/1.txt": ANT_FILE.encode(), "labels/topics/ant.jsonl.xz": labels}.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(content)
    monkeypatch.setattr(layout, "REFERENCE", tmp_path / "labels")
    with pytest.raises(SystemExit, match="lacks 1 articles"):
        layout.main(tmp_path / "ant", tmp_path / "sanad", tmp_path / "data")
    assert json.loads(lzma.decompress((tmp_path / "data/topics/ant.jsonl.xz").read_bytes())) == {
        "id": id,
        "title": "ميناء جديد & رصيفان",
        "text": ANT_TEXT,
        "source": "BBC",
        "published": "2018-05-17T18:44:31+04:00",
        "topic": "economy",
    }


def test_the_scorer_runs_alone(tmp_path):
    (tmp_path / "gold").write_bytes(
        lines(*({"id": id, "story": story} for id, story in zip("abc", "112", strict=True)))
    )
    (tmp_path / "found").write_bytes(lines({"id": "x", "documents": ["a", "b", "c"]}))
    command = [sys.executable, "-I", ROOT / "benchmarks/score.py", "stories", tmp_path / "gold", tmp_path / "found"]
    scores = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert scores == {"documents": 3, "b_cubed": round(10 / 14, 4), "pairwise": 0.5}
