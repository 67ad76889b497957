import threading
from concurrent.futures import ThreadPoolExecutor

from mustalah.answers import EncodedAnswer
from mustalah.corpus.cache import AnswerCache
from mustalah.corpus.explorer import Explorer
from mustalah.store.commits import JobRecord
from mustalah.text.documents import Document
from tests.corpus.building import commit, delete_document

SECTOR = "القطاع الخاص"


def test_a_repeated_query_may_lag_a_running_job_but_never_a_finished_one(store):
    corpus, job = Explorer(store, "news", AnswerCache(store, patience=3600)), JobRecord("j", 3)
    for position, expected in enumerate([1, 1, 3]):
        store.commit([commit([Document(SECTOR, id=str(position))], [position + 1], job=job, start=position)])
        assert [term.frequency for term in corpus.terms(measure="frequency")] == [expected]
    delete_document(store, "news", "0", 4)
    assert [term.frequency for term in corpus.terms(measure="frequency")] == [2]


def test_an_answer_follows_the_corpus_that_it_compares_with(store):
    store.commit([commit([Document(SECTOR, id="a")], [1]), commit([Document("البنك المركزي", id="b")], [2], "other")])
    corpus = Explorer(store, "news", AnswerCache(store))
    before = corpus.terms(measure="keyness", against="other")
    store.commit([commit([Document(SECTOR, id="c")], [3], "other")])
    after = corpus.terms(measure="keyness", against="other")
    assert before != after == Explorer(store, "news").terms(measure="keyness", against="other")


def test_identical_questions_share_one_computation_and_others_do_not_wait(store):
    store.commit([commit([Document(SECTOR, id="a")], [1])])
    cache, computed, together, release = AnswerCache(store), [], threading.Barrier(9), threading.Event()

    def compute():
        computed.append(release.wait(60))
        return EncodedAnswer(b"slow")

    def ask():
        together.wait()
        return cache.get("news", "slow", compute).content

    with ThreadPoolExecutor(8) as threads:
        asked = [threads.submit(ask) for _ in range(8)]
        together.wait()
        assert cache.get("news", "quick", lambda: EncodedAnswer(b"quick")).content == b"quick"
        release.set()
    assert ([one.result() for one in asked], computed) == ([b"slow"] * 8, [True])
