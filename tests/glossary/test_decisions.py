import pytest

from mustalah.errors import InputError
from mustalah.glossary.aliases import Aliases
from mustalah.glossary.editing import add_entries, read_glossary
from mustalah.glossary.editor import SharedKeyError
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
    given = GlossaryEntry("غوغل", "", "approved", ["جوجل", "لغوغل"], equivalents={"en-US": ["Google"]}, note="أ\r\nب")
    add_entries(store, "news", [given, GlossaryEntry("العام الماضي", status="rejected")])
    equivalents = {"fr": ["Google SA"], "en-US": ["Google"]}
    assert read_glossary(store, "news").entries() == [
        GlossaryEntry("العام الماضي", "عام ماضي", "rejected"),
        GlossaryEntry("غوغل", "غوغل", "approved", ["جوجل"], "شركة", equivalents, note="أ\nب"),
    ]


def row(text, status="approved", english="", **more):
    return GlossaryEntry(text, status=status, equivalents={"en": [english]} if english else {}, **more)


def test_an_undecided_row_never_changes_what_a_decided_entry_says(store):
    term = "القوائم المالية"
    add_entries(store, "news", [row(term, english="financial statements", aliases=["البيانات المالية"], note="أ")])
    before = read_glossary(store, "news").entries()
    guess = {"english": "PDF", "definition": "ملف", "context": "جملة"}
    for late in (row(text, "undecided", **guess) for text in (term, "قوائم مالية", "البيانات المالية")):
        assert add_entries(store, "news", [late]).change is None
    assert add_entries(store, "news", [row("البيانات المالية", "undecided", aliases=[term], note="ب")]).change is None
    assert read_glossary(store, "news").entries() == before
    [entry] = add_entries(store, "news", [GlossaryEntry(term, equivalents={"EN": ["PDF"], "fr": ["états"]})]).items
    assert entry.equivalents == {"en": ["financial statements"], "fr": ["états"]}


@pytest.mark.parametrize(
    "pair",
    [
        (row("عَقْد"), row("عِقْد")),
        (row("الطلب والعرض"), row("طلب عرض")),
        (row("غسيل الكلى"), row("الغسيل الكلي", "rejected")),
        (row("السنة", english="Sunnah"), row("سنة", english="year")),
        (row("عَقْد"), row("عِقْد", "undecided", "decade")),
        (row("عَقْد"), row("عشر سنوات", aliases=["عِقْد"])),
    ],
)
def test_different_terms_with_one_key_are_refused_by_name(store, pair):
    with pytest.raises(SharedKeyError, match=f"«{pair[0].text}» and «.*Delete or reword"):
        add_entries(store, "news", pair)
    assert entries(store) == {}
    add_entries(store, "news", pair[:1])
    with pytest.raises(SharedKeyError, match=f"and the glossary's «{pair[0].text}»"):
        add_entries(store, "news", pair[1:])
    assert entries(store) == {pair[0].text: ("approved", [])}


def test_spellings_of_one_term_share_its_entry(store):
    decide(store, "approve", "قطاع خاص", "أمريكا", "عقد")
    rows = [row("للقطاع الخاص", english="private sector"), row("امريكا"), row("عَقْدٌ"), row("أمريكا")]
    add_entries(store, "news", [*rows, row("عام ماضي", "rejected"), row("العام والماضي", "rejected")])
    assert [*entries(store)] == ["أمريكا", "عام ماضي", "عَقْدٌ", "القطاع الخاص"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("own", [row("جوجل", "rejected"), row("جوجل", "undecided", "PDF", context="جملة")])
def test_an_aliass_own_row_does_not_decide_its_term(store, own, order):
    [entry] = add_entries(store, "news", [row("غوغل", aliases=["جوجل"]), own][::order]).items
    assert entry == GlossaryEntry("غوغل", "غوغل", "approved", ["جوجل"])


def test_describing_changes_only_the_languages_that_are_named(store):
    def described(**equivalents):
        return decide(store, "describe", "الشرط الجزائي", equivalents=equivalents)[0].equivalents

    described(en=["penalty"], fr=["clause pénale"], de=["Vertragsstrafe"])
    assert described(EN=["damages"], de=[]) == {"en": ["damages"], "fr": ["clause pénale"]}
    assert described(fr=[""]) == {"en": ["damages"]}
    assert described() == {}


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
