import pytest

from mustalah.errors import InputError
from mustalah.glossary.aliases import Aliases
from mustalah.glossary.editing import add_entries, read_glossary
from mustalah.glossary.shapes import GlossaryEntry
from mustalah.store.store import Store
from tests.corpus.building import delete_corpus
from tests.glossary.deciding import decide


def entries(store):
    return {one.text: (one.status, one.aliases) for one in read_glossary(store, "news").entries()}


def test_any_written_form_names_the_same_entry(store):
    decide(store, "approve", "القطاع الخاص", definition="ما لا تملكه الدولة")
    [entry] = decide(store, "reject", "بالقِطاع الخاص")
    assert entry == GlossaryEntry("القطاع الخاص", "قطاع خاص", "rejected", [], "ما لا تملكه الدولة")


@pytest.mark.parametrize(
    ("typed", "listed"),
    [
        ("وللقطاع  الخاص", "القطاع الخاص"),
        ("بمصر", "مصر"),
        *((text, text) for text in ("بالون", "لبنان", "وزارة الصحة", "المانيا", "فالكوزينكو", "القِطاع العام")),
    ],
)
def test_an_entry_is_named_without_the_clitics_that_it_was_typed_with(store, typed, listed):
    assert decide(store, "approve", typed)[0].text == listed


def test_a_split_gives_back_what_an_alias_had_before(store):
    decide(store, "merge", "قوقل", into="جوجل")
    decide(store, "reject", "جوجل")
    before = entries(store)
    for _ in range(2):
        decide(store, "merge", "جوجل", into="غوغل")
    decide(store, "approve", "قوقل")
    assert entries(store) == {"غوغل": ("approved", ["جوجل", "قوقل"])}
    decide(store, "reset", "غوغل")
    decide(store, "split", "غوغل")
    assert entries(store) == before == {"جوجل": ("rejected", ["قوقل"])}


def test_merging_the_other_way_round_changes_the_preferred_spelling(store):
    decide(store, "merge", "جوجل", "قوقل", into="غوغل")
    decide(store, "approve", "غوغل")
    decide(store, "merge", "غوغل", into="جوجل")
    assert entries(store) == {"جوجل": ("approved", ["غوغل", "قوقل"])}
    decide(store, "split", "غوغل")
    assert entries(store) == {"جوجل": ("approved", ["قوقل"])}


@pytest.mark.parametrize(
    ("action", "terms", "more", "fault"),
    [
        ("merge", ["جوجل"], {}, "needs into"),
        ("approve", ["جوجل"], {"into": "غوغل"}, "takes no into"),
        ("merge", ["جوجل", "امريكا"], {"into": "أمريكا"}, "one term already"),
        ("approve", ["جوجل", "؟!"], {}, "has no word"),
        ("approve", ["نفط " * 100], {}, "over 200 characters"),
        ("reject", ["جوجل"], {"definition": "شركة"}, "a definition goes with"),
        ("merge", [f"اسم{n}" for n in range(100)], {"into": "غوغل"}, "the limit is 100"),
    ],
)
def test_a_bad_decision_is_refused_whole(store, action, terms, more, fault):
    with pytest.raises(InputError, match=fault):
        decide(store, action, *terms, **more)
    assert entries(store) == {}
    assert store.corpora() == []


def test_added_entries_fill_in_and_blank_nothing(store):
    decide(store, "approve", "غوغل", definition="شركة", equivalents={"fr": ["Google SA"], "EN_us": ["Gugle"]})
    given = GlossaryEntry("غوغل", aliases=["جوجل", "لغوغل"], equivalents={"en-US": ["Google"]}, note="أ\r\nب")
    add_entries(store, "news", [given, GlossaryEntry("العام الماضي", status="rejected")])
    equivalents = {"fr": ["Google SA"], "en-US": ["Google"]}
    assert read_glossary(store, "news").entries() == [
        GlossaryEntry("العام الماضي", "عام ماضي", "rejected"),
        GlossaryEntry("غوغل", "غوغل", "approved", ["جوجل"], "شركة", equivalents, note="أ\nب"),
    ]


def test_a_glossary_is_backed_up_and_goes_with_its_corpus(store, tmp_path):
    decide(store, "merge", "ترمب", into="ترامب")
    store.backup(tmp_path / "backup")
    delete_corpus(store, "news", 1)
    assert entries(store) == {}
    with Store(tmp_path / "backup") as restored:
        assert read_glossary(restored, "news").groups() == [["ترامب", "ترمب"]]


def test_aliases_reach_inside_phrases_and_other_aliases():
    aliases = Aliases([["ترامب", "ترمب"], ["بيت ابيض", "اداره ترامب"], ["عبد الله", "عبدالله"]])
    assert aliases.canonical("قرار اداره ترمب") == "قرار بيت ابيض"
    assert aliases.variants("ملك عبدالله") == ["ملك عبد الله", "ملك عبدالله"]
    assert set(aliases.variants("بيت ابيض")) == {"بيت ابيض", "اداره ترامب", "اداره ترمب"}
    assert not aliases.touches("عبد رحمن")
