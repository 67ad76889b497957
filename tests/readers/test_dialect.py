import io

import pytest

from mustalah.readers import read_records, read_streams
from tests.articles import ARTICLES

# Written for these tests.
POSTS = {
    "egyptian": [
        "الأسعار بقت نار والواحد مش عارف يجيب حاجة للبيت",
        "حد يعرف المترو بيقفل الساعة كام النهاردة؟",
        "الماتش كان وحش أوي والمدرب لازم يمشي",
        "نزلت الشغل بدري عشان الزحمة وبرضه اتأخرت",
        "هو الامتحان اتأجل ولا دي إشاعة",
    ],
    "levantine": [
        "صرلنا يومين بلا كهربا وما حدا عم يرد علينا",
        "شو صار بموضوع الرواتب؟ الناس ما عاد تتحمل",
        "الطقس اليوم كتير حلو وبدنا نطلع عالجبل",
        "إذا ضل الدولار يطلع هيك رح نسكر المحل",
        "مبروك النجاح يا خيي والله بتستاهل",
    ],
    "gulf": [
        "الجو اليوم حر مرة وما لي خلق أطلع من البيت",
        "وش السالفة مع التطبيق؟ من الصبح وهو معلق",
        "أبغى أجدد الرخصة بس الموقع ما يفتح",
        "الهلال لعب زين والحكم خرب المباراة",
        "الزحمة وايد في الصبح ومحد يوصل الدوام بوقته",
    ],
    "iraqi": [
        "الكهرباء طافية من البارحة والمولدة عاطلة",
        "ماكو أي تعيينات هالسنة والخريجين كاعدين",
        "شلون أكدر أطلع جواز بسرعة؟",
        "الشارع كلش مزدحم اليوم لا تطلعون",
        "هسه وصلت للبيت وتعبان حيل",
    ],
    "maghrebi": [
        "الخضرة غلات بزاف هاد السيمانة",
        "واش كاين شي طران لكازا فالليل؟",
        "الفرقة لعبات مزيان ولكن الحكم ضيعنا",
        "ما فهمتش علاش القراية وقفت مرة أخرى",
        "الدنيا سخونة برشا اليوم والماء مقصوص",
    ],
}


def warnings_about(texts):
    warnings = []
    list(read_records([{"text": text} for text in texts], on_warning=warnings.append))
    return warnings


@pytest.mark.parametrize("dialect", POSTS)
def test_a_job_in_a_dialect_gets_one_warning(dialect):
    [warning] = warnings_about(POSTS[dialect] * 100)
    assert "Modern Standard Arabic" in warning


def test_news_that_quotes_a_dialect_gets_none():
    assert not warnings_about([article.text for article in ARTICLES] + POSTS["egyptian"])


def test_short_files_are_judged_together():
    warnings = []
    list(read_streams([(io.BytesIO(text.encode()), "a.txt") for text in POSTS["gulf"]], on_warning=warnings.append))
    assert len(warnings) == 1
