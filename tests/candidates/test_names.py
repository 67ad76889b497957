"""Names, codes and hashtags stay whole, and have one key however they are spaced."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.candidates.matching import PhraseMatcher, possible_keys
from mustalah.store.bodies import pack_analyses, pack_document, restore
from tests.candidates.test_patterns import find, phrases


@pytest.mark.parametrize(
    ("apart", "joined"),
    [
        ("عبد الرحمن", "عبدالرحمن"),
        ("أبو ظبي", "أبوظبي"),
        ("محمود أبو بكر", "محمود أبوبكر"),
        ("أبي بكر", "أبوبكر"),
        ("أبا عبد الله", "أبو عبد الله"),
        ("أبو عبد الله", "أبو عبدالله"),
        ("نور الدين", "نورالدين"),
        ("دير الزور", "ديرالزور"),
    ],
)
def test_a_compound_name_has_one_key_and_is_shown_as_written(apart, joined):
    keys = {phrases(f"تحدث التقرير عن {name}.")[name][0] for name in (apart, joined)}
    assert keys == {possible_keys(apart)[0]} == {possible_keys(joined)[0]}
    text = f"تحدث التقرير عن {apart}. ثم تحدث عن {joined}."
    found = find(text)
    for typed in (apart, joined):
        _, starts, ends = found.locate(*PhraseMatcher([typed]).find(found)[1:])
        assert [text[start:end] for start, end in zip(starts, ends, strict=True)] == [apart, joined]


def test_a_clitic_stays_out_of_a_compound_name():
    assert phrases("سلم الرسالة لعبد العزيز.")["عبد العزيز"][0] == "عبدالعزيز"
    assert "عبدالعزيز" in possible_keys("لعبد العزيز")
    assert possible_keys("العبد الصالح")[0] == "عبد صالح"


@pytest.mark.parametrize(
    ("text", "whole", "pieces"),
    [
        ("رصد الأطباء COVID-19 مبكرا.", "COVID-19", ["COVID"]),
        ("اشترى الجيش مقاتلات F\u201116 الحديثة.", "مقاتلات F\u201116", ["F", "مقاتلات F"]),
        ("نشر الجيش صواريخ إس-300.", "صواريخ إس-300", ["إس", "صواريخ إس"]),
        ("هبط مؤشر S&P 500 بنسبة كبيرة.", "مؤشر S&P 500", ["S", "P", "مؤشر S&P"]),
        ("خسرت شركة AT&T الدعوى.", "شركة AT&T", ["AT", "T", "شركة AT"]),
        ("رفعت Procter & Gamble أسعارها.", "Procter & Gamble", ["Procter", "Gamble"]),
        ("افتتحت McDonald's فرعا.", "McDonald's", ["McDonald", "s"]),
        ("ينتشر نقص فيتامين د. ويحذر الأطباء منه.", "نقص فيتامين د", ["فيتامين", "نقص فيتامين"]),
        ("يكثر فيتامين C في الليمون.", "فيتامين C", ["فيتامين", "C"]),
        ("تراجع التهاب الكبد ب في البلاد.", "التهاب الكبد ب", ["التهاب الكبد"]),
        ("تصدر الفريق المجموعة ج بعد الفوز.", "المجموعة ج", ["المجموعة"]),
    ],
)
def test_codes_and_lettered_names_are_not_cut_short(text, whole, pieces):
    found = phrases(text)
    assert found[whole][0] in possible_keys(whole)
    assert not set(pieces) & set(found)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("تحدث الوزير د. أحمد سالم.", "الوزير"),
        ("تحقق الفوز بـ 3 أهداف.", "الفوز"),
        ("باعت Apple 40 ألف جهاز.", "Apple"),
    ],
)
def test_an_initial_a_preposition_or_a_count_is_no_part_of_a_name(text, phrase):
    assert phrase in phrases(text)


def test_a_hashtag_is_a_phrase_that_ends_with_the_tag():
    found = phrases("تصدر وسم #غلاء_المعيشة الجديد النقاش، مع #وزارة_التربية_والتعليم #الطقس الحار")
    assert {"غلاء المعيشة", "وزارة التربية والتعليم", "الطقس"} <= set(found)
    assert not [text for text in found if "وسم غلاء" in text or "المعيشة الجديد" in text or "الطقس الحار" in text]


def test_a_counted_noun_keeps_its_alef_only_after_its_number():
    found = phrases("صدر الحكم بالحبس 20 يوما. وشارك 11 لاعبا.")
    assert found["الحبس 20 يوما"][0] == "حبس 20 يوم"
    assert "لاعب" in found


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("حاورت أوبرا وينفري الكاتبة.", "أوبرا وينفري"),
        ("قال إن تسلا ستخفض الأسعار.", "تسلا"),
        ("هزمت زورنتيلا منافسيها.", "زورنتيلا"),
    ],
)
def test_a_name_keeps_its_last_alef(text, name):
    assert name in phrases(text)


PIECES = [
    "عبد",
    "أبو",
    "أبي",
    "بو",
    "الله",
    "لعبد",
    "ظبي",
    "مستشفی",
    "15",
    "عاما",
    "S&P",
    "&",
    "F-35",
    "د",
    "فيتامين",
    "#نفط_خام",
    ".",
]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map(" ".join))
def test_a_stored_document_is_spelled_as_it_was_analysed(text):
    found = find(text)
    stored = restore([pack_document(found.tagged.documents[0])], pack_analyses(found))
    for as_keys in (False, True):
        assert stored.spell(found.firsts, found.lasts, as_keys) == found.spell(found.firsts, found.lasts, as_keys)
