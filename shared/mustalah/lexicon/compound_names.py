"""Names that are written both as one word and as two: عبد الفتاح and عبدالفتاح. A key has them as one."""

from mustalah.lexicon.stop_words import STOP_WORDS
from mustalah.text.letters import fold

# A space is often left out after a letter that doesn't join the next.
_PAIRS = {
    "الله": "نصر حمد سعد جار خير عطا جاد",
    "الدين": "نور عز سعد بدر علاء بهاء ضياء عماد خير نصر فخر صدر",
    "ربه": "عبد",
    "الزور": "دير",
    "الشيخ": "كفر",
    "سعيد": "بور",
    "سودان": "بور",
    "يورك": "نيو",
    "دلهي": "نيو",
}
_COMPOUNDS = frozenset((fold(head), fold(tail)) for tail, heads in _PAIRS.items() for head in heads.split())
_CASES = {"ابي": "ابو", "ابا": "ابو"}
_BEFORE_ANY = ("ابو", "بو", *_CASES)

COMPOUND_HEADS = frozenset((*_BEFORE_ANY, *(head for head, _ in _COMPOUNDS)))
LONGEST_COMPOUND = 3  # أبو عبد الله


def is_compound(head: str, word: str) -> bool:
    """Whether a stem and the word after it, both folded, are one name."""
    if head in _BEFORE_ANY:
        return len(word) > 1 and word not in STOP_WORDS
    return (head == "عبد" and word.startswith("ال")) or (head, word) in _COMPOUNDS


def in_nominative(head: str) -> str:
    """أبي بكر and أبا بكر are أبو بكر."""
    return _CASES.get(fold(head), head)
