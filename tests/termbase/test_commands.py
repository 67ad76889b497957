"""From a folder to a termbase, as a translator goes."""

import io
import shutil
from pathlib import Path

import pytest
from openpyxl import load_workbook
from translate.storage.tbx import tbxfile
from typer.testing import CliRunner

from mustalah.errors import InputError
from mustalah.glossary.importing import read_entries
from mustalah.readers import read_documents
from mustalah_services.cli import load_commands
from tests.readers.pdfs import Typesetter

DOCUMENTS = Path(__file__).parents[2] / "examples/documents"
MRI = "التصوير بالرنين المغناطيسي"


def run(*arguments):
    result = CliRunner().invoke(load_commands(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def rows(file):
    header, *values = load_workbook(file).active.values
    return {row[0]: dict(zip(header, row, strict=True)) for row in values}


def review(path, changes):
    book = load_workbook(path)
    header = [cell.value for cell in book.active[1]]
    for row in book.active.iter_rows(min_row=2):
        for column, value in changes.get(row[0].value, {}).items():
            row[header.index(column)].value = value
    book.save(path)


@pytest.fixture(scope="module", autouse=True)
def _own_settings(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
        yield


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """A reviewed sheet, in the folder of its documents."""
    folder = shutil.copytree(DOCUMENTS, tmp_path_factory.mktemp("work") / "documents")
    run("terms", folder, "--top", "8", "--out", sheet := folder / "terms.xlsx")
    changes = {
        MRI: {"decision": "معتمد", "subject": "أشعة"},
        "الفحوص التصويرية": {"decision": "approved", "term": "الفحص التصويري", "equivalent (en)": "imaging test"},
        "الملف الطبي": {"decision": "rejected"},
        "الأوعية الدموية": {"note": "اسأل الطبيب"},
    }
    review(sheet, changes)
    return sheet


def test_the_sheet_is_right_to_left_with_a_list_of_decisions_and_what_the_text_says(reviewed):
    sheet, found = load_workbook(reviewed).active, rows(reviewed)
    [choices] = sheet.data_validations.dataValidation
    assert sheet.sheet_view.rightToLeft
    assert (choices.formula1, "B2" in choices, sheet["B1"].value) == ('"approved,rejected,undecided"', True, "decision")
    assert (found[MRI]["equivalent (en)"], found[MRI]["frequency"], found[MRI]["documents"]) == ("MRI", 2, 1)
    assert f"{MRI} (MRI)" in found[MRI]["context"]
    assert found[MRI]["file"].endswith("imaging.txt")
    assert found["التصوير المقطعي المحوسب"]["equivalent (en)"] == "CT"
    assert found["الجرعة الإشعاعية"]["definition"] == "مقدار الطاقة التي يمتصها الجسم من الأشعة"
    assert found["المنشأة الصحية"]["definition"] == "كل مكان معد لفحص المرضى أو علاجهم"


def test_a_pdfs_term_has_its_page(tmp_path):
    setter = Typesetter()
    pages = ["هذه مقدمة قصيرة لا تقول شيئا."], ["تعتمد القرى على الطاقة الشمسية في الري."]
    (tmp_path / "a.pdf").write_bytes(setter.pdf(*map(setter.lines, pages)))
    found = rows(io.BytesIO(run("terms", tmp_path, "--format", "xlsx").stdout_bytes))["الطاقة الشمسية"]
    assert (found["file"], found["page"]) == (f"{tmp_path.name}/a.pdf", 2)


def test_the_reviewed_sheet_becomes_tbx(reviewed, tmp_path):
    run("glossary", "export", reviewed, "--out", tmp_path / "terms.tbx")
    pairs = {unit.source: unit.target for unit in tbxfile.parsefile(str(tmp_path / "terms.tbx")).units}
    assert pairs == {MRI: "MRI", "الفحص التصويري": "imaging test"}


def test_extracting_again_leaves_out_what_is_decided_and_keeps_notes(reviewed, tmp_path):
    run("terms", reviewed.parent, "--top", "8", "--reviewed", reviewed, "--no-glossed", "--out", tmp_path / "2.xlsx")
    found = rows(tmp_path / "2.xlsx")
    assert len(found) == 8
    assert found.keys().isdisjoint([MRI, "الفحوص التصويرية", "الفحص التصويري", "الملف الطبي"])
    assert found["الأوعية الدموية"]["note"] == "اسأل الطبيب"


def check_refused(path, *command):
    before = path.read_bytes()
    with pytest.raises(InputError, match="give --out another name"):
        run(*command, "--out", path)
    assert path.read_bytes() == before


def test_a_review_is_never_overwritten(reviewed, tmp_path):
    (other := tmp_path / "other.csv").write_text("term\nنفط\n", "utf-8")
    for command in (["terms", DOCUMENTS], ["glossary", "export", reviewed], ["glossary", "export", other]):
        check_refused(reviewed, *command)
    run("glossary", "export", reviewed, "--out", exported := tmp_path / "exported.tbx")
    check_refused(exported, "glossary", "export", other)
    run("glossary", "export", other, "--out", exported, "--overwrite")
    assert [entry.text for entry in read_entries(exported)] == ["نفط"]


def test_a_sheet_is_replaced_until_something_is_typed_in_it(tmp_path):
    sheet, command = tmp_path / "terms.xlsx", ["terms", DOCUMENTS / "imaging.txt"]
    run(*command, "--out", sheet)
    run(*command, "--top", "2", "--out", sheet)
    review(sheet, {})
    run(*command, "--top", "2", "--out", sheet)
    review(sheet, {MRI: {"equivalent (en)": "magnetic resonance imaging"}})
    check_refused(sheet, *command, "--top", "2")


@pytest.mark.parametrize("name", ["tbx", "csv", "xlsx"])
def test_an_export_can_be_made_again_after_a_correction(tmp_path, name):
    sheet, out = tmp_path / "reviewed.csv", tmp_path / f"termbase.{name}"
    for term in ("زيت", "نفط"):
        sheet.write_text(f"term,English\n{term},oil\n", "utf-8")
        run("glossary", "export", sheet, "--out", out)
    assert [entry.text for entry in read_entries(out)] == ["نفط"]


def test_terms_with_one_key_can_be_left_out_of_an_extraction(tmp_path):
    (sheet := tmp_path / "a.csv").write_text(f"term,decision\nعَقْد,yes\nعِقْد,no\n{MRI},yes\n", "utf-8")
    found = run("terms", DOCUMENTS / "imaging.txt", "--reviewed", sheet, "--format", "xlsx").stdout_bytes
    assert MRI not in rows(io.BytesIO(found))


def test_a_sheet_goes_into_a_corpus_and_comes_back(reviewed, stack, corpus, tmp_path):
    stack.add(list(read_documents(DOCUMENTS)), corpus)
    remote, path = ["--corpus", corpus, "--url", stack.url], f"/v1/corpora/{corpus}"
    run("glossary", "import", reviewed, *remote)
    stored = stack.client.glossary(corpus)
    [entry] = [one for one in stored if one.text == MRI]
    assert [entry] == [one for one in read_entries(reviewed) if one.text == MRI]
    assert (entry.status, entry.subject, entry.equivalents) == ("approved", "أشعة", {"en": ["MRI"]})
    (guess := tmp_path / "guess.csv").write_text(f"term,decision,English,context\n{MRI},,PDF,جملة\n", "utf-8")
    assert f"another spelling of their term: «{MRI}»" in run("glossary", "import", guess, *remote).stderr
    for name in ("xlsx", "csv", "tbx"):
        content = stack.http.get(f"{path}/glossary", params={"format": name, "status": "any"}).content
        (file := tmp_path / f"glossary.{name}").write_bytes(content)
        run("glossary", "import", file, "--corpus", f"{corpus}-{name}", "--url", stack.url)
        assert stack.client.glossary(f"{corpus}-{name}") == stored

    shown = rows(io.BytesIO(stack.http.get(f"{path}/terms", params={"format": "xlsx"}).content))
    assert shown[MRI]["decision"] == "approved"
    left = rows(io.BytesIO(run("terms", *remote, "--undecided", "--format", "xlsx").stdout_bytes))
    assert MRI not in left
    assert left["التصوير المقطعي المحوسب"] == shown["التصوير المقطعي المحوسب"]
