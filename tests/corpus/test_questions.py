"""Every question is the same in Python, the client, HTTP and the command line."""

import json
import subprocess
import sys
from datetime import UTC, date, datetime
from functools import partial

import msgspec
import pytest
from typer.testing import CliRunner

from mustalah.analysis.analyzer import Analyzer
from mustalah.corpus.api import explore, terms
from mustalah.corpus.explorer import Explorer
from mustalah.corpus.questions import QUESTIONS, ConcordanceQuestion, DocumentsQuestion
from mustalah.errors import InputError, MustalahError
from mustalah.text.documents import Document
from mustalah_services.cli import load_commands
from tests.articles import ARTICLES
from tests.commands import json_lines
from tests.corpus.building import commit

SECTOR, CORPUS = "القطاع الخاص", "asked-articles"
SPELLINGS = [
    Document(
        f"قال الرئيس الأمريكي دونالد {name} إن الاتفاق قريب.",
        id=f"t{n}",
        published=datetime(2026, 11, 13, n, tzinfo=UTC),
    )
    for n, name in enumerate(["ترامب"] * 4 + ["ترمب"] * 3)
]
FOLLOW_UP = Document("عاد دونالد ترامب فنفى قرب الاتفاق.", id="t/0", published=datetime(2026, 11, 13, 9, tzinfo=UTC))
DOCUMENTS = [*ARTICLES, *SPELLINGS, FOLLOW_UP]
STORY = "the largest story's id"
# A method with its options, and the command that means the same.
CASES = [
    ("terms", {}, ["terms"]),
    ("term", {"term": f"وب{SECTOR}"}, ["term", f"وب{SECTOR}"]),
    ("terms", {"measure": "hybrid", "topic": "sport"}, ["terms", "--measure", "HYBRID", "--topic", "sport"]),
    (
        "terms",
        {"top": 5, "until": "2026-11-16", "single_words": True, "min_frequency": 2, "use_stop_list": False},
        ["terms", "--top", "5", "--until", "2026-11-16", "--single-words", "--min-frequency", "2", "--no-stop-list"],
    ),
    ("termbase", {"top": 9, "undecided": True}, ["termbase", "--top", "9", "--undecided"]),
    ("keyphrases", {"top": 7}, ["keyphrases", "--top", "7"]),
    ("trends", {"window": "7d"}, ["trends", "--window", "7d"]),
    ("trends", {"since": "2026-11-12"}, ["trends", "--since", "2026-11-12"]),
    ("brief", {"window": "7d", "top": 3, "lang": "en"}, ["brief", "--window", "7d", "--top", "3", "--lang", "en"]),
    ("timeline", {"term": SECTOR, "interval": "week"}, ["timeline", "--term", SECTOR, "--interval", "week"]),
    (
        "concordance",
        {"term": SECTOR, "sort": "after", "limit": 3},
        ["concordance", SECTOR, "--sort", "after", "--top", "3"],
    ),
    ("documents", {"query": f'"{SECTOR}"', "since": "2026-11-14"}, ["search", f'"{SECTOR}"', "--since", "2026-11-14"]),
    ("entities", {"type": "person", "window": "30d"}, ["entities", "--type", "person", "--window", "30d"]),
    ("entity", {"key": "دونالد ترامب", "top": 3}, ["entity", "دونالد ترامب", "--top", "3"]),
    ("terms", {"entity": "دونالد ترامب"}, ["terms", "--entity", "دونالد ترامب"]),
    ("documents", {"query": "دونالد", "fold": True}, ["search", "دونالد", "--fold"]),
    ("stories", {"top": 0}, ["stories", "--top", "0"]),
    ("story", {"id": STORY}, ["story", STORY]),
    ("related", {"id": "t/0"}, ["related", "t/0"]),
    ("facets", {"since": "2026-11-14"}, ["facets", "--since", "2026-11-14"]),
    ("suggestions", {}, ["glossary", "suggest"]),
]


@pytest.fixture(scope="module")
def explorer():
    with explore(DOCUMENTS) as corpus:
        yield corpus


@pytest.fixture(scope="module")
def file(stack, tmp_path_factory):
    stack.add(DOCUMENTS, CORPUS)
    path = tmp_path_factory.mktemp("asked") / "articles.jsonl"
    path.write_bytes(msgspec.json.Encoder().encode_lines(DOCUMENTS))
    return str(path)


def run(*arguments):
    return CliRunner().invoke(load_commands(), list(arguments), catch_exceptions=False)


def test_every_question_has_a_case():
    assert {name for name, _, _ in CASES} == {kind.name() for kind in QUESTIONS}


@pytest.mark.parametrize(("name", "options", "command"), CASES, ids=[case[0] for case in CASES])
def test_every_interface_gives_the_same_answer(explorer, stack, file, name, options, command):
    if STORY in command:
        options = {"id": explorer.stories()[0].id}
        command = [name, options["id"]]
    answer = getattr(explorer, name)(**options)
    assert answer
    assert getattr(stack.client, name)(CORPUS, **options) == answer

    [kind] = [kind for kind in QUESTIONS if kind.name() == name]
    params = {{"query": "q", "use_stop_list": "stop_list"}.get(key, key): value for key, value in options.items()}
    path = kind.path().format(key=params.pop("key", ""), id=params.pop("id", ""))
    body = stack.http.get(f"/v1/corpora/{CORPUS}/{path}", params=params).json()
    expected = json.loads(msgspec.json.encode(answer if kind.item_type() else [answer]))
    assert body.get("items", [body]) == expected

    remote = ["--corpus", CORPUS, "--url", stack.url]
    for about in ([file], remote):
        assert json_lines(run(*command, *about, "--json").stdout) == expected
    for output_format in () if name == "brief" else ("table", "csv"):
        assert len(run(*command, *remote, "--format", output_format).stdout.splitlines()) > len(expected)


def test_keyness_compares_with_files_or_with_another_corpus(stack, file, corpus, tmp_path):
    others, path = [article for article in ARTICLES if article.topic != "sport"], tmp_path / "others.jsonl"
    stack.add(others, corpus)
    path.write_bytes(msgspec.json.Encoder().encode_lines(others))
    expected = msgspec.to_builtins(terms(DOCUMENTS, 5, measure="keyness", against=others))
    for about in ([file, "--against", str(path)], ["--corpus", CORPUS, "--url", stack.url, "--against", corpus]):
        assert json_lines(run("terms", *about, "--top", "5", "--measure", "keyness", "--json").stdout) == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["trends"], "either PATH... or --corpus"),
        (["trends", "a.txt", "--corpus", "news"], "either PATH... or --corpus"),
        (["terms", "--corpus", "news", "--stop-list", "stop.txt"], "--stop-list goes with PATH"),
        (["facets", "a.txt", "--url", "localhost"], "--url goes with --corpus"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(arguments, message):
    result = run(*arguments)
    assert (result.exit_code, message in result.output) == (2, True)


def test_a_time_may_be_a_date_a_datetime_or_text(explorer):
    assert explorer.facets(until=date(2026, 11, 16)) == explorer.facets(until="2026-11-16") != explorer.facets()
    assert explorer.facets(since=datetime.min.replace(tzinfo=UTC)) == explorer.facets()


def test_since_starts_the_window_of_trends(explorer):
    week = explorer.trends(window="7d", until="2026-11-18")
    assert explorer.trends(since="2026-11-12", until="2026-11-18") == week != explorer.trends(until="2026-11-18")


def test_a_wrong_question_is_refused_before_any_document_is_read():
    with pytest.raises(InputError, match="can't rank single words"):
        terms(iter(lambda: pytest.fail("a document was read"), None), measure="llr", single_words=True)


@pytest.mark.parametrize("question", [DocumentsQuestion(), ConcordanceQuestion(SECTOR)], ids=["documents", "lines"])
def test_a_page_ends_early_by_bytes_and_the_next_goes_on_from_there(store, question):
    sizes = [10, 10, 5_000, 10, 700, 700, 700]
    documents = [Document(SECTOR, title="x" * size, id=str(n)) for n, size in enumerate(sizes)]
    store.commit([commit(documents, range(1, 8))])
    corpus, pages, start = Explorer(store, "news", page_bytes=2_500), [], 0
    while start is not None:
        page = corpus.encode_answer(msgspec.structs.replace(question, start=start))
        pages.append([item["id"] for item in json.loads(page.content)])
        start = page.next
    assert pages == [["6", "5"], ["4", "3"], ["2"], ["1", "0"]]


def test_huge_documents_come_a_few_at_a_time(stack, corpus):
    stack.add([Document(f"{SECTOR}{' ' * 3_000_000}{n}", id=str(n)) for n in range(5)], corpus)
    page = stack.http.get(f"/v1/corpora/{corpus}/documents").json()
    assert (len(page["items"]), page["next"]) == (2, "2")
    assert sorted(document.id for document in stack.client.documents(corpus)) == list("01234")


def test_a_lone_phrase_to_keep_is_not_taken_letter_by_letter():
    found = terms(["قال النبي عليه السلام ذلك"], measure="frequency", stop_list=False, keep="عليه السلام")
    assert "عليه السلام" in [term.text for term in found]


def test_the_client_and_the_commands_load_nothing_heavy():
    code = "import sys, mustalah_services.client, mustalah_services.cli as c; c.load_commands(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "mustalah.corpus.questions" in loaded
    assert not {"numpy", "numba", "duckdb", "redis", "fastapi"} & set(loaded)


def test_topics_are_checked_against_the_model_that_applies(stack, corpus, tmp_path):
    labels = {"economy": "اقتصاد", "sport": "رياضة", "religion": "دين"}
    archive = [msgspec.structs.replace(one, topic=labels[one.topic]) for one in ARTICLES if one.topic in labels]
    (tmp_path / "archive.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(archive))
    run("train", "topics", str(tmp_path / "archive.jsonl"), "--out", str(tmp_path))
    unlabelled = [one.text for one in ARTICLES if one.topic == "economy"]

    def check(ask, unused, unknown):
        assert ask(topic=unused) == []
        with pytest.raises(MustalahError, match=f"no topic is named '{unknown}'.*{unused}") as refusal:
            ask(topic=unknown)
        assert refusal.value.code == "unknown_topic"

    check(partial(terms, unlabelled), "sport", "رياضة")
    check(partial(terms, unlabelled, analyzer=Analyzer(tmp_path)), "رياضة", "sport")
    stack.add(unlabelled, corpus)
    check(partial(stack.client.terms, corpus), "sport", "رياضة")
    stack.client.set_model(corpus, [tmp_path / "topics.npz"])
    check(partial(stack.client.terms, corpus), "رياضة", "sport")
    assert stack.client.terms(corpus, topic="economy"), "what is filed stays valid"
