import csv
import io
import json
from datetime import UTC, datetime

import pytest
from translate.storage.tbx import tbxfile

import mustalah
from mustalah.answers import Term
from mustalah.corpus.api import explore, terms
from mustalah.corpus.exports import write_export
from mustalah.errors import InputError
from mustalah.termbase.exports import terms_tbx
from mustalah.terminology.stop_lists import Entries, StopList
from mustalah.text.documents import Document
from tests.articles import ARTICLES
from tests.corpus.building import RULES

SECTOR, BANK = "القطاع الخاص", "البنك المركزي"
FILED = [
    Document(f"{SECTOR}. {BANK}", topic="economy", source="north", published=datetime(2026, 3, 1, 23, tzinfo=UTC)),
    Document("المنتخب الوطني. ليال عشر", topic="sport", source="south", published=datetime(2026, 3, 2, tzinfo=UTC)),
    Document(f"قال {BANK}", topic="sport", source="north", published=datetime(2026, 3, 3, tzinfo=UTC)),
]


def texts(documents, **options):
    return [term.text for term in terms(documents, analyzer=RULES, **options)]


def test_written_forms_are_one_term_and_the_other_number_is_related():
    text = "بالدول العربية. والدول العربية. للدول العربية. الدول العَرَبية. دول عربية. بالدول العربية. الدولة العربية"
    plural, singular = terms([text], measure="frequency", analyzer=RULES)
    assert (plural.text, plural.key, plural.frequency, plural.documents) == ("الدول العربية", "دول عربيه", 6, 1)
    assert plural.variants == ["بالدول العربية", "الدول العربية", "دول عربية", "للدول العربية", "والدول العربية"]
    assert (plural.related, singular.related) == (["الدولة العربية"], ["الدول العربية"])


def test_of_equally_common_spellings_the_careful_one_is_shown():
    [term] = terms(["الامم المتحدة. الأمم المتحدة"], analyzer=RULES)
    assert (term.text, term.variants) == ("الأمم المتحدة", ["الأمم المتحدة", "الامم المتحدة"])


def test_the_default_measure_prefers_a_whole_term_to_its_fragments_and_to_commoner_ordinary_phrases():
    noise = "قال صندوق النقد الدولي. تراجع العام الماضي. ارتفع شكل كبير. ناقش الدكتور سنغافورة"
    found = texts([Document(noise + f". {SECTOR}" * (n < 4), id=str(n)) for n in range(12)])
    assert found[0] == "صندوق النقد الدولي"
    assert found.index(SECTOR) < min(found.index("العام الماضي"), found.index("شكل كبير"))
    assert texts([noise], stop_list=StopList(exempt=["العام الماضي"]))[0] == "العام الماضي"


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({"topic": "economy"}, {SECTOR, BANK}),
        ({"source": "south"}, {"المنتخب الوطني"}),
        ({"topic": "sport", "source": "north"}, {BANK}),
        ({"until": "2026-03-01"}, {SECTOR, BANK}),
        ({"until": "2026-03-01T22:00:00Z"}, set()),
        ({"since": "2026-03-02T03:00:00 03:00", "until": "2 مارس 2026"}, {"المنتخب الوطني"}),
        ({"since": datetime(2026, 3, 3, tzinfo=UTC)}, {BANK}),
        ({"source": "nowhere"}, set()),
        ({"min_frequency": 2}, {BANK}),
    ],
)
def test_filters(filters, expected):
    assert set(texts(FILED, **filters)) == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"topic": "health"}, "no topic is named 'health'; there are: economy, sport"),
        ({"since": "soon"}, "since: 'soon' is not a date"),
        ({"top": 0}, "top must lie between"),
        ({"against": []}, "against is for the measure keyness"),
        ({"stop_list": StopList(add=["..."])}, "has no word"),
        ({"stop_list": StopList(add=["وزار*"])}, "has a wildcard"),
    ],
)
def test_mistakes_are_named(options, message):
    with pytest.raises(InputError, match=message):
        texts(FILED, **options)


def test_a_line_of_a_stop_list_may_have_a_number_and_several_entries():
    documents = ["سعر النفط. قال البنك المركزي. قال القطاع الخاص"]
    assert texts(documents, stop_list=StopList(add=["1. سعر النفط، البنك المركزي"])) == ["القطاع الخاص"]


def test_stop_lists_apply_without_ingesting_again():
    def found(stop_list, topic=None, **options):
        corpus.set_stop_list(stop_list)
        return {term.text for term in corpus.terms(topic=topic, **options)}

    team, nights = "المنتخب الوطني", "ليال عشر"
    with explore(FILED, RULES) as corpus:
        assert found(StopList()) == {SECTOR, BANK, team}
        assert found(StopList(add=["بنك", "القطاع العام"])) == {SECTOR, team}
        assert found(StopList(add=["قطاع خاص"], exempt=[nights])) == {BANK, team, nights}
        assert found(StopList(add=["المركزي", "الخاص"], exempt=[BANK, "عشر"])) == {BANK, team, nights}
        assert found(StopList(add=[BANK]), use_stop_list=False) == {SECTOR, BANK, team, nights}
        by_topic = StopList(add=[BANK], exempt=[team], topics={"sport": Entries(add=[team], exempt=[BANK])})
        assert (found(by_topic, "sport"), found(by_topic, "economy")) == ({BANK}, {SECTOR})


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1256"])
def test_a_stop_list_file(encoding):
    text = "# للمحررين\r\nوكالة الأنباء\r\n\r\n[religion]\r\n! ليال عشر\r\n"
    expected = StopList(add=["وكالة الأنباء"], topics={"religion": Entries(exempt=["ليال عشر"])})
    assert StopList.read(io.BytesIO(text.encode(encoding)), "list") == expected


def test_a_listed_phrase_that_fits_no_pattern_is_a_term():
    documents = ["ذكر الخطيب قصة نوح عليه السلام.", "تحدث الكتاب عن يوسف عليه السلام."]
    assert "عليه السلام" not in [term.text for term in mustalah.terms(documents)]
    best = mustalah.terms(documents, keep=["عليه السلام"])[0]
    assert (best.text, best.documents) == ("عليه السلام", 2)


def test_documents_count_once_only_if_both_id_and_text_repeat():
    documents = [{"id": 1, "text": SECTOR}, {"id": 1, "text": SECTOR}, {"id": 1, "text": f"قال {SECTOR}"}, BANK, BANK]
    assert [term.documents for term in terms(documents, analyzer=RULES)] == [2, 2]


@pytest.mark.parametrize(
    ("fragment", "whole"),
    [("سعر صرف", "سعر صرف الدينار"), ("المجلس العام", "المجلس العام للقضاة")],
)
def test_a_phrase_that_always_goes_on_ranks_below_a_rarer_one_that_ends(fragment, whole):
    documents = [f"قال {whole}. " * 2] * 10 + [f"{SECTOR}. {SECTOR}"] * 3
    found = texts(documents)
    assert found.index(SECTOR) < found.index(fragment)


def test_a_phrase_scores_less_where_one_word_always_follows_it():
    def score(verbs):
        return terms([f"{BANK} {verb}. " * 2 for verb in verbs], analyzer=RULES)[0].score

    assert score(["قال"] * 12) < score(["قال", "ارتفع", "تراجع", "ناقش", "بحث", "زار"] * 2)


def test_single_words_come_on_request():
    assert "البنك" not in texts(FILED)
    assert "البنك" in texts(FILED, single_words=True)


@pytest.mark.parametrize("documents", [[], [""], ["no Arabic here! \0 \ud800"], ["؟ ً"]])
@pytest.mark.parametrize("measure", ["termhood", "hybrid", "keyness"])
def test_a_corpus_with_no_terms(documents, measure):
    assert texts(documents, measure=measure) == []


def test_a_bad_document_is_skipped_with_a_warning():
    with pytest.warns(UserWarning, match="document 1"):
        assert texts([{"title": 5}, SECTOR]) == [SECTOR]


def test_the_bundled_model_on_real_articles():
    with explore(ARTICLES) as corpus:
        found = corpus.terms(10, topic="economy")
        assert {SECTOR, BANK} <= {term.text for term in found}
        assert [term.score for term in found] == sorted((term.score for term in found), reverse=True)
        chosen = [phrase.key for document in corpus.documents() for phrase in document.result.keyphrases]
        keyphrases = corpus.keyphrases(5)
        assert [term.key_documents for term in keyphrases] == [chosen.count(term.key) for term in keyphrases]
        assert keyphrases[0].documents == max(map(chosen.count, chosen))


EXPORTED = [
    Term(SECTOR, "قطاع خاص", 2.5, 9, 5, [SECTOR, "للقطاع الخاص"], ["القطاعات الخاصة"]),
    Term('=HYPERLINK("x") <b>&', "-1", -0.5, 1, 1, ["@a"], [], "name"),
]


def exported(output_format):
    write_export(file := io.BytesIO(), Term, EXPORTED, output_format, UTC)
    return file.getvalue()


def test_json_lines():
    assert [Term(**json.loads(line)) for line in exported("jsonl").splitlines()] == EXPORTED


def test_csv_for_excel():
    data = exported("csv")
    assert data.startswith(b"\xef\xbb\xbf")
    first, second = csv.DictReader(io.StringIO(data.decode("utf-8-sig")))
    assert (first["text"], first["frequency"], first["variants"]) == (SECTOR, "9", f"{SECTOR}؛ للقطاع الخاص")
    assert (first["kind"], second["kind"]) == ("term", "name")
    assert [second[name][0] for name in ("text", "key", "variants")] == ["'"] * 3


def test_tbx_loads_in_translate_toolkit():
    assert [unit.source for unit in tbxfile.parsestring(terms_tbx(EXPORTED)).units] == [term.text for term in EXPORTED]
    assert b"Kind: name" in terms_tbx(EXPORTED)
    assert tbxfile.parsestring(terms_tbx([])).units == []
