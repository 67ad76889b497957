import textwrap

import pytest

import mustalah
from mustalah import Document
from mustalah.analysis.analyzer import default_analyzer
from tests.articles import ARTICLES
from tests.body.test_finding import LEAD, REST


def phrases(text):
    candidates = default_analyzer().candidates([Document(text)])
    return set(candidates.display_forms(candidates.occurrence_bounds[:-1]))


@pytest.mark.parametrize(
    "markup",
    [
        '<!-- /wp:paragraph --><!-- wp:image {"id":7,"sizeSlug":"large"} -->',
        '<script type="text/javascript">var slot = "إعلان ممول"; if (a < b) load(slot);</script>',
        "<style>.entry-content p { direction: rtl }</style>",
        '<!DOCTYPE html><o:p></o:p><amp-img alt="شعار الموقع" src="logo.png"></amp-img>',
        f'<img src="data:image/png;base64,{"QUJD/" * 600}">',
        "<figure><figcaption>ميناء مومباسا القديم</figcaption></figure><pre>pip install</pre>",
        "&amp;nbsp; &lt;p class=&quot;intro&quot;&gt; &frac12;",
        '[caption id="attachment_9" align="alignnone"]ميناء مومباسا القديم[/caption][gallery ids="1,2"][/vc_row]',
        "```python\nimport numpy\nprint('جدول البيانات')\n```",
        "~~~\nmake install\n~~~",
        '`git status` ![شعار الموقع](images/logo.png "الشعار")',
        "[1]: https://example.org/fuel_tax",
    ],
)
def test_markup_gives_no_phrases(markup):
    assert phrases(f"{LEAD}\n{markup}\n{REST}") == phrases(f"{LEAD}\n{REST}")


def test_a_link_keeps_its_words_and_loses_its_target():
    linked = phrases(REST.replace("الطرق الريفية", "[الطرق الريفية](https://example.org/wiki/Road_(rural)/جسور)"))
    assert "الطرق الريفية" in linked
    assert linked <= phrases(REST)


def test_brackets_in_prose_are_not_markup():
    assert {"ضريبة الوقود", "التضخم"} <= phrases("إذا كان x<y، فإن [ضريبة الوقود](التضخم) ترتفع حين يصير z>2.")


@pytest.mark.parametrize("line_break", ["\n", " \r\n"])
@pytest.mark.parametrize("width", [35, 60, 90])
def test_wrapped_text_gives_the_phrases_of_unwrapped_text(width, line_break):
    for article in ARTICLES[:12]:
        paragraphs = [textwrap.fill(line, width, break_on_hyphens=False) for line in article.text.split("\n")]
        wrapped = mustalah.extract("\n".join(paragraphs).replace("\n", line_break))
        assert [p.text for p in wrapped.keyphrases] == [p.text for p in mustalah.extract(article.text).keyphrases]


def test_headings_and_items_end_phrases_in_wrapped_text():
    items = [
        "- صيانة الجسور في الأقاليم الشمالية وإعادة تأهيل شبكة",
        "2. طرق القرى النائية وتوسعة مداخل المدن وتجديد أنظمة",
        "ب) إنارة الشوارع",
    ]
    found = phrases("\n".join(["خطة وزارة", "نقل البضائع", textwrap.fill(f"{LEAD} {REST}", 50), *items]))
    assert {"خطة وزارة", "نقل البضائع", "ضريبة الوقود", "طرق القرى النائية"} <= found
    assert not [text for text in found if "وزارة نقل" in text or "شبكة 2" in text or "أنظمة ب" in text]


def test_a_list_of_even_lines_is_not_wrapped_text():
    lines = ["ارتفاع حاد في أسعار تذاكر شركات", "طيران الخليج يفتتح خطا نحو مدينة", "سياحة الشتاء تنعش فنادق الجنوب"]
    assert phrases("\n".join(lines)) == phrases("\n\n".join(lines))
