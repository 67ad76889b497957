"""Tables of documents give the results that `extract` gives."""

import json
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import mustalah
from mustalah.analysis.analyzer import default_analyzer
from mustalah.errors import InputError
from mustalah.readers.fields import MissingFieldError
from tests.archive.rows import as_results
from tests.articles import ARTICLES, EXAMPLES
from tests.commands import json_lines
from tests.commands import mustalah as run
from tests.extras import require, require_modules
from tests.stack import PATIENCE, clean_environment

COLUMNS = {name: [getattr(one, name) for one in ARTICLES] for name in ("id", "title", "text")}
TEXT = ARTICLES[0].text


@pytest.fixture(params=["pyarrow.table", "pyarrow.record_batch", "pandas.DataFrame", "polars.DataFrame"])
def make_table(request, pa):
    module, function = request.param.split(".")
    require_modules(request.config, module)
    return getattr(import_module(module), function)


def test_each_row_has_its_documents_result(make_table):
    rows = mustalah.analyze_table(make_table(COLUMNS), top=5, explain=True).to_pylist()
    expected = list(default_analyzer().analyze(ARTICLES, top=5, explain=True))
    assert as_results(rows) == expected
    assert [row["topic"] for row in rows] == [one.topic and one.topic.label for one in expected]
    assert {row["error"] for row in rows} == {None}


def test_a_bad_row_fails_alone_and_in_its_place(make_table):
    table = make_table({"id": [7, 8, 9], "text": [TEXT, None, ""], "title": [None, None, None]})
    good, bad, empty = mustalah.analyze_table(table).to_pylist()
    assert [row["id"] for row in (good, bad, empty)] == ["7", "8", "9"]
    assert good["keyphrases"][0]["text"] == mustalah.extract(TEXT).keyphrases[0].text
    assert (bad["keyphrases"], bad["error"]) == (None, "document 2: the field 'text' must be a string, not null")
    assert (empty["keyphrases"], empty["error"]) == ([], None)


def test_columns_are_found_by_their_usual_names_or_as_given(make_table):
    expected = [mustalah.extract(TEXT)]
    assert as_results(mustalah.analyze_table(make_table({"النص": [TEXT]})).to_pylist()) == expected
    table = make_table({"text": ["English"], "ar": [TEXT]})
    assert as_results(mustalah.analyze_table(table, fields={"text": "ar"}).to_pylist()) == expected
    with pytest.raises(MissingFieldError, match=r"no column 'text' \(found: 'ar'\)"):
        mustalah.analyze_table(make_table({"ar": [TEXT]}))
    with pytest.raises(MissingFieldError, match="no column 'head'"):
        mustalah.analyze_table(table, fields={"title": "head"})


def test_an_empty_table_keeps_its_columns_and_a_list_is_refused(pa):
    from mustalah.arrow import RESULT_SCHEMA

    assert mustalah.analyze_table(pa.table({"text": pa.array([], pa.string())})) == RESULT_SCHEMA.empty_table()
    with pytest.raises(InputError, match="not list"):
        mustalah.analyze_table([TEXT])


def test_the_results_go_back_into_pandas_and_polars(pytestconfig, pa):
    require_modules(pytestconfig, "pandas", "polars")
    import pandas as pd
    import polars as pl

    frame = pd.DataFrame({"text": [TEXT, 5, float("nan")], "note": ["a", 1, {}]}, index=[30, 10, 20])
    results = mustalah.analyze_table(frame)
    assert results.to_pandas()["error"].isna().tolist() == [True, False, False]
    phrases = pl.from_arrow(results)["keyphrases"][0].struct.field("text").to_list()
    assert phrases == [one.text for one in mustalah.extract(TEXT).keyphrases]


def test_a_named_index_of_pandas_counts_as_columns(pytestconfig, pa):
    require_modules(pytestconfig, "pandas")
    import pandas as pd

    frame = pd.DataFrame(COLUMNS).head(3)
    indexed = (frame.set_index("id"), frame.set_index("id", drop=False), frame.set_index(["title", "id"]))
    assert [mustalah.analyze_table(one) for one in indexed] == [mustalah.analyze_table(frame)] * 3


def test_a_repeated_column_is_refused_only_if_it_is_read(pytestconfig, pa):
    require_modules(pytestconfig, "pandas")
    import pandas as pd

    makers = (
        lambda names: pa.table([[TEXT]] * 3, names=names),
        lambda names: pd.DataFrame([[TEXT] * 3], columns=names),
    )
    for make in makers:
        with pytest.raises(InputError, match="more than one column 'text'"):
            mustalah.analyze_table(make(["text", "text", "note"]))
        results = mustalah.analyze_table(make(["text", "note", "note"]))
        assert as_results(results.to_pylist()) == [mustalah.extract(TEXT)]


def test_the_spark_example_on_two_executors_equals_extract(pytestconfig, pa, tmp_path):
    require_modules(pytestconfig, "pyspark")
    require(pytestconfig, shutil.which("java") or os.environ.get("JAVA_HOME"), "Java")
    import pyspark

    pa.parquet.write_table(pa.table(COLUMNS), archive := tmp_path / "archive.parquet")
    expected = as_results(json_lines(run("extract", archive, "--format", "jsonl").stdout))
    # A local cluster's workers write under Spark's own folder, so they get one that links to its parts.
    (home := tmp_path / "spark").mkdir()
    for part in ("bin", "jars", "python"):
        (home / part).symlink_to(Path(pyspark.__file__).parent / part)
    (events := tmp_path / "events").mkdir()
    settings = {
        "ui.enabled": "false", "eventLog.enabled": "true", "eventLog.dir": events, "eventLog.compress": "false",
        "eventLog.rolling.enabled": "false", "scheduler.minRegisteredResourcesRatio": 1, "cores.max": 2,
        "scheduler.maxRegisteredResourcesWaitingTime": f"{PATIENCE}s",
    }  # fmt: skip
    command = [home / "bin/spark-submit", "--master", "local-cluster[2,1,1024]"]
    command += [part for name, value in settings.items() for part in ("--conf", f"spark.{name}={value}")]
    environment = clean_environment() | {
        "SPARK_HOME": str(home), "SPARK_LOCAL_IP": "127.0.0.1", "SPARK_LOCAL_DIRS": str(tmp_path),
        "SPARK_SCALA_VERSION": "2.13", "PYSPARK_PYTHON": sys.executable, "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1",
    }  # fmt: skip
    command += [EXAMPLES / "backfill_spark.py", archive, tmp_path / "results"]
    done = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=2 * PATIENCE)
    assert done.returncode == 0, (done.stdout + done.stderr)[-6000:]

    found = as_results(pa.parquet.read_table(tmp_path / "results").to_pylist())
    assert len(expected) == len(ARTICLES)
    assert sorted(found, key=lambda one: one.id) == sorted(expected, key=lambda one: one.id)
    logged = [json.loads(line) for line in next(events.glob("app-*")).read_text().splitlines()]
    tasks = [one for one in logged if one["Event"] == "SparkListenerTaskEnd"]
    writers = [one for one in tasks if one["Task Metrics"]["Output Metrics"]["Records Written"]]
    assert len({one["Task Info"]["Executor ID"] for one in writers}) == 2
