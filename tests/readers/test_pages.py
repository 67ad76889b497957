from datetime import datetime

import pytest

from mustalah.readers.html import body_text
from mustalah.readers.page_checks import is_same_article, is_wall
from mustalah.readers.pages import read_page
from tests.readers.files import read

TITLE = "افتتاح محطة لتحلية المياه في العقبة"
LEAD = "تكفي المحطة الجديدة حاجة نصف مليون نسمة وتعمل بالطاقة الشمسية"
BODY = [
    "افتتحت وزارة المياه محطة لتحلية مياه البحر جنوب مدينة العقبة، بعد ثلاث سنوات من بدء أعمال الإنشاء في الموقع.",
    "وقال مدير المشروع إن المحطة تنتج ثمانين ألف متر مكعب في اليوم، وإن خط النقل سيصل إلى معان في الصيف المقبل.",
    "وتعاني محافظات الجنوب من تراجع منسوب الآبار منذ عقدين، مما دفع الحكومة إلى البحث عن مصادر جديدة لمياه الشرب.",
]
FIRST, *REST = (f"<p>{text}</p>" for text in BODY)
PARAGRAPHS = FIRST + "".join(REST)
OTHER = '<a href="/9">الفيصلي يتوج بلقب الدوري بعد فوزه على الوحدات</a>'
EXCERPT = "<p>حسم الفريق اللقب قبل جولتين من النهاية بهدفين في الشوط الثاني.</p>"
CAPTION = "عمال يتفقدون أنابيب الضخ قبل التشغيل صباح أمس في حضور عدد من المسؤولين."
ASIDES = [
    f"<p><strong>اقرأ أيضاً: {OTHER}</strong></p>",
    f"<p>إقرأ المزيد | {OTHER}</p>",
    f"<p>رياضة: {OTHER}</p>",
    f"<p><b>قد يهمك أيضًا :</b></p><p>{OTHER}</p><p>{OTHER}</p>",
    f"<p>طالع أيضا<br>- {OTHER}<br>- {OTHER}</p>",
    f"<h3>موضوعات متعلقة</h3><ul><li>{OTHER} <span>12:30</span></li><li>{OTHER}</li></ul>",
    f'<div class="jp-relatedposts"><h4>{OTHER}</h4>{EXCERPT}</div>',
    f"<section><h2>أخبار ذات صلة</h2><div><h4>{OTHER}</h4>{EXCERPT}</div></section>",
    f'<blockquote class="wp-embedded-content">{OTHER}</blockquote>',
    '<p>تابعوا آخر الأخبار عبر <a href="/t">قناتنا</a> على تيليغرام</p>',
    '<p>الوسوم: <a href="/t/1">الفيصلي</a>، <a href="/t/2">الدوري</a></p>',
    f'<p>ظهرت المقالة <a href="/1">{TITLE}</a> أولاً على <a href="/">الموقع</a>.</p>',
    f'<figure><img src="a.jpg"><figcaption>{CAPTION}</figcaption></figure>',
    f'<div class="wp-caption"><img src="a.jpg"><p class="wp-caption-text">{CAPTION}</p></div>',
    '<div role="dialog"><p>نستخدم ملفات تعريف الارتباط لنعرض لك ما يناسبك من الأخبار والإعلانات.</p></div>',
]
WALLS = [
    "<h1>خصوصيتك تهمنا</h1><p>نحن وشركاؤنا نخزن المعلومات على جهازك لقياس الإعلانات والمحتوى وتطوير الخدمات.</p>",
    f"<h1>{TITLE}</h1>{FIRST}<p>هذا المحتوى متاح للمشتركين. اختر الباقة التي تناسبك.</p><p>لديك حساب؟ سجّل الدخول</p>",
    "<h1>الباقات</h1><p>الباقة الرقمية بخمسة دنانير في الشهر، وتشمل الأرشيف الكامل والنشرات والنسخة الورقية.</p>",
    f"<h1>{TITLE}</h1><p>الباقة الرقمية بخمسة دنانير في الشهر، وتشمل الأرشيف الكامل والنشرات والنسخة الورقية.</p>",
    "<h1>Just a moment</h1><p>Enable JavaScript and cookies to continue to the site that you asked for.</p>",
    "<h1>عذرا</h1><p>الصفحة التي تبحث عنها حذفت أو تغير عنوانها، ويمكنك العودة إلى الصفحة الرئيسية.</p>",
    f"<h1>الفيصلي بطلا للدوري</h1>{EXCERPT * 3}",
]


def page(body, head=""):
    return f"""<!doctype html><html lang="ar"><head><title>{TITLE} - الموقع</title>{head}</head><body>
<header><span class="date">السبت 2 يناير 2027</span><nav><a href="/">الرئيسية</a></nav></header>
{body}<footer>جميع الحقوق محفوظة</footer></body></html>"""


def is_the_article(markup, summary):
    found = read_page(markup)
    is_same = is_same_article(TITLE, summary, found.text, found.headlines, found.teasers)
    return is_same and not is_wall(found.text, summary)


@pytest.mark.parametrize("aside", ASIDES)
def test_links_and_captions_are_not_the_article(aside):
    for body in (FIRST + aside + "".join(REST), PARAGRAPHS + aside):
        assert body_text(body).splitlines() == BODY
        assert read_page(page(f"<article><h1>{TITLE}</h1>{body}</article>")).text.splitlines() == BODY


@pytest.mark.parametrize(
    "markup",
    [
        '<p>وقال <a href="/p">وزير المياه والري الأردني</a> إنها جاهزة.</p>',
        '<p>وتابع الوزير أن التفاصيل منشورة في <a href="/r">التقرير السنوي</a>.</p>',
        '<p>تابع الوزير أمس سير العمل في <a href="/r">المحطة الجديدة</a> واستمع إلى المهندسين.</p>',
        '<p>وأضاف الوزير: <a href="/r">المحطة جاهزة للعمل</a>.</p>',
        '<h2><a href="#cost">كلفة المشروع</a></h2>',
        '<table><tr><td><a href="/aqaba">العقبة</a></td></tr></table>',
    ],
)
def test_links_within_the_article_stay(markup):
    assert len(body_text(FIRST + markup + REST[0]).splitlines()) == 3


def test_a_subheading_stays_when_a_link_follows_it():
    assert body_text(f"<h2>خط النقل</h2>{ASIDES[0]}{FIRST}").splitlines() == ["خط النقل", BODY[0]]


def test_an_article_is_not_lost_to_its_own_class():
    assert body_text(f'<div class="post has-related-posts">{PARAGRAPHS}</div>').splitlines() == BODY


@pytest.mark.parametrize(
    ("lead", "head"),
    [
        (f'<div class="lead">{LEAD}</div>', ""),
        (f'<p class="article__standfirst"><em>{LEAD}</em></p>', ""),
        (f'<div class="field-summary"><p>{LEAD}</p></div>', ""),
        (f"<h2>{LEAD}</h2>", ""),
        (f"<div>{LEAD}</div>", f'<meta property="og:description" content="{LEAD}">'),
    ],
)
def test_the_lead_above_the_body_is_kept_once(lead, head):
    author = '<div class="author-bio">مراسلة تغطي شؤون المياه والطاقة في محافظات الجنوب منذ عشر سنوات.</div>'
    top = f'<div class="top"><h1>{TITLE}</h1>{lead}{author}{ASIDES[-3]}</div>'
    assert read_page(page(f'{top}<div class="entry-content">{PARAGRAPHS}</div>', head)).text.splitlines() == [
        LEAD,
        *BODY,
    ]


@pytest.mark.parametrize(
    ("above", "below", "expected"),
    [
        ("", "<time>الإثنين، 16 نوفمبر 2026 08:30 م</time>", "2026-11-16T20:30Z"),
        ("", '<span class="post-date">١٦ تشرين الثاني ٢٠٢٦</span>', "2026-11-16T00:00Z"),
        ("", "<div>نشر في: 16/11/2026 - 08:30 | آخر تحديث: 17/11/2026 - 10:00</div>", "2026-11-16T08:30Z"),
        ("", "<p>آخر تحديث: 17 نونبر 2026</p><p>تاريخ النشر: 16 نونبر 2026</p>", "2026-11-16T00:00Z"),
        ("", "<p>5 جمادى الآخرة 1448 هـ - 16 نوفمبر 2026 م</p>", "2026-11-16T00:00Z"),
        ("", '<time datetime="2026-11-16T08:30+03:00">منذ ساعتين</time>', "2026-11-16T05:30Z"),
        ("<div>الاثنين 16 نوفمبر 2026</div>", "", "2026-11-16T00:00Z"),
        ("", "", None),
    ],
)
def test_the_date_beside_the_headline_is_read_and_no_other(above, below, expected):
    mention = "وكان العقد قد وقع في 3 مارس 2023."
    found = read_page(page(f"<article>{above}<h1>{TITLE}</h1>{below}{PARAGRAPHS}<p>{mention}</p></article>"))
    assert found.published == (expected and datetime.fromisoformat(expected))
    assert found.text.splitlines() == [*BODY, mention]


def test_a_page_laid_out_as_a_table_under_the_name_of_its_site():
    cell = f"<span>{TITLE}</span><br><span>16/11/2026</span><br><div>{'<br><br>'.join(BODY)}</div>"
    [found] = read(page(f"<h1>الموقع</h1><table><tr><td>{cell}</td></tr></table>"), "a.html")
    assert (found.title, found.published.day, found.text.splitlines()) == (TITLE, 16, BODY)


@pytest.mark.parametrize("wall", WALLS)
def test_a_wall_or_another_story_is_not_the_article(wall):
    assert not is_the_article(page(f"<main>{wall}</main>").replace(" - الموقع", ""), BODY[0])


def test_a_list_that_links_to_the_article_is_not_the_article():
    cards = f'<h1>محليات</h1><h3><a href="/1">{TITLE}</a></h3>{FIRST}<h3>{OTHER}</h3>{EXCERPT}'
    assert not is_the_article(f"<title>محليات</title><body><main>{cards}</main>", BODY[0])


@pytest.mark.parametrize("summary", ["", "التفاصيل", BODY[0], LEAD])
@pytest.mark.parametrize("headline", [TITLE, "الجنوب يشرب من البحر"])
def test_the_article_is_known_under_a_new_headline_and_above_a_notice(headline, summary):
    body = f"<article><h1>{headline}</h1>{PARAGRAPHS}<p>اشترك الآن في نشرتنا</p></article>"
    assert is_the_article(page(body).replace(TITLE, headline), summary)


def test_a_saved_wall_is_refused_and_news_about_cookies_is_not():
    assert "holds no article" in read(page(WALLS[0]), "a.html")[0].error
    news = "غرمت الهيئة شركة تستخدم ملفات تعريف الارتباط دون موافقة، ويمكنك حذفها من متصفحك."
    assert read(page(f"<article><h1>{TITLE}</h1><p>{news}</p></article>"), "a.html")[0].text == news
