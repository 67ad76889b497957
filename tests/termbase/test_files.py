"""Entries as xlsx, CSV, TBX and synonyms, and back."""

import csv
import io
import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree
from msgspec.structs import replace
from openpyxl import load_workbook
from translate.storage.tbx import tbxfile

from mustalah.errors import InputError
from mustalah.glossary.exports import GLOSSARY_EXPORTS, to_csv, to_synonyms, to_xlsx
from mustalah.glossary.importing import read_entries
from mustalah.glossary.shapes import GlossaryEntry
from mustalah.glossary.tbx import to_tbx
from tests.readers.files import workbook

MRI = "التصوير بالرنين المغناطيسي"
ENTRIES = [
    GlossaryEntry(
        MRI, "", "approved", ["الرنين المغناطيسي"], "تصوير بمجال مغناطيسي.\nلا إشعاع فيه.",
        {"en": ["MRI", "imaging, magnetic"], "fr-CA": ["IRM"]}, f"أجري {MRI}.", "دليل.pdf, p. 12", "طب", "راجعه",
    ),
    GlossaryEntry("=نفط", "", "approved", ["أ؛ ب"], "<b>& _x0041_", {"en": ["=1+1", "a; b"]}, source="007"),
    GlossaryEntry("العام الماضي", "", "rejected", ["السنة الماضية"]),
    GlossaryEntry("ترامب", "", "undecided", ["ترمب"], note="- لاحقاً"),
]  # fmt: skip


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(data, warnings=None):
        path = tmp_path_factory.getbasetemp() / "terms"
        path.write_bytes(data.encode() if isinstance(data, str) else data)
        return read_entries(path, pytest.fail if warnings is None else warnings.append)

    return read


@pytest.mark.parametrize("name", ["xlsx", "csv", "tbx"])
def test_a_round_trip_loses_nothing(read, name):
    assert read(GLOSSARY_EXPORTS[name].write(ENTRIES)) == ENTRIES


TEXTS = st.text("اب a1=+-@\"',;؛،|<&_[\n", max_size=8).map(str.strip).filter(lambda text: text[:1] != "'")
TERMS = TEXTS.map(lambda text: " ".join(text.split())).filter(bool)
LISTS = st.lists(TERMS, min_size=1, max_size=3, unique=True)
EQUIVALENTS = st.dictionaries(st.sampled_from(["en", "id", "zh-Hant", "und"]), LISTS, max_size=2)


@settings(max_examples=40)
@given(LISTS, st.sampled_from(["approved", "rejected", "undecided"]), EQUIVALENTS, st.lists(TEXTS, min_size=5))
def test_any_text_survives_each_format(read, terms, status, equivalents, texts):
    entries = [GlossaryEntry(terms[0], "", status, terms[1:], texts[0], equivalents, *texts[1:5])]
    for write in (to_xlsx, to_csv, to_tbx):
        assert read(write(entries)) == entries


def test_an_independent_reader_gets_the_pairs_from_tbx():
    units = tbxfile.parsestring(to_tbx(ENTRIES[:2])).units
    assert [(unit.source, unit.target) for unit in units] == [(MRI, "MRI"), ("=نفط", "=1+1")]


def test_tbx_has_the_standards_structure():
    written = to_tbx([*ENTRIES, GlossaryEntry("صفر", definition="\x00أ")], remarks=["Frequency: 2"])
    details = "(descrip|descripGrp|admin|note)*"
    models = {
        "body": "(termEntry+)", "termEntry": f"({details},langSet+)", "langSet": f"({details},tig+)",
        "tig": f"(term,termNote*,{details})", "descripGrp": "(descrip,admin*)",
    } | dict.fromkeys(("term", "termNote", "descrip", "admin", "note"), "(#PCDATA)")  # fmt: skip
    rules = [f"<!ELEMENT {name} {model}>" for name, model in models.items()]
    rules += [f"<!ATTLIST {name} type CDATA #REQUIRED>" for name in ("termNote", "descrip", "admin")]
    rules += ["<!ATTLIST termEntry id ID #IMPLIED>", "<!ATTLIST langSet xml:lang CDATA #REQUIRED>"]
    body = etree.fromstring(re.search(b"<body>.*</body>", written, re.DOTALL)[0])
    etree.DTD(io.StringIO("".join(rules))).assertValid(body)
    concept = ElementTree.fromstring(written).find(".//termEntry")
    assert [[*section.attrib.values()] for section in concept.iter("langSet")] == [["ar"], ["en"], ["fr-CA"]]
    assert [note.text for note in concept.iter("termNote")] == ["preferredTerm-admn-sts", "admittedTerm-admn-sts"]


def test_other_tools_tbx_is_read(read):
    new = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" type="TBX-Basic"><text><body><conceptEntry id="1">
      <langSec xml:lang="EN_us"><descrip type="definition">A machine</descrip><termSec><term>computer</term></termSec>
        <termSec><term>brain</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec>
      </langSec><langSec xml:lang="ar-SA"><termSec><term>حاسب</term></termSec>
        <termSec><term>عقل آلي</term><termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></termSec>
        <termSec><term>حاسوب</term><termNote type="administrativeStatus">preferredTerm-admn-sts</termNote></termSec>
      </langSec></conceptEntry>
      <conceptEntry><langSec xml:lang="en"><termSec><term>alone</term></termSec></langSec></conceptEntry>
    </body></text></tbx>"""
    assert read(new.encode("utf-16"), warnings := []) == [
        GlossaryEntry("حاسوب", "", "approved", ["حاسب"], "A machine", {"EN-us": ["computer"]}),
        GlossaryEntry("عقل آلي", status="rejected"),
    ]
    assert "1 of 2 concepts have no Arabic term" in warnings[0]
    old = (
        '<martif><termEntry><langSet xml:lang="ar"><ntig><termGrp><term>ح<hi>بر</hi></term></termGrp></ntig></langSet>'
    )
    assert read(old + "</termEntry></martif>") == [GlossaryEntry("حبر", status="approved")]


def test_text_stays_text():
    rows = list(csv.DictReader(io.StringIO(to_csv(ENTRIES).decode("utf-8-sig"))))
    assert [*rows[0]][:5] == ["text", "key", "status", "aliases", "definition"]
    assert rows[1]["text"] == "'=نفط"
    cell = load_workbook(io.BytesIO(to_xlsx(ENTRIES))).active["A3"]
    assert (cell.value, cell.data_type, cell.number_format) == ("=نفط", "s", "@")


SAVED = [GlossaryEntry(MRI, "", "approved", [], "", {"en": ["MRI"]}), GlossaryEntry("نصف ساعة", status="rejected")]


@pytest.mark.parametrize(
    "data",
    [
        f"المصطلح;القرار;المقابل الإنجليزي\r\n{MRI};مُعتمَد;MRI\r\nنصف ساعة;لا;\r\n;;\r\n".encode("cp1256"),
        f"Equivalent\tDecision\tTerm\nMRI\t YES \t{MRI}\n\t✗\tنصف\u00a0 ساعة\u200f\n".encode("utf-16"),
        f"source,target,status\n{MRI},MRI,Approve\nنصف ساعة,,REJECTED\n",
        f"term,decision,English,frequency\n{MRI},1,MRI,3\nلم يراجع,,,2\nنصف ساعة,0,,1\n{MRI},,MRI,1\n",
        f"term,my decision,English\n{MRI},yes,MRI\nنصف ساعة,no,\n",
        f"term,decision,قرار المراجع,English\n{MRI},,نعم,MRI\nنصف ساعة,,لا,\n",
        f"Here it is:\n```csv\nterm,decision,English\n{MRI},yes,MRI\nنصف ساعة,no,\n```\n",
        workbook(
            notes=[["اقرأني"]],
            terms=[["مصطلحات المشروع"], [], ["", "en", "Arabic", "القرار"],
                   ["", "MRI", MRI, True], ["", "", "نصف ساعة", "رفض"]],
        ),
    ],
    ids=["cp1256", "utf-16", "source and target", "repeated and untouched rows", "renamed", "added", "fenced",
         "a title"],
)  # fmt: skip
def test_sheets_as_people_save_them_give_the_same_entries(read, data):
    assert read(data) == SAVED


def test_a_plain_list_is_approved_and_an_unknown_column_is_named(read):
    entries = read("العربية,بالفرنسية,id,Klingon\nعقد,contrat,1,a\nعقد,décennie,2,b\n", warnings := [])
    assert entries == [GlossaryEntry("عقد", status="approved", equivalents={"fr": ["contrat", "décennie"]})]
    assert "not read: id, Klingon" in warnings[0]


def test_the_later_of_two_files_counts(tmp_path):
    later = [
        GlossaryEntry(MRI, status="approved", equivalents={"en": ["NMR"]}),
        GlossaryEntry("ترامب", status="approved"),
    ]
    (tmp_path / "a").write_bytes(to_xlsx(ENTRIES))
    (tmp_path / "b").write_bytes(to_csv(later))
    first, *_, last = read_entries([tmp_path / "a", tmp_path / "b"])
    assert first == replace(ENTRIES[0], equivalents={"en": ["NMR"], "fr-CA": ["IRM"]})
    assert last == replace(ENTRIES[-1], status="approved")


@pytest.mark.parametrize("files", [[[0], [1]], [[1], [0]], [[0, 1]], [[1, 0]]])
def test_an_undecided_row_adds_no_guess_to_a_decided_one(tmp_path, files):
    term, paths = "منظمة الصحة العالمية", [tmp_path / str(number) for number in range(len(files))]
    rows = [
        GlossaryEntry(term, "منظمه", "approved", equivalents={"en": ["World Health Organization"]}),
        GlossaryEntry(term, "منظمه", definition="تخمين", equivalents={"en": ["WHO"], "fr": ["OMS"]}, note="اسأل"),
    ]
    for path, own in zip(paths, files, strict=True):
        path.write_bytes(to_csv([rows[number] for number in own]))
    assert read_entries(paths, (warnings := []).append) == [replace(rows[0], note="اسأل")]
    assert term in warnings[0]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("term,decision\nعقد,aproved\nبيع,x\n", "row 2 has the decision «aproved».*row 3 has the decision «x»"),
        ("term,decision\nعقد,yes\nعقد,no\n", "«عقد» is approved in row 2 and rejected in row 3"),
        ("term,decision\n,yes\n", "row 2 has no term"),
        ("term,Huda\nعقد,no\nبيع,\n", "«Huda» seems to hold decisions.*name it «decision»"),
        ("term,,English\nعقد,no,contract\n", "column 2.» seems to hold decisions"),
        ("term,notes\nعقد,مرفوض\n", "«notes» seems to hold decisions"),
        ("term,my decision\nعقد,x\n", "row 2 has the decision «x»"),
        ("term,decision,final decision\nعقد,yes,no\n", "«decision» and «final decision» have different decisions"),
        ("```\nterm\nعقد\n```\nHope this helps\n", "row 5 comes after the ```"),
        ("عقد,contract\n", "no column is named term"),
        ("<tmx><body/></tmx>", "is not TBX"),
        (to_tbx(ENTRIES)[:-200], "cut short"),
        (to_tbx(ENTRIES).replace(b'"ar"', b'"fa"'), "no concept has an Arabic term"),
    ],
    ids=range(13),
)
def test_a_fault_is_named(read, data, message):
    with pytest.raises(InputError, match=message):
        read(data)


MERGED = [
    GlossaryEntry("الرعاية المنزلية", aliases=["الرعاية في المنزل"]),
    GlossaryEntry("#وسم", aliases=["أ, ب => ج\\", "هاش ـــ تاغ"]),
    GlossaryEntry("نفط"),
]


def test_synonyms_escape_their_syntax():
    assert to_synonyms(MERGED).decode().splitlines()[2:] == ["\\#وسم, أ\\, ب \\=> ج\\\\, هاش تاغ"]


def test_opensearch_loads_the_synonyms_with_the_documented_set_up(opensearch):
    manual = (Path(__file__).parents[2] / "docs/glossary.md").read_text(encoding="utf-8")
    body, http = json.loads(re.search("```json(.*?)```", manual, re.DOTALL)[1]), opensearch.http
    (path := opensearch.config / "synonyms.txt").write_bytes(to_synonyms(MERGED))
    path.chmod(0o644)
    http.put("/synonyms", json=body).raise_for_status()
    for number, text in enumerate(["توسعت الرعاية في المنزل", "دعم للرعاية المنزلية", "المنزل بلا رعاية"]):
        http.put(f"/synonyms/_doc/{number}?refresh", json={"text": text}).raise_for_status()
    for kind in ("match", "match_phrase"):
        for phrase in ("الرعاية المنزلية", "للرعاية في المنزل"):
            hits = http.post("/synonyms/_search", json={"query": {kind: {"text": phrase}}}).json()["hits"]["hits"]
            assert sorted(hit["_id"] for hit in hits) == ["0", "1"]
