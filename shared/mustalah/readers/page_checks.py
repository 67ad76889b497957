"""Whether a page's text is the article that was asked for, and not a wall before it or something else."""

import re
from collections import Counter

from mustalah.lexicon.stop_words import STOP_WORDS
from mustalah.readers.html import VOWEL_MARKS, WORD
from mustalah.text.letters import fold

# What only a site's own notices say. News about cookies or subscriptions is in the third person.
_NOTICE = re.compile(
    fold(
        r"\b[وفلب]?(?:(?:نستخدم|نستعمل|موقعنا|هذا الموقع)\b.{0,60}(?:تعريف الارتباط|كوكيز)|فإنك (?:توافق|تقبل)"
        r"|(?:قبول|رفض) الكل|(?:نحترم|تهمنا|نهتم ب) ?خصوصيتك|خصوصيتك تهمنا|نحن وشركا[ؤئ]نا"
        r"|اشترك(?:وا)? (?:الآن|اليوم|معنا|لتقرأ|لقراءة|لمتابعة|للوصول)|سجل (?:الدخول|دخولك|الآن|مجانا)|للمشتركين فقط"
        r"|(?:المحتوى|المقال|المادة) (?:متاح|حصري|مخصص)ة? للمشتركين|(?:متابعة|مواصلة|إكمال|استكمال) القراءة|مقالاتك"
        r"|(?:يرجى|الرجاء|برجاء) (?:تسجيل|تفعيل|تمكين|تعطيل|إيقاف|الانتظار|الاشتراك|المحاولة)|لست (?:روبوت|برنامج)ا?"
        r"|أنك إنسان|الصفحة (?:المطلوبة|غير موجودة|التي تبحث)|غير متاح في (?:منطقتك|بلدك)|(?:we use|site uses) cookies"
        r"|accept all|subscribe (?:now|to)|(?:sign|log) in to|enable javascript|you are (?:a )?human|page not found"
        r"|checking your browser|access denied|nous utilisons des cookies|abonnez-vous)\b"
    )
)
# Beside such a notice, lines in the second person belong to it. Alone they may be an article of advice.
_TO_THE_VISITOR = re.compile(
    r"\b[وفلب]?(?:تجربت|تصفح|متصفح|خصوصيت|موافقت|تفضيلات|اشتراك|حساب|بريد|بيانات|جهاز|يمكن|لدي)ك\b|\byour?\b"
)
_AFFIXES = re.compile(r"^[وف]?(?:[بك]?ال|لل|[بل])?(?=...)|(?<=...)(?:ات|ون|ين|ان|ها|هم|يه|ه|ي|ا)$")
_MOST_NOTICE_WORDS = 80
_FEWEST_SUMMARY_STEMS = 4
# A text that has this share of the headline's or the summary's words is about the same thing.
_SAME_SUBJECT = 0.5
# Under another headline it takes this share, since reports of related events have many words in common.
_SAME_ARTICLE = 0.75
# A longer text under the right headline is the article, even if it shares no word with it, as a column may not.
_FEWEST_COLUMN_WORDS = 100


def is_wall(text: str, summary: str = "") -> bool:
    """Whether a text mostly speaks to the visitor, apart from the `summary` that a paywall shows of its article."""
    lines = text.split("\n")
    if not any(map(_is_notice, lines)):
        return False
    addressed = sum(len(line.split()) for line in lines if _is_notice(line) or _TO_THE_VISITOR.search(_folded(line)))
    shown = (Counter(text.split()) & Counter(summary.split())).total() if summary and summary[:30] in text else 0
    return 2 * addressed >= len(text.split()) - shown


def without_notices(text: str) -> str:
    """A text without its short lines that ask the visitor to consent, subscribe or log in."""
    return "\n".join(line for line in text.split("\n") if not _is_notice(line))


def is_same_article(title: str, summary: str, text: str, headlines: list[str], teasers: list[str]) -> bool:
    """Whether a page with this `text`, `headlines` and `teasers` is the article that a feed gave the first two of."""
    wanted, summarised, found = _stems(title), _stems(summary), _stems(text)
    has_headline = any(_share(wanted, _stems(headline)) > _SAME_SUBJECT for headline in headlines)
    if not has_headline and wanted and any(_stems(teaser) == wanted for teaser in teasers):
        return False  # A list that links to it.
    if len(summarised) < _FEWEST_SUMMARY_STEMS:
        summarised = set()
    share = max(_share(wanted, found), _share(summarised, found))
    if not has_headline:
        return share >= (_SAME_ARTICLE if headlines else _SAME_SUBJECT) or not (wanted or summarised)
    if without_notices(text) != text:  # A wall keeps the article's <title>.
        return share >= _SAME_SUBJECT
    return share > _SAME_SUBJECT / 2 or (not summarised and len(text.split()) >= _FEWEST_COLUMN_WORDS)


def _is_notice(line: str) -> bool:
    return len(line.split()) <= _MOST_NOTICE_WORDS and bool(_NOTICE.search(_folded(line)))


def _folded(text: str) -> str:
    return fold(VOWEL_MARKS.sub("", text))


def _stems(text: str) -> set[str]:
    words = set(WORD.findall(_folded(text))) - STOP_WORDS
    return {_AFFIXES.sub("", word) for word in words if len(word) > 2}


def _share(wanted: set[str], found: set[str]) -> float:
    return len(wanted & found) / max(1, len(wanted))
