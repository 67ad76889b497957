import gzip
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from mustalah.errors import InputError
from mustalah.vocabulary.entries import MAX_ENTRIES, Entry
from mustalah.vocabulary.importing import parse_vocabulary, read_vocabulary, vocabulary_csv
from mustalah.vocabulary.names import AmbiguousTagError, EntryIndex, checked

ENTRIES = [Entry("1", "الولايات المتحدة", ["أمريكا", "أميركا"]), Entry("2", "الطاقة الشمسية")]
TABLE = "id,label,aliases\n1,الولايات المتحدة,أمريكا|أميركا\n2,الطاقة الشمسية,\n"
SKOS = "http://www.w3.org/2004/02/skos/core#"
TURTLE = f"""# House tags
@prefix skos: <{SKOS}> .
@prefix xl: <http://www.w3.org/2008/05/skos-xl#> .
@prefix : <https://tags.example/> .
:all a skos:ConceptScheme ; skos:prefLabel "وسوم"@ar .
:1 a skos:Concept ; skos:prefLabel "United States"@en, "الولايات المتحدة"@ar-EG ;
   skos:altLabel "USA"@en, "أمريكا"@ar ; skos:hiddenLabel "أميركا" .
:2 a skos:Concept ; xl:prefLabel [ xl:literalForm "الطاقة الشمسية"@ar ] .
:3 a skos:Concept ; skos:prefLabel "قديم"@ar ; <http://www.w3.org/2002/07/owl#deprecated> true .
"""
XML = f"""<?xml version="1.0" encoding="windows-1256"?>
<!DOCTYPE rdf:RDF [<!ENTITY tags "https://tags.example/">]>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:skos="{SKOS}">
  <skos:Concept rdf:about="&tags;1">
    <skos:prefLabel xml:lang="ar">الولايات
      المتحدة</skos:prefLabel>
    <skos:altLabel xml:lang="ar">أمريكا</skos:altLabel>
    <skos:altLabel xml:lang="ar">أميركا</skos:altLabel>
  </skos:Concept>
  <rdf:Description rdf:about="&tags;2"><skos:prefLabel>الطاقة الشمسية</skos:prefLabel></rdf:Description>
</rdf:RDF>"""


def parse(content):
    return parse_vocabulary(io.BytesIO(content.encode() if isinstance(content, str) else content), "tags")


def workbook():
    book, file = Workbook(), io.BytesIO()
    for row in (
        ["ID", "Label", "Alias 1", "Alias 2"],
        [1, "الولايات المتحدة", "أمريكا", "أميركا"],
        [2, "الطاقة الشمسية"],
    ):
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.encode("cp1256"),
        TABLE.replace(",", "\t").encode("utf-16"),
        gzip.compress(TABLE.encode()),
        "وسوم الصحيفة\n\nالمعرف;الوسم;المرادفات\n1; الولايات المتحدة ;أمريكا، أميركا\n\n2;الطاقة الشمسية;\n",
        workbook(),
    ],
    ids=["clean", "cp1256", "utf-16 tabs", "gzip", "Arabic header", "xlsx"],
)
def test_a_table_is_read_however_it_was_saved(content):
    assert parse(content) == ENTRIES


@pytest.mark.parametrize(
    "content", [TURTLE, "\ufeff" + TURTLE, XML.encode("cp1256"), XML.encode("utf-16")], ids=range(4)
)
def test_skos_gives_the_arabic_names_of_current_concepts(content):
    assert parse(content) == [Entry(f"https://tags.example/{one.id}", one.label, one.aliases) for one in ENTRIES]


def test_a_concept_with_no_arabic_label_keeps_another_and_a_relative_id():
    turtle = f'PREFIX s: <{SKOS}>\n<#ai> s:prefLabel "IA"@fr, "AI"@en ; s:altLabel "ذكاء اصطناعي"@ar, "KI"@de .'
    assert parse(turtle) == [Entry("#ai", "AI", ["ذكاء اصطناعي"])]


def test_a_published_thesaurus_loads_with_its_hierarchy_and_without_what_is_retired(caplog):
    turtle = f"""PREFIX s: <{SKOS}> PREFIX xl: <http://www.w3.org/2008/05/skos-xl#> PREFIX o: <https://other.example/>
        <top> a s:Concept ; s:prefLabel "مجتمع"@AR-sa ; s:narrower <a>, <dated> ; s:exactMatch <https://x.example/a b> .
        <a> a s:Concept ; s:prefLabel "هجرة"@ar ; s:broader <top>, o:elsewhere ; o:status o:CURRENT .
        <b> a s:Concept ; xl:prefLabel <b-ar>, <b-zh> ; s:broader <dated>, <a> .
        <b-ar> a xl:Label ; xl:literalForm "هجرة"@ar .
        <b-zh> xl:literalForm "移民"@zh .
        <dated> a s:Concept ; s:prefLabel "قديم"@ar ; o:retired "2020-01-01" .
        <dropped> a s:Concept ; s:prefLabel "ملغى"@ar ; o:status o:DEPRECATED .
        <zh> a s:Concept ; s:prefLabel "人工智能"@zh .
        <nameless> a s:Concept ."""
    assert parse(turtle) == [
        Entry("top", "مجتمع"),
        Entry("a", "هجرة", [], ["top"]),
        Entry("b", "هجرة", [], ["a", "top"]),
        Entry("zh", "人工智能"),
    ]
    assert "<nameless>" in caplog.text


def test_iptcs_json_loads():
    concepts = [
        {"uri": "t:1", "prefLabel": {"en-GB": "society", "ar": "مجتمع"}},
        {"uri": "t:2", "prefLabel": {"ar": "قديم"}, "broader": ["t:1"], "retired": "2020-01-01T12:00:00+00:00"},
        {"uri": "t:3", "prefLabel": {"ar": "هجرة"}, "broader": ["t:2"]},
    ]
    assert parse(json.dumps({"conceptSet": concepts})) == [Entry("t:1", "مجتمع"), Entry("t:3", "هجرة", [], ["t:1"])]


def test_long_files_are_read_in_pieces_that_keep_the_roots_language_and_base():
    numbers, note = range(3000), "ملاحظة " * 120
    xml = "".join(
        f'<s:Concept r:about="{n}">\n<s:prefLabel>وسم {n}</s:prefLabel>\n<s:note>{note}</s:note>\n</s:Concept>\n'
        for n in numbers
    )
    root = f'xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SKOS}" xml:base="https://t.example/"'
    triples = "".join(f'<https://t.example/{n}> <{SKOS}prefLabel> "وسم {n}"@ar . # {note}\n' for n in numbers)
    expected = [Entry(f"https://t.example/{n}", f"وسم {n}") for n in numbers]
    assert parse(f'<r:RDF {root} xml:lang="ar">{xml}</r:RDF>') == parse(triples) == expected


def test_a_table_names_parents_by_id_or_label():
    table = 'id,label,parent\n1,"فنون، ثقافة",\n2,مسرح,"فنون، ثقافة"\n3,أوبرا,2 | 9\n4,دمى,المسرح\n'
    assert [entry.broader for entry in parse(table)] == [[], ["1"], ["2", "9"], ["2"]]


def test_labels_that_differ_in_marks_or_are_chinese_get_their_own_ids():
    entries = parse("label\nعُمان\nعمّان\n人工智能\n机器\n")
    assert len({entry.id for entry in entries}) == 4
    assert entries[0].id == parse("label\nعمان\n")[0].id


def test_a_name_that_two_entries_have_finds_neither():
    entries = [Entry("om", "عُمان"), Entry("am", "عمّان"), Entry("a", "هجرة"), Entry("b", "هجرة")]
    directory = EntryIndex([*entries, Entry("c", "نزوح", ["لجوء"]), Entry("d", "لجوء")])
    assert [directory.entry(name).id for name in ("عُمان", "عمّان", "b", "لجوء")] == ["om", "am", "b", "d"]
    assert [directory.unique_name(entry) for entry in entries] == ["عُمان", "عمّان", "a", "b"]
    for name, ids in (("عمان", "om .*am "), ("الهجرة", "a .*b ")):
        assert directory.find(name) is None
        with pytest.raises(AmbiguousTagError, match=ids):
            directory.entry(name)


def test_without_ids_an_entrys_id_depends_on_its_label_alone():
    [one, other], [alone] = parse("label\nمصر\nلبنان\n"), parse("label\nلبنان\n")
    assert other.id == alone.id != one.id


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (TABLE + "\n1,مصر,\n", "tags: row 2 and row 5 have the same id, '1'"),
        (TABLE + "1,مصر,\n2,ليبيا,\n", "row 2 and row 4 have the same id, '1'; row 3 and row 5"),
        ("label\nمصر\nمصر\n", "tags: row 2 and row 3 have the same label, «مصر», and no ids"),
        ('{"items": []}', "as IPTC publishes"),
        (TABLE + ",مصر,\n", "row 4 needs an id"),
        (TABLE + "3,؟,\n", "row 4 has no label"),
        (TABLE + "3,مصر,أ,ب\n", "row 4 has 4 cells"),
        (TABLE + f"3,{'ا' * 201},\n", "row 4 has a label or alias of more than 200"),
        ("id,label\n", "has no entries"),
        ("a,b\n1,2\n", "no column is named label"),
        ("", "no column is named label"),
        (TURTLE + ":4 skos:prefLabel", "not valid Turtle.*line 10"),
        (TURTLE + '[] skos:prefLabel "مصر" .', "«مصر» has no IRI"),
        (XML[:-5], "not valid RDF/XML.*line 11"),
        (f"@prefix skos: <{SKOS}> .", "no SKOS concept"),
        ("label\n" + "ab\n" * (MAX_ENTRIES + 500), "and 99,990 more faults"),
        ("id,label\n" + "1,a\n" * (MAX_ENTRIES + 5), "may have 100,000 entries"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_faulty_vocabulary_is_refused_with_the_place(content, message):
    with pytest.raises(InputError, match=message):
        parse(content)


def test_xml_entities_read_no_file_and_cannot_swell(tmp_path):
    (tmp_path / "other.txt").write_text("https://other.example/")
    external = XML.replace('"https://tags.example/"', f'SYSTEM "{(tmp_path / "other.txt").as_uri()}"')
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    swelling = XML.replace('<!ENTITY tags "https://tags.example/">', f'<!ENTITY e0 "x">{nested}<!ENTITY tags "&e9;">')
    for content in (external, swelling):
        with pytest.raises(InputError, match="not valid RDF/XML"):
            parse(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.csv: No such file"):
        read_vocabulary(tmp_path / "nowhere.csv")


_names = st.text('ابتمص =@-,;|"،a1', min_size=1, max_size=8).map(str.strip)


@given(st.lists(st.lists(_names, min_size=1, max_size=3), min_size=1, max_size=4))
def test_an_export_is_read_back_unchanged(rows):
    numbered = [[f"{name} {row}x{place}".strip() for place, name in enumerate(names)] for row, names in enumerate(rows)]
    entries = checked(
        [Entry(f"-{row},", label, aliases, ["-0,", "x"][:row]) for row, (label, *aliases) in enumerate(numbered)]
    )
    assert parse("".join(vocabulary_csv(entries))) == entries
