import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.columns import pack, unpack
from mustalah.errors import InputError
from mustalah.text.documents import MAX_DOCUMENT_CHARACTERS, Document, batches
from mustalah.text.hashing import hash_keys, hash_words
from mustalah.text.letters import SYMBOL, fold
from mustalah.text.tokens import SENTENCE_START, Tokens, clean_words, tokenize

AWKWARD = "ابتلومنيةىأئ َُّْـ\u200f\u200c\u0654.،؟\n-5٣aﻻﷲﷺ😀\x00\ufffd\ud800ی"
texts = st.text(AWKWARD, max_size=60) | st.text(max_size=30)


def sentences(text):
    tokens, found = tokenize([Document(text)]), []
    for spelling, flags in zip(tokens.spellings(), tokens.flags, strict=True):
        if flags & SENTENCE_START:
            found.append([])
        found[-1].append(spelling)
    return [" ".join(sentence) for sentence in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ارتفع السعر. ثم هبط", ["ارتفع السعر .", "ثم هبط"]),
        ("ارتفع السعر .ثم هبط", ["ارتفع السعر .", "ثم هبط"]),
        ("هل ارتفع؟نعم!\nثم هبط", ["هل ارتفع ؟", "نعم !", "ثم هبط"]),
        ("بلغ 3.5 مليون", ["بلغ 3.5 مليون"]),
        ("قال د. سالم", ["قال د . سالم"]),
        ('قال "انتهينا." ثم خرج', ['قال " انتهينا . "', "ثم خرج"]),
        ("#سعر_الذهب_2026 و a_b", ["# سعر الذهب 2026 و a _ b"]),
        ("عنوان\r\nنص", ["عنوان", "نص"]),
    ],
)
def test_sentences_end_at_stops_and_line_breaks(text, expected):
    assert sentences(text) == expected


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("الْحُكُومَةُ", ["الحكومة"]),
        ("الحـــكومة", ["الحكومة"]),
        ("ﺍﻟﺤﻜﻮﻣﺔ ﺍﻷﻭﻟﻰ", ["الحكومة", "الأولى"]),
        ("الکویت", ["الكويت"]),
        ("\u200fالحك\u200dومة\u200e", ["الحكومة"]),
        (unicodedata.normalize("NFD", "مسؤول آخر إلى رئيس"), ["مسؤول", "آخر", "إلى", "رئيس"]),
        ("٢٠٢٦ ۲۰۲۶", ["2026", "2026"]),
        ("و القطاع", ["والقطاع"]),
        ("الحكومةالجديدة", ["الحكومة", "الجديدة"]),
        ("شبكات 5G", ["شبكات", "5G"]),
        ("عظييييم مبرووك هلاااا حلوووو", ["عظيم", "مبرووك", "هلا", "حلو"]),
        ("وتتتابع ههههه جميلللللل", ["وتتتابع", "ههههه", "جميل"]),
    ],
)
def test_cleaning_removes_what_is_no_difference(written, clean):
    assert clean_words(written) == clean


def test_folding_merges_confused_letters():
    assert fold("مسؤول إدارة مستشفى Covid") == fold("مسئول اداره مستشفي covid")
    assert hash_words(["إدارة"]) == hash_words(["اداره"]) != hash_words(["ادار"])
    assert len(set(hash_keys(["قطاع خاص", "خاص قطاع", "قطاعخاص", "قطاع"]))) == 4


def test_an_endless_word_is_a_symbol():
    assert tokenize([Document("ب" * 10_000)]).kinds.tolist() == [SYMBOL]


@given(texts)
def test_each_span_holds_exactly_its_token(text):
    tokens = tokenize([Document(text)])
    previous_end = 0
    for start, end, spelling in zip(tokens.starts, tokens.ends, tokens.spellings(), strict=True):
        assert previous_end <= start < end <= len(text)
        assert tokenize([Document(text[start:end])]).spellings() == [spelling]
        assert not len(tokenize([Document(text[previous_end:start])]))
        previous_end = end
    assert not len(tokenize([Document(text[previous_end:])]))


@given(st.lists(st.builds(Document, texts, texts), max_size=4))
def test_a_batch_is_its_documents_end_to_end(documents):
    together = unpack(pack(tokenize(documents)), Tokens)
    alone = [tokenize([document]) for document in documents]
    for column in ("starts", "ends", "flags", "kinds", "forms"):
        assert getattr(together, column).tolist() == [value for tokens in alone for value in getattr(tokens, column)]


@given(st.lists(st.integers(0, 50), max_size=30))
def test_batches_keep_every_document_in_order(sizes):
    documents = [Document("ب" * size, id=str(place)) for place, size in enumerate(sizes)]
    cut = list(batches(documents, characters=60))
    assert [document for batch in cut for document in batch] == documents
    assert all(sum(document.characters for document in batch[:-1]) < 60 for batch in cut)


def test_a_document_past_the_limit_is_refused():
    with pytest.raises(InputError, match="the limit is 10,000,000"):
        Document("ب" * (MAX_DOCUMENT_CHARACTERS + 1))
