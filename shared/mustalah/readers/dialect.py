"""Notices text that is mostly in a spoken dialect, by common words that the standard language doesn't have.

Of 13,914 news articles read one by one (the development splits of ANT, SANAD and Al Mayadeen, and the first 6,000 of
SaudiNewsNet), it flags one, which quotes a speech in dialect.
"""

import re

from mustalah.text.documents import Document

# Spelled without hamza seats and with ه for ة. A word that is also standard or a name, such as هاي or مرة, is none.
_DIALECT_WORDS = (
    # Egypt and Sudan
    "مش ده دا دي كده كدا عشان علشان ازاي دلوقتي دلوقت ليه فين امتى عايز عاوز عايزه عايزين مفيش مافيش برضه برضو اوي "
    "بتاع بتاعه بتاعت بتاعي النهارده امبارح احنا انتو انتوا انتي اهو لسه لسا معلش كويس كويسه يلا محدش ماحدش بيقول "
    # The Levant
    "شو هيك هلق ليش بدي بدك بدو بدنا بدهم بدها كتير منيح منيحه هاد هيدا هيدي هدول هون كمان رح نحنا مشان منشان اشي شي "
    "فيني معو عندو انو لانو قديش اديش بكرا مبارح لهيك هسا لوين "
    # The Gulf and Iraq
    "وش ايش شلون وايد ابغى ابغا تبغى يبغى يبي تبي مو مب شنو ماكو اكو هسه كلش شكو منو هذي جذي شوي شويه باجر مافي "
    "مافيه وشو يبون دحين محد ماحد "
    # The Maghreb
    "ديال ديالي ديالو ديالنا ديالهم بزاف واش كاين كاينه كاينش ماشي دابا علاش كيفاش فاش شحال باش برشا توا شنوه شنوا "
    "مزيان غادي بصح دروك راني راهو راه هادا بغيت والو هكا تاع نتاع موش ياخي "
    # Nearly everywhere
    "اللي بس مين وين زي خلينا خليني شوف شوفو شفت نشوف تشوف يشوف جاي رايح"
)
# With و before them, the shortest would spell standard words, such as ودي.
_MARKERS = {*_DIALECT_WORDS.split()} | {
    f"و{word}" for word in _DIALECT_WORDS.split() if len(word) > 2 or word in ("مش", "بس", "شو")
}
_FOLDS = str.maketrans("أإآة", "اااه", "\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652ـ")
_WORD = re.compile("[ء-ي]+")
_SAMPLE_CHARACTERS = 400
_ALL_SAMPLED = 50
_LEAST_SHARE, _LEAST_DIFFERENT = 0.05, 3


class DialectGauge:
    """Estimates the share of dialect words among the Arabic words of the documents that it is shown."""

    def __init__(self) -> None:
        self._documents = self._words = self._hits = 0
        self._different: set[str] = set()

    def add(self, document: Document) -> None:
        self._documents += 1
        weight = (
            1 << (self._documents // _ALL_SAMPLED).bit_length()
        )  # Ever fewer are sampled, and each counts for more.
        if self._documents % weight:
            return
        text = document.text or document.title
        step = max(_SAMPLE_CHARACTERS, len(text) // 3 + 1)
        sample = "".join(text[start : start + _SAMPLE_CHARACTERS] for start in range(0, len(text), step))
        words = _WORD.findall(sample.translate(_FOLDS))
        hits = [word for word in words if word in _MARKERS]
        self._words += weight * len(words)
        self._hits += weight * len(hits)
        self._different.update(hits)

    def merge(self, other: "DialectGauge") -> None:
        self._words += other._words
        self._hits += other._hits
        self._different |= other._different

    @property
    def is_mostly_dialect(self) -> bool:
        return len(self._different) >= _LEAST_DIFFERENT and self._hits >= _LEAST_SHARE * self._words
