import msgspec
import pytest

from mustalah import Analyzer, PhraseLists
from mustalah.candidates.listed_phrases import UnmatchablePhraseError
from mustalah.corpus.settings import PHRASE_LISTS, change_settings
from mustalah.keyphrases.phrase_lists import StoredPhraseLists
from mustalah.store.store import Store

TEXT = "حذرت وزارة الزراعة من تراجع المياه الجوفية. وقالت وزارة الزراعة إن المياه الجوفية تكفي عشر سنوات."
BOTH = ["وزارة الزراعة", "المياه الجوفية"]


def found(phrases):
    [result] = Analyzer().analyze([TEXT], phrases=phrases)
    return {keyphrase.text for keyphrase in result.keyphrases}.intersection(BOTH)


@pytest.mark.parametrize(
    "never",
    [
        *([separator.join(BOTH)] for separator in ("، ", ",", "؛", ";", " | ", "\t", "\n")),
        "، ".join(BOTH),
        ["1. وزارة الزراعة", "٢- المياه الجوفية", ""],
        ["• «وزارة الزراعة»", '"المياه الجوفية",,'],
    ],
)
def test_a_list_works_however_it_is_typed(never):
    assert found(None) == set(BOTH)
    assert found(PhraseLists(never=never)) == set()


def test_signs_that_phrases_have_stay_in_them():
    phrases = ["كوفيد-19", "5-7 سنوات", "1,000 ميغاواط", "2.5 مليون", "جائزة «نوبل» للسلام", "أوبك+", "#يوم_الأرض"]
    assert PhraseLists(keep=phrases).keep == phrases


@pytest.mark.parametrize(
    ("entry", "cause"),
    [(" / ".join(BOTH), "'/' inside"), (" - ".join(BOTH), "'-' inside"), ("وزار*", "wildcard"), ("人工", "no word")],
)
def test_an_entry_that_can_match_nothing_is_refused(entry, cause):
    with pytest.raises(UnmatchablePhraseError, match=f"never: .*{cause}"):
        PhraseLists(never=[entry])


def test_lists_that_were_stored_unchecked_still_open_and_work(tmp_path):
    stored = msgspec.convert({"never": ["وزار*", "، ".join(BOTH)]}, StoredPhraseLists)
    assert found(stored) == set()
    with Store(tmp_path / "store.duckdb") as store:
        with store.change("news") as change:
            change.put(PHRASE_LISTS, stored)
        change_settings(store, "news", None, ["أ ب، ج د"], None)
        assert store.value(PHRASE_LISTS, "news") == StoredPhraseLists(["أ ب", "ج د"], stored.never)
