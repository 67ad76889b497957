import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah import Analyzer, Document
from mustalah.errors import InputError
from mustalah.vocabulary.entries import Entry
from tests.articles import ARTICLES
from tests.tags.archive import OUTLET, VOCABULARY_PATH, archive, story

ENTRIES = [
    Entry("private", "القطاع الخاص"),
    Entry("trump", "دونالد ترامب", ["الرئيس الأميركي"]),
    Entry("gaza", "غزة"),
    Entry("strip", "قطاع غزة"),
    Entry("ali", "علي"),
    Entry("amman", "عمّان (الأردن)"),
    Entry("covid", "كوفيد-19", ["COVID"]),
]


def tags(analyzer, document, **options):
    [result] = analyzer.analyze([document], **options)
    return {tag.id: tag.score for tag in result.tags}


def labels(analyzer, document, **options):
    [result] = analyzer.analyze([document], **options)
    return {tag.label: tag.score for tag in result.tags}


@pytest.fixture(scope="module")
def matching():
    return Analyzer(vocabulary=ENTRIES)


@pytest.fixture(scope="module")
def trained(tag_model):
    return Analyzer(tag_model)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("قدمت الحكومة تسهيلات للقطاع الخاص.", {"private"}),
        ("ورحب البنك وبالقِطاع الخاصّ أيضا.", {"private"}),
        ("قال الرئيس الاميركي إن الاتفاق قريب.", {"trump"}),
        ("وصل الوفد إلى عمان أمس.", {"amman"}),
        ("تراجعت إصابات كوفيد 19 هذا الشهر.", {"covid"}),
        ("تراجعت إصابات Covid هذا الشهر.", {"covid"}),
        ("وضع الكتاب على الطاولة.", set()),
        ("تحدث عن القطاع. الخاص شيء آخر.", set()),
        ("COVID is back", set()),
        ("", set()),
    ],
)
def test_a_vocabulary_alone_matches_any_written_form(matching, text, expected):
    assert set(tags(matching, text)) == expected


def test_a_prominent_name_beats_a_passing_or_nested_one(matching):
    text = f"دخلت المساعدات إلى قطاع غزة. {ARTICLES[2].text} وشارك القطاع الخاص."
    scores = tags(matching, Document(text, "مساعدات إلى قطاع غزة"))
    assert scores["strip"] > max(scores["gaza"], scores["private"]) > 0


def test_results_have_no_tags_without_a_vocabulary_and_name_the_one_used(matching):
    results = [
        next(analyzer.analyze(ARTICLES)) for analyzer in (Analyzer(), matching, Analyzer(vocabulary=VOCABULARY_PATH))
    ]
    assert results[0].tags is None
    assert results[2].tags[0].id == "energy"
    assert len({result.model for result in results}) == 3
    assert results[0].keyphrases == results[1].keyphrases


def test_entries_given_in_python_are_checked():
    with pytest.raises(InputError, match="entry 1 and entry 8 have the same id"):
        Analyzer(vocabulary=[*ENTRIES, Entry("private", "الشركات")])


def test_a_model_assigns_tags_that_the_text_lacks_and_passes_over_others(trained):
    scores = labels(trained, story("كرة السلة", "بيروت", 99_999))
    assert set(list(scores)[:2]) == {"ملف الرياضة", "كرة السلة"}
    assert scores["ملف الرياضة"] > scores["بيروت"] > max(scores.get(OUTLET, 0), scores.get("ملف العلوم", 0))


def test_top_and_min_score_cut_the_list(trained):
    document = story("كرة السلة", "بيروت", 99_999)
    every = list(tags(trained, document).items())
    assert list(tags(trained, document, top=1).items()) == every[:1]
    assert list(tags(trained, document, min_score=every[1][1]).items()) == every[:2]


def test_a_documents_tags_dont_depend_on_its_batch(trained):
    documents = [*archive(5, seed=3), Document("…"), *ARTICLES[:3]]
    for document, result in zip(documents, trained.analyze(documents), strict=True):
        assert {tag.id: tag.score for tag in result.tags} == pytest.approx(tags(trained, document), abs=2e-4)


@given(
    st.lists(
        st.lists(st.sampled_from(["كرة السلة", "بيروت", "في", ".", "\n", "5G", "😀", "-"])).map(" ".join), max_size=3
    )
)
def test_any_text_gets_distinct_tags_best_first(trained, texts):
    for result in trained.analyze(texts):
        scores = [tag.score for tag in result.tags]
        assert scores == sorted(scores, reverse=True)
        assert all(0 <= score <= 1 for score in scores)
        assert len({tag.id for tag in result.tags}) == len(scores)


def test_an_edited_vocabulary_renames_adds_and_retires_without_training(trained, tag_model):
    ids = {entry.label: entry.id for entry in trained.assigner.entries}
    edited = [Entry(ids["ملف الرياضة"], "رياضة"), Entry("by-name", "السلة", ["كرة السلة"]), Entry("new", "الخبراء")]
    document = story("كرة السلة", "بيروت", 99_999)
    before, after = labels(trained, document), labels(Analyzer(tag_model, vocabulary=edited), document)
    assert set(after) == {"رياضة", "السلة", "الخبراء"}
    assert after["رياضة"] == pytest.approx(before["ملف الرياضة"], abs=0.1)


def test_merged_spellings_count_as_one():
    entries = [Entry("short", "ترمب"), Entry("long", "ترامب"), Entry("son", "إريك ترامب")]
    merged = Analyzer(vocabulary=entries, spellings=[["ترامب", "ترمب"]])
    assert set(tags(Analyzer(vocabulary=entries), "قال إريك ترمب ذلك.")) == {"short"}
    assert set(tags(merged, "قال إريك ترمب ذلك.")) == {"long", "son"}
    assert tags(merged, "وصل ترمب، ثم تحدث ترامب.") == tags(merged, "وصل ترامب، ثم تحدث ترامب.")


def test_a_merged_spelling_has_its_tags_history(trained, tag_model):
    merged = Analyzer(tag_model, spellings=[["بغداد", "بغدان"], ["ملف الرياضة", "ملف العلوم"]])
    assert labels(merged, story("تغير المناخ", "بغدان"))["بغداد"] > 2 * labels(
        trained, story("تغير المناخ", "بغدان")
    ).get("بغداد", 0)
    assert "ملف الرياضة" in list(labels(merged, story("تغير المناخ", "بغداد")))[:2]
    assert "ملف العلوم" not in labels(merged, story("تغير المناخ", "بغداد"))


HOMONYMS = [
    Entry("oman", "عُمان", ["مسقط"]),
    Entry("amman", "عمّان", [], ["jordan"]),
    Entry("jordan", "الأردن"),
    Entry("chinese", "人工智能 2"),
]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("وصل الوفد إلى عمان قبل 2 من الأيام.", {"oman", "amman"}),
        ("وصل الوفد إلى عمّان أمس.", {"amman"}),
        ("وصل الوفد لِعُمَان أمس.", {"oman"}),
        ("وصل الوفد إلى عمان ونزل في مسقط.", {"oman"}),
        ("وصل الوفد إلى عمان عاصمة الأردن.", {"amman", "jordan"}),
    ],
)
def test_a_shared_name_goes_by_the_texts_marks_and_other_names(text, expected):
    assert set(tags(Analyzer(vocabulary=HOMONYMS), text)) == expected


def test_entries_that_nothing_tells_apart_share_the_chance():
    text, one, other = "الهجرة تتزايد في المنطقة.", Entry("1", "هجرة"), Entry("2", "هجرة")
    half = pytest.approx(tags(Analyzer(vocabulary=[one]), text)["1"] / 2, abs=1e-4)
    assert tags(Analyzer(vocabulary=[one, other]), text) == {"1": half, "2": half}
