"""Watchlists and stop lists of format 1 keep their meaning now that `politics` and `culture` are narrower."""

import json

import duckdb
import pytest

from mustalah.corpus.stop_lists import read_stop_list, set_stop_list
from mustalah.search.queries import parse
from mustalah.store.collections import Collection
from mustalah.store.store import Store
from mustalah.terminology.stop_lists import Entries
from mustalah.watchlists.shapes import SavedWatchlist
from tests.formats.test_released import FOLDERS, unpack

SPLIT = ("conflict", "crime", "disaster", "society", "weather")
POLITICS = f"(topic:politics OR {' OR '.join(f'topic:{topic}' for topic in SPLIT)})"
WIDENED = {
    "topic:politics": POLITICS,
    "النفط NOT topic:politics": f"النفط NOT {POLITICS}",
    "(النفط)topic:politics(الغاز)": f"(النفط){POLITICS}(الغاز)",
    "موضوع: «Culture» أو topic:sport": "(موضوع: «Culture» OR موضوع:human-interest) أو topic:sport",
    "(" * 15 + "topic:politics" + ")" * 15: "(" * 15 + POLITICS + ")" * 15,
    "NOT النفط " * 20 + "topic:politics": "NOT النفط " * 20 + POLITICS,
}
UNCHANGED = ['source:politics politics "topic:politics" topic:politics-local', 'source:"a topic:politics b"']
TOO_LONG = [
    "NOT (" * 8 + "topic:politics" + ")" * 8,
    "النفط OR " * 199 + "topic:politics",
    "topic:politics".rjust(3_990),
]
STOPS = {"politics": {"add": ["مصدر مسؤول"], "exempt": ["اليوم"]}, "weather": {"add": ["درجة"], "exempt": []}}


def migrated(folder, corpus, queries, *changes, stops=STOPS):
    """The queries and the stop list of a corpus, when the released store has had them."""
    path = unpack(FOLDERS[0], "data", folder) / "store.duckdb"
    with duckdb.connect(path) as sql:
        [(sample,)] = sql.execute("SELECT value FROM records WHERE kind = 'watchlist' LIMIT 1").fetchall()
        [(key,)] = sql.execute("SELECT key FROM records WHERE kind = 'stop-list'").fetchall()
        records = [("stop-list", key, {"add": [], "exempt": [], "topics": stops})]
        for number, query in enumerate(queries):
            own = {"id": f"{number + 1:016x}", "corpus": corpus, "name": f"list {number}", "query": query}
            records.append(("watchlist", own["id"], json.loads(sample) | own))
        sql.execute("DELETE FROM records WHERE kind IN ('watchlist', 'stop-list')")
        rows = [(kind, corpus, key, json.dumps(value).encode()) for kind, key, value in records]
        sql.executemany("INSERT INTO records VALUES (?, ?, ?, ?, 0)", rows)
        for change in changes:
            sql.execute(change)
    with Store(path) as store:
        watchlists = store.get_all(Collection("watchlist", SavedWatchlist), corpus)
        # A widened list can still be changed.
        set_stop_list(store, corpus, read_stop_list(store, corpus))
        return [watchlist.query for watchlist in watchlists], read_stop_list(store, corpus).topics


def test_what_named_a_narrowed_topic_gets_the_topics_split_from_it(tmp_path, caplog):
    queries, stops = migrated(tmp_path, "news", [*WIDENED, *UNCHANGED, *TOO_LONG])

    assert queries == [*WIDENED.values(), *UNCHANGED, *TOO_LONG]
    assert all(map(parse, queries))
    assert caplog.text.count("is too long") == len(TOO_LONG)
    assert stops == dict.fromkeys(("politics", *SPLIT), Entries(**STOPS["politics"])) | {"weather": Entries(["درجة"])}


@pytest.mark.parametrize(
    ("corpus", "change"),
    [
        ("archive", "SELECT 1"),
        ("desk", "UPDATE documents SET topic = 'sport'"),
        ("news", "UPDATE documents SET topic = 'science' WHERE NOT labelled"),
    ],
    ids=["own labels", "the corpus's own model", "the stack's own model"],
)
def test_a_corpus_with_its_own_topics_is_left_alone(tmp_path, corpus, change):
    queries, stops = migrated(tmp_path, corpus, ["topic:politics"], change)
    assert (queries, stops.keys()) == (["topic:politics"], STOPS.keys())


def test_a_label_that_documents_were_given_stays_apart(tmp_path):
    change = "UPDATE documents SET topic = 'Crime' WHERE topic = 'health' AND labelled"
    long = {"politics": {"add": [f"المادة {number}" for number in range(4_500)], "exempt": []}}
    queries, stops = migrated(tmp_path, "news", ["topic:politics"], change, stops=long)
    assert queries == [POLITICS.replace(" OR topic:crime", "")]
    assert stops.keys() == {"politics", *SPLIT} - {"crime"}
