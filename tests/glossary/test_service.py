import json

from mustalah.text.documents import Document
from tests.feeds.site import Site
from tests.stack import until

STORY = "قال الرئيس الأمريكي دونالد {} إن القطاع الخاص ينمو"
DOCUMENTS = [Document(STORY.format(name), id=str(n)) for n, name in enumerate(("ترامب", "ترامب", "ترمب"))]


def test_a_merge_shows_at_once_in_terms_search_and_watchlists(stack, corpus):
    path = f"/v1/corpora/{corpus}"

    def items(route, **params):
        return stack.http.get(f"{path}/{route}", params=params).json()["items"]

    def documents_of_name():
        return {term["text"]: term["documents"] for term in items("terms", measure="frequency")}["دونالد ترامب"]

    stack.add(DOCUMENTS, corpus)
    [suggestion] = items("glossary/suggestions")
    assert documents_of_name() == 2
    with Site() as site:
        hook = {"url": site.put("/in"), "on": ["match"]}
        stack.http.post(f"{path}/watchlists", json={"name": "a", "query": "ترامب", "webhook": hook})
        decision = {"action": "merge", "terms": [suggestion["term"]], "into": suggestion["into"]}
        [entry] = stack.http.post(f"{path}/glossary", json=decision).json()["items"]
        assert (entry["text"], entry["key"], entry["status"], entry["aliases"]) == (
            "ترامب",
            "ترامب",
            "undecided",
            ["ترمب"],
        )
        assert documents_of_name() == len(items("documents", q="ترمب")) == len(items("concordance", term="ترمب")) == 3
        stack.add([Document(STORY.format("ترمب"), id="new")], corpus)
        assert json.loads(until(lambda: site.visits)[0].body)["documents"][0]["id"] == "new"
    stack.http.post(f"{path}/glossary", json={"action": "split", "terms": ["ترمب"]})
    assert documents_of_name() == 2
    assert items("glossary") == []


def test_mistakes_are_named(stack, corpus):
    path = f"/v1/corpora/{corpus}/glossary"
    assert stack.http.get(path).status_code == stack.http.get(f"{path}/suggestions").status_code == 404
    for route, body, status, code in (
        ("/undo", {"change": "0"}, 404, "change_not_found"),
        ("", {"action": "merge", "terms": ["نفط"], "into": "زيت", "cautious": True}, 409, "merge_into_unknown"),
        ("", {"action": "describe", "terms": ["نفط"], "equivalents": {"English": ["oil"]}}, 422, "language_tag"),
    ):
        response = stack.http.post(path + route, json=body)
        assert (response.status_code, response.json()["code"]) == (status, code)
    for body, cause in (({"action": "hide", "terms": ["نفط"]}, "action"), ({"action": "reject", "terms": []}, "terms")):
        response = stack.http.post(path, json=body)
        assert (response.status_code, cause in response.json()["detail"]) == (422, True)


def test_the_commands_decide_and_export(stack, corpus, tmp_path):
    def run(*arguments):
        done = stack.run("glossary", *arguments, "--corpus", corpus)
        assert done.returncode == 0, done.stderr
        return done.stdout

    stack.add(DOCUMENTS, corpus)
    (tmp_path / "terms.txt").write_text("القطاع الخاص\n\nالبنك المركزي\n", "cp1256")
    assert "ترمب" in run("suggest")
    run("merge", "ترمب", "--into", "ترامب")
    run("approve", "--file", tmp_path / "terms.txt")
    run("reject", "البنك المركزي")
    assert json.loads(run("list", "--status", "rejected", "--json"))["text"] == "البنك المركزي"
    for exported in (run("export"), run("export", "--format", "csv")):
        assert [term in exported for term in ("القطاع الخاص", "البنك المركزي", "ترامب")] == [True, False, False]
    stack.add([Document("ينمو القطاع الخاص")], f"{corpus}-other")
    terms = run("terms", "--against", f"{corpus}-other")
    assert terms.index("دونالد ترامب") < terms.index("approved")
    assert run("concordance", "ترمب", "--sort", "before").count("«") == 3
    run("describe", "ترمب", "--equivalent", "en=Trump", "--note", "رئيس")
    run("describe", "ترمب", "--equivalent", "fr=Trump", "--equivalent", "de=Trump")
    run("describe", "ترمب", "--equivalent", "de=")
    undoing = stack.run("glossary", "reject", "ترمب", "القطاع الخاص", "--corpus", corpus).stderr
    run("undo", undoing.split()[-3])
    found = stack.client.term(corpus, "لترمب")
    assert (found.text, found.status, found.equivalents) == ("ترامب", "undecided", {"en": ["Trump"], "fr": ["Trump"]})
    assert run("export", "--format", "synonyms").splitlines()[1:] == ["ترامب, ترمب"]


def test_tokens_have_lemmas_and_offsets_into_the_text_as_given(stack):
    text = "😀 وبالشركاتِ الكبرى في 2026"
    tokens = stack.http.post("/v1/tag", json={"text": text}).json()["tokens"]
    assert [token["text"] for token in tokens] == [text[token["start"] : token["end"]] for token in tokens]
    assert [token["text"] for token in tokens] == text.split()
    assert [word["lemma"] for word in tokens[1]["words"]] == ["و", "ب", "شركة"]
    assert stack.http.post("/v1/tag", json={"text": ""}).json()["tokens"] == []
    assert stack.http.post("/v1/tag", json={"title": 3}).status_code == 422
    assert stack.http.post("/v1/tag", json={"text": "a" * 1_000_001}).status_code == 422
