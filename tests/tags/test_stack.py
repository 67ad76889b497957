import io
import zipfile

import msgspec
import pytest

from mustalah import Analyzer
from mustalah.analysis.own_model import MAX_UNPACKED_BYTES
from mustalah.model_files import BUNDLED
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.commands import json_lines, mustalah
from tests.stack import Stack
from tests.tags.archive import VOCABULARY_PATH, archive, story
from tests.tags.test_importing import TABLE, TURTLE

STORY = story("كرة السلة", "بيروت", 99_999)


def upload(stack, corpus, **files):
    form = [("file", (f"{name}.npz", content)) for name, content in files.items()]
    return stack.http.put(f"/v1/corpora/{corpus}/model", files=form)


def tag_ids(stack, corpus, text):
    return [tag.id for tag in stack.client.extract(text, corpus=corpus).tags]


def test_an_imported_vocabulary_tags_jobs_and_extracts_of_its_corpus_only(stack, corpus):
    assert "12 tags" in stack.run("vocabulary", "import", VOCABULARY_PATH, "--corpus", corpus).stdout
    expected = [result.tags for result in Analyzer(vocabulary=VOCABULARY_PATH).analyze(ARTICLES)]
    assert [result.tags for result in stack.add(ARTICLES, corpus)] == expected
    assert stack.client.extract(ARTICLES[0], corpus=corpus).tags == expected[0]
    assert stack.http.get(f"/v1/corpora/{corpus}/documents/economy-1").json()["result"]["tags"][0]["id"] == "energy"
    assert stack.client.extract(ARTICLES[0]).tags is None
    assert stack.add(ARTICLES[:1], f"{corpus}-other")[0].tags is None

    exported = stack.run("vocabulary", "export", "--corpus", corpus).stdout
    assert '"quran","القرآن الكريم","القرآن"' in exported
    assert len(list(stack.client.pages(f"/v1/corpora/{corpus}/vocabulary", dict, limit=5))) == 12
    assert stack.run("vocabulary", "remove", "--corpus", corpus).returncode == 0
    assert stack.add(ARTICLES[:1], corpus)[0].tags is None


def test_a_vocabulary_comes_in_any_form_and_a_faulty_one_changes_nothing(stack, corpus):
    path = f"/v1/corpora/{corpus}/vocabulary"
    for request, expected in (
        ({"content": TABLE.encode("cp1256")}, "1"),
        ({"files": {"file": ("tags.ttl", TURTLE.encode())}}, "https://tags.example/1"),
        ({"json": {"items": [{"id": "us", "label": "أمريكا"}]}}, "us"),
    ):
        assert stack.http.put(path, **request).status_code == 200
        assert tag_ids(stack, corpus, "وصل الوفد إلى أمريكا.") == [expected]
    for request, message in (
        ({"content": (TABLE + "1,القارة,\n").encode()}, "row 2 and row 4"),
        ({"json": {"items": [{"id": "1", "label": "مصر"}, {"id": "1", "label": "ليبيا"}]}}, "entry 1 and entry 2"),
        ({"json": {"items": []}}, "no entries"),
        ({"content": b"\x89PNG\r\n"}, "not supported"),
    ):
        refusal = stack.http.put(path, **request)
        assert refusal.status_code == 422
        assert message in refusal.json()["detail"]
    assert tag_ids(stack, corpus, "وصل الوفد إلى أمريكا.") == ["us"]


def test_a_corpus_that_doesnt_exist_has_nothing(stack, corpus):
    for method, path in (("GET", "vocabulary"), ("GET", "model"), ("GET", "corrections"), ("DELETE", "model")):
        assert stack.http.request(method, f"/v1/corpora/{corpus}/{path}").status_code == 404


def test_a_corpus_uses_its_own_model_until_that_is_removed(stack, corpus, tag_model, tmp_path):
    desks = [msgspec.structs.replace(one, topic=one.keyphrases[0]) for one in archive(90)]
    (tmp_path / "desks.jsonl").write_bytes(msgspec.json.Encoder().encode_lines(desks))
    model = tmp_path / "model"
    assert mustalah("train", "topics", tmp_path / "desks.jsonl", "--out", model).returncode == 0
    for file in (tag_model / "tags.npz", BUNDLED / "keyphrases.npz", BUNDLED / "background.npz"):
        (model / file.name).write_bytes(file.read_bytes())

    assert stack.run("model", "upload", model, "--corpus", corpus).returncode == 0
    [local] = Analyzer(model).analyze([STORY])
    assert local.topics[0].label == "ملف الرياضة"
    assert stack.add([STORY], corpus) == [local] == [stack.client.extract(STORY, corpus=corpus)]
    assert "topics" in stack.run("model", "show", "--corpus", corpus).stdout

    assert stack.run("model", "remove", "--corpus", corpus).returncode == 0
    assert stack.add([STORY], corpus) == [stack.client.extract(STORY)]


def test_a_model_that_cant_work_is_refused_and_the_old_one_stays(stack, corpus, tag_model):
    good = (tag_model / "tags.npz").read_bytes()
    assert upload(stack, corpus, tags=good).status_code == 200
    swollen = io.BytesIO()
    with zipfile.ZipFile(swollen, "w") as file:
        file.writestr("header.npy", b"")
        file.filelist[0].file_size = MAX_UNPACKED_BYTES + 1
    for files, message in (
        ({"tags": good[:-100]}, "tags.npz is damaged"),
        ({"tags": good[:500] + bytes(200) + good[700:]}, "damaged"),
        ({"topics": good}, "not the model parts"),
        ({"tags": (BUNDLED / "topics.npz").read_bytes()}, "tags.npz is damaged"),
        ({"tags": swollen.getvalue()}, "larger than the limit"),
        ({"keyphrases": good}, "needs the background.npz"),
        ({"tagger": good}, "whole stack"),
        ({"other": good}, "at most one each"),
        ({}, "must be a form"),
    ):
        refusal = upload(stack, corpus, **files)
        assert refusal.status_code == 422
        assert message in refusal.json()["detail"]
        assert "/tmp" not in refusal.json()["detail"]
    assert stack.add([STORY], corpus)[0].tags


def test_a_merge_in_the_glossary_reaches_tags_and_can_be_undone(stack, corpus):
    path, text = f"/v1/corpora/{corpus}", "وصل ترمب إلى العاصمة."
    stack.http.put(f"{path}/vocabulary", content="id,label\nt,ترامب\n".encode()).raise_for_status()
    assert tag_ids(stack, corpus, text) == []
    stack.http.post(f"{path}/glossary", json={"action": "merge", "terms": ["ترمب"], "into": "ترامب"}).raise_for_status()
    assert tag_ids(stack, corpus, text) == [tag.id for tag in stack.add([text], corpus)[0].tags] == ["t"]
    stack.http.post(f"{path}/glossary", json={"action": "split", "terms": ["ترمب"]}).raise_for_status()
    assert tag_ids(stack, corpus, text) == []


def test_corrections_are_kept_replaced_exported_and_removed(stack, corpus):
    path = f"/v1/corpora/{corpus}/corrections"
    stack.http.put(f"/v1/corpora/{corpus}/vocabulary", content=VOCABULARY_PATH.read_bytes()).raise_for_status()
    stack.add(ARTICLES[:3], corpus)
    stack.http.post(path, json={"id": "economy-1", "tags": ["books"]}).raise_for_status()
    kept = stack.http.post(path, json={"id": "economy-1", "tags": ["energy", "الطاقه النظيفه", "الكهرباء"]}).json()
    assert kept["tags"] == [{"id": "energy", "label": "الطاقة المتجددة"}, {"id": None, "label": "الكهرباء"}]
    stack.http.post(path, json={"id": "economy-1", "topic": "energy"}).raise_for_status()
    stack.http.post(path, json={"id": "a/b", "text": "نص من خارج المدونة", "tags": ["ai"]}).raise_for_status()
    assert stack.run("corrections", "add", "sport-1", "football", "--corpus", corpus).returncode == 0
    stack.http.put(f"/v1/corpora/{corpus}/vocabulary", content="id,label\nenergy,الطاقة\n".encode()).raise_for_status()

    outside, economy, sport = json_lines(stack.run("corrections", "export", "--corpus", corpus).stdout)
    assert (economy["text"], economy["topic"]) == (ARTICLES[0].text, "energy")
    assert [one["keyphrases"] for one in (outside, economy, sport)] == [
        ["الذكاء الاصطناعي"],
        ["الطاقة", "الكهرباء"],
        ["كرة القدم"],
    ]

    assert stack.run("corrections", "remove", "a/b", "--corpus", corpus).returncode == 0
    stack.client.delete_document(corpus, "sport-1")
    assert [one["id"] for one in stack.client.pages(path, dict, limit=1)] == ["economy-1"]
    assert "economy-1" in stack.run("corrections", "list", "--corpus", corpus).stdout
    assert stack.http.delete(path, params={"id": "sport-1"}).status_code == 404


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ({"id": "nowhere", "tags": ["أ"]}, 404, "send its text"),
        ({"id": "economy-1"}, 422, "needs `tags`"),
        ({"tags": ["أ"]}, 422, "needs the `id`"),
        ({"id": "economy-1", "tags": [" "]}, 422, "$.tags[0]"),
        ({"id": "economy-1", "tags": "أ"}, 422, "$.tags"),
    ],
)
def test_a_faulty_correction_is_explained(stack, corpus, body, status, message):
    stack.add(ARTICLES[:1], corpus)
    refusal = stack.http.post(f"/v1/corpora/{corpus}/corrections", json=body)
    assert refusal.status_code == status
    assert message in refusal.json()["detail"]


def test_a_thesaurus_keeps_its_hierarchy_and_a_shared_label_is_corrected_by_id(stack, corpus):
    path, table = f"/v1/corpora/{corpus}", "id,label,aliases,broader\r\n1,هجرة,,\r\n2,هجرة,,1\r\n"
    stack.http.put(f"{path}/vocabulary", content=table.encode()).raise_for_status()
    assert [entry["broader"] for entry in stack.http.get(f"{path}/vocabulary").json()["items"]] == [[], ["1"]]
    assert stack.http.get(f"{path}/vocabulary", params={"format": "csv"}).text.split()[-1] == '"2","هجرة","","1"'
    refusal = stack.http.post(f"{path}/corrections", json={"text": "نص عن الهجرة", "tags": ["هجرة"]})
    assert (refusal.status_code, refusal.json()["code"]) == (422, "ambiguous_tag")
    stack.http.post(f"{path}/corrections", json={"text": "نص عن الهجرة", "tags": ["2"]}).raise_for_status()
    assert stack.http.get(f"{path}/corrections", params={"format": "jsonl"}).json()["keyphrases"] == ["2"]


def test_the_next_training_learns_from_corrections_and_keeps_the_corpuss_ids(stack, corpus, tmp_path):
    assert mustalah("train", "tags", ARTICLES_PATH, "--out", tmp_path / "first").returncode == 0
    upload(stack, corpus, tags=(tmp_path / "first" / "tags.npz").read_bytes()).raise_for_status()
    ids = {tag.label: tag.id for tag in stack.add(ARTICLES[:1], corpus)[0].tags}
    correction = {"id": "economy-1", "tags": [ids["الطاقة المتجددة"], "طاقة الرياح"]}
    stack.http.post(f"/v1/corpora/{corpus}/corrections", json=correction).raise_for_status()

    run = stack.run("train", "tags", ARTICLES_PATH, "--corpus", corpus, "--out", tmp_path / "next")
    assert "21 documents, 1 of them corrections" in run.stdout, run.stderr
    learnt = {entry.label: entry.id for entry in Analyzer(tmp_path / "next").assigner.entries}
    assert learnt["الطاقة المتجددة"] == ids["الطاقة المتجددة"]
    assert "طاقة الرياح" in learnt
    assert "شبكة الكهرباء" not in learnt


def test_a_backup_brings_back_the_model_the_vocabulary_and_the_corrections(stack, corpus, tag_model, tmp_path):
    path = f"/v1/corpora/{corpus}"
    upload(stack, corpus, tags=(tag_model / "tags.npz").read_bytes()).raise_for_status()
    stack.http.put(f"{path}/vocabulary", content="id,label,aliases\ns,رياضة,ملف الرياضة\n".encode()).raise_for_status()
    before = stack.add([STORY], corpus)
    assert [tag.id for tag in before[0].tags] == ["s"]
    stack.http.post(f"{path}/corrections", json={"id": STORY.id, "tags": ["s"]}).raise_for_status()
    stack.client.back_up(tmp_path / "backup")

    restored = Stack(tmp_path / "restored")
    run = restored.run("restore", tmp_path / "backup")
    assert run.returncode == 0, run.stderr
    with restored:
        assert restored.add([STORY], corpus) == before
        assert restored.http.get(f"{path}/corrections").json() == stack.http.get(f"{path}/corrections").json()
