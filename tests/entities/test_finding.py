"""Names with the bundled model. The texts are invented."""

import re
import tarfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mustalah import Analyzer, Document, PhraseLists
from mustalah.candidates.batch import Candidates
from mustalah.columns import pack, unpack
from mustalah.entities.listed import ListedName, UnusableNameError
from mustalah.results import ENTITY_TYPES
from mustalah.text.hashing import hash_keys
from tests.articles import ARTICLES

ANALYZER = Analyzer()
VISIT = Document(
    "وصل الرئيس الأمريكي دونالد ترامب إلى الرياض أمس، في زيارة للمملكة العربية السعودية. وقال ترامب إن منظمة البلدان "
    "المصدرة للبترول (أوبك) رفعت إنتاجها، وشكر السعودية وأوبك. ويلتقي بعدها وزير الخارجية سامي الفرحاني بالقاهرة.",
    "ترامب في السعودية",
)


def entities_of(document, analyzer=ANALYZER, **options):
    return next(analyzer.analyze([document], **options)).entities


def written(text, analyzer=ANALYZER):
    return {(one.type, *(text[start:end] for start, end in one.spans)) for one in entities_of(text, analyzer)}


def test_each_thing_is_one_item_with_all_its_mentions():
    assert written(VISIT.text) == {
        ("person", "دونالد ترامب", "ترامب"),
        ("person", "سامي الفرحاني"),
        ("organisation", "منظمة البلدان المصدرة للبترول", "أوبك", "أوبك"),
        ("place", "الرياض"),
        ("place", "للمملكة العربية السعودية", "السعودية"),
        ("place", "القاهرة"),
    }


def test_the_subject_comes_first_and_known_places_have_their_country():
    found = entities_of(VISIT)
    assert {one.text for one in found[:3]} > {"دونالد ترامب", "المملكة العربية السعودية"}
    assert [one.salience for one in found] == sorted((one.salience for one in found), reverse=True)
    assert {one.key: one.country for one in found if one.country} == {
        "place:السعوديه": "SA", "place:الرياض": "SA", "place:القاهره": "EG",
    }  # fmt: skip
    assert next(one for one in found if one.type == "person").title_spans == [(0, 5)]


def test_two_people_with_one_surname_stay_two():
    text = "التقى المهندس كمال الدويري شقيقته الدكتورة سعاد الدويري في المعرض. وقال الدويري إن اللقاء مفيد."
    people = [one for one in entities_of(text) if one.type == "person"]
    assert {one.text for one in people} == {"كمال الدويري", "سعاد الدويري"}
    assert sum(len(one.spans) for one in people) == 3


@pytest.mark.parametrize(
    ("kind", "one", "other", "same"),
    [
        ("person", "دونالد ترمب", "دونالد ترامب", True),
        ("person", "عبد الفتاح السيسي", "عبدالفتاح السيسى", True),
        ("person", "أبي بكر البغدادي", "أبو بكر البغدادي", True),
        ("organisation", "جوجل", "غوغل", True),
        ("organisation", "وزارة الخارجية الأميركية", "وزارة الخارجية الأمريكية", True),
        ("place", "أبو ظبي", "أبوظبي", True),
        ("place", "أميركا", "الولايات المتحدة الأمريكية", True),
        ("person", "محمد بن راشد", "محمد بن راشد آل مكتوم", True),
        ("person", "محمد بن سلمان", "محمد بن سليمان", False),
        ("person", "حسن علي", "حسين علي", False),
        ("person", "عبد الله آل ثاني", "عبد الله الثاني", False),
        ("place", "غينيا", "كينيا", False),
        ("place", "الناصرة", "الناصرية", False),
    ],
)
def test_keys_fold_spellings_and_keep_things_apart(kind, one, other, same):
    assert (ANALYZER.name_key(one, kind) == ANALYZER.name_key(other, kind)) == same


@pytest.mark.parametrize(("adjective", "country"), [("الليبية", "LY"), ("اللبنانية", "LB")])
def test_a_document_tells_namesakes_apart(adjective, country):
    (place,) = entities_of(f"افتتح مصنع جديد في مدينة طرابلس {adjective} أمس.")
    assert (place.text, place.country) == ("طرابلس", country)


def test_a_title_that_holds_a_place_names_none():
    assert written("افتتح خادم الحرمين الشريفين أمس مصنعا جديدا في الدمام.") == {("place", "الدمام")}


def test_a_name_that_only_boilerplate_has_is_listed_without_salience():
    text = "بيروت (رويترز) - أعلنت الحكومة في فرنسا أمس خطة جديدة لخفض الضرائب على الشركات الصغيرة في العام المقبل."
    result = next(ANALYZER.analyze([text]))
    assert result.boilerplate
    assert [(one.text, one.salience > 0) for one in result.entities] == [
        ("فرنسا", True),
        ("بيروت", False),
        ("رويترز", False),
    ]


def test_candidates_carry_the_mentions_between_processes_and_past_phrase_lists():
    candidates = unpack(pack(ANALYZER.candidates([Document("لا شيء هنا."), VISIT])), Candidates)
    names, tokens = PhraseLists(never=["ترامب"]).apply(candidates).names, candidates.tagged.tokens
    assert names.entity_bounds.tolist() == [0, 0, 6]
    assert np.array_equal(names.keys, hash_keys(names.key_texts.strings()))
    assert np.array_equal(tokens.ends[names.lasts], names.ends)
    assert tokens.spellings(names.firsts[:3]) == ["ترامب", "السعودية", "دونالد"]


def test_a_result_does_not_depend_on_its_neighbours():
    together = [result.entities for result in ANALYZER.analyze(ARTICLES)]
    assert any(together)
    assert together == [entities_of(article) for article in ARTICLES]


PIECES = st.sampled_from(
    [*VISIT.text.split(), "و", "لل", "للبنان", "وللجنة الأولمبية", "بِمِصْرَ", "مـصـر", "ﻻهاي",
     "«", "»", '"', "(", ")", ".", "\n",
     "،", "-", "#دونالد_ترامب", "<b>", "BBC", "إن.بي.سي", "2024", "\u200f", "😀", "عبد", "أبو", "دبي - الخليج:"]
)  # fmt: skip
TEXTS = st.lists(
    st.tuples(PIECES | st.text(max_size=3), st.sampled_from([" ", " ", ""])).map("".join), max_size=25
).map("".join)
LISTING = Analyzer(names={"قال ترامب": "work", "أمس": "event", "مصر": "place", "2024": "event"})


@settings(max_examples=100)
@given(st.lists(st.builds(Document, TEXTS, TEXTS), min_size=1, max_size=3), st.sampled_from([ANALYZER, LISTING]))
def test_spans_are_whole_ordered_and_apart(documents, analyzer):
    for document, result in zip(documents, analyzer.analyze(documents), strict=True):
        found = result.entities
        assert found == entities_of(document, analyzer)
        assert len({one.key for one in found}) == len(found)
        for one in found:
            assert one.type in ENTITY_TYPES
            assert re.fullmatch(f"{one.type}:.+", one.key)
            assert 0 <= one.salience <= 1
            assert one.spans or one.title_spans
        for text, part in ((document.text, "spans"), (document.title, "title_spans")):
            assert all(getattr(one, part) == sorted(getattr(one, part)) for one in found)
            spans = sorted(span for one in found for span in getattr(one, part))
            edges = [0, *(edge for span in spans for edge in span), len(text)]
            assert edges == sorted(edges)
            assert all(start < end and text[start:end] == text[start:end].strip() for start, end in spans)


def test_listed_names_are_found_in_any_written_form():
    names = [
        ListedName("organisation", ["نور الصباح", "النور"]),
        ListedName("work", ["عبد الزهرة"]),
        ListedName("person", ["مال"]),
    ]
    text = "أشرق نور الصباح، وبالنور نهتدي. قرأ كمال عبدالزهره."
    found = written(text, Analyzer(names=names))
    assert {("organisation", "نور الصباح", "النور"), ("work", "عبدالزهره")} <= found
    assert ("person", "مال") not in found


def test_a_listed_place_leaves_a_body_that_is_named_after_it():
    analyzer = Analyzer(names={"القاهرة": "place"})
    assert written("تخرج في جامعة القاهرة، ثم غادر القاهرة.", analyzer) == {
        ("organisation", "جامعة القاهرة"),
        ("place", "القاهرة"),
    }
    assert analyzer.fingerprint != ANALYZER.fingerprint


def test_a_list_is_read_as_a_spreadsheet_saves_it(tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("الاسم;النوع;أسماء أخرى\nباب الريح;مكان;الباب العالي | الريح\n", "cp1256")
    analyzer = Analyzer(names=path)
    assert written("هبت الريح ليلا.", analyzer) == {("place", "الريح")}
    assert analyzer.name_key("الريح", "place") == entities_of("هبت الريح ليلا.", analyzer)[0].key == "place:باب الريح"


@pytest.mark.parametrize(
    ("names", "cause"), [({"زيد": "animal"}, "type «animal»"), ({"زيد": ""}, "no type"), ({"--": "place"}, "no letter")]
)
def test_an_unusable_name_is_refused(names, cause):
    with pytest.raises(UnusableNameError, match=cause):
        Analyzer(names=names)


def test_names_are_found_with_a_tagger_of_the_first_release(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "formats/1/model.tar.xz") as archive:
        (member,) = (member for member in archive if member.name.endswith("tagger.npz"))
        (tmp_path / "tagger.npz").write_bytes(archive.extractfile(member).read())
    assert ("person", "دونالد ترامب", "ترامب") in written(VISIT.text, Analyzer(tmp_path))
