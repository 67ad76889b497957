"""The example articles, saved in each format."""

import csv
import io
import json
from xml.sax.saxutils import escape

import docx
import msgspec
import openpyxl

from mustalah.readers import read_stream
from tests.articles import ARTICLES

SAMPLE = ARTICLES[:3]
HEADER = ["id", "title", "text", "published", "source", "topic", "keyphrases"]
RECORDS = [msgspec.to_builtins(article) for article in SAMPLE]
ROWS = [[*(record[name] for name in HEADER[:-1]), "; ".join(record["keyphrases"])] for record in RECORDS]


def read(data, name, **options):
    return list(read_stream(io.BytesIO(data.encode() if isinstance(data, str) else data), name, **options))


def json_lines(records=RECORDS):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def delimited(rows=(HEADER, *ROWS), **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def word_document(article):
    document = docx.Document()
    document.add_heading(article.title, 0)
    for paragraph in article.text.split("\n"):
        document.add_paragraph(paragraph)
    return document


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def paragraphs(text):
    return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in text.split("\n"))


def page(article, head=""):
    return f"""<!DOCTYPE html><html lang="ar"><head><title>{article.title} | الموقع</title>{head}
<script>var tracker = "نص برمجي";</script></head><body>
<nav><ul><li><a href="/">الرئيسية</a></li><li><a href="/contact">اتصل بنا</a></li></ul></nav>
<article><h1>{article.title}</h1>{paragraphs(article.text)}</article>
<div id="comments"><p>تعليق طويل من أحد القراء لا علاقة له بموضوع الخبر على الإطلاق.</p></div>
<footer>جميع الحقوق محفوظة</footer></body></html>"""


def item(article, link=None, *, guid=None, summary=None, date="Mon, 16 Nov 2026 08:00:00 +0300"):
    link = f"https://news.example/{article.id}" if link is None else link
    body = f"<content:encoded><![CDATA[{paragraphs(article.text)}]]></content:encoded>"
    return (
        f"<item><title>{escape(article.title)}</title><link>{escape(link)}</link><pubDate>{date}</pubDate>"
        + (f'<guid isPermaLink="false">{guid}</guid>' if guid else "")
        + (body if summary is None else f"<description>{escape(summary)}</description>")
        + "</item>"
    )


def rss(*items, encoding="utf-8"):
    return (
        f'<?xml version="1.0" encoding="{encoding}"?>\n'
        '<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/">'
        f"<channel><title>صحيفة المثال</title>{''.join(items)}</channel></rss>"
    )


def atom(*articles):
    entries = "".join(
        f'<entry><id>urn:{a.id}</id><title>{a.title}</title><link href="https://news.example/{a.id}"/>'
        f"<updated>2026-11-16T08:00:00+03:00</updated>"
        f'<content type="html">{escape(paragraphs(a.text))}</content></entry>'
        for a in articles
    )
    return f'<feed xmlns="http://www.w3.org/2005/Atom"><title>صحيفة المثال</title>{entries}</feed>'


def json_feed(*articles):
    items = [
        {
            "id": a.id,
            "url": f"https://news.example/{a.id}",
            "title": a.title,
            "content_html": paragraphs(a.text),
            "date_published": "2026-11-16T08:00:00+03:00",
        }
        for a in articles
    ]
    feed = {"version": "https://jsonfeed.org/version/1.1", "title": "صحيفة المثال", "items": items}
    return json.dumps(feed, ensure_ascii=False)
