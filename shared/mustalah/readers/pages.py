"""Web pages: their article with its headline, lead and date, and the feeds that they announce."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from mustalah.errors import InputError
from mustalah.readers.dates import parse_date
from mustalah.readers.html import HtmlLine, aside_lines, class_of, parse_html, text_lines
from mustalah.readers.links import resolve
from mustalah.readers.page_checks import is_wall

# Importing trafilatura warns about an optional part of its downloader, which we don't use.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml")
_FEED_PATH = re.compile(r"(\b(rss|atom|feeds?)(\.xml|\.php|\.aspx|/)?|\.rss|\.atom)$", re.IGNORECASE)
_DATE_NAME = re.compile(
    r"published_?(time|date|at)|(pub|publish(ing)?|publication)[_-]?date|date[._]?(published|issued)"
)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{1,100})"')
_DATE_CLASS = re.compile(r"(?<![a-z])(date|time)|(date|time)\b|publish|posted|created")
_UPDATED = re.compile(r"(?:آخر|اخر|أخر)? ?(?:ال)?(?:تحديث|تعديل)|(?:last )?(?:updated|modified)", re.IGNORECASE)
_LEAD_CLASS = re.compile(
    r"(?<![a-z])(lead|lede|de[c]?k|chapo|chapeau)(?![a-z])|standfirst|intro|summary|excerpt|brief|abstract|description"
    r"|sub[_-]?(title|head)"
)
_CREDIT_CLASS = re.compile(r"author|byline|writer|share|social|breadcrumb|advert|promo")
_FEWEST_LEAD_WORDS = 8
_MOST_LEAD_LINES = 4
_MOST_HEADER_LINES = 30
_MOST_DATE_WORDS = 14
# How many lines a date may stand above the headline, or below the text.
_DATE_REACH = 3


class NotAnArticleError(InputError):
    """A page that stands where an article was expected: a consent form, a paywall, a list or another article."""


class PageArticle(NamedTuple):
    """`headlines` are the page's candidates, the likeliest first. `teasers` are its lines that link elsewhere."""

    headlines: list[str]
    text: str
    published: datetime | None
    source: str
    url: str
    teasers: list[str]


def read_page(page: str) -> PageArticle:
    """A page's article without its menus, captions, related links and readers' comments."""
    root = parse_html(page)
    for cell in root.xpath("//td[.//p or .//div or .//br][string-length() > 200]"):
        for node in (cell, *cell.iterancestors("td", "tr", "tbody", "table")):
            node.tag = "div"  # A table that lays out the page, whose cell trafilatura would make one line.
    lines = text_lines(root)
    asides = aside_lines(root, lines)
    shared = " ".join(root.xpath("string(//meta[@property='og:title']/@content)").split())
    window = " ".join(root.findtext(".//title", "").split())
    source = str(root.xpath("string(//meta[@property='og:site_name']/@content)"))
    url = str(root.xpath("string(//link[@rel='canonical']/@href | //meta[@property='og:url']/@content)"))
    for line in asides:
        line.erase()
    kept = [line for line in lines if line not in asides]
    paragraphs = main_text(root).splitlines() or [line.text for line in kept]
    start = _headline_place(kept, f"{shared}\n{window}")
    headlines = [title for title in (shared, kept[start].text if start >= 0 else "", window) if title]
    paragraphs = [text for text in paragraphs if text not in headlines] or paragraphs
    body = _body_places(kept, paragraphs, start)
    above = kept[start + 1 : body.start][:_MOST_HEADER_LINES] if start >= 0 else []
    # The nearest date after the headline wins, since a site's masthead shows today's.
    before = [
        line for line in reversed(kept[max(0, start - _DATE_REACH) : max(0, start)]) if _shares_box(line, kept[start])
    ]
    dated = list(_dated_lines([*above, *before, *kept[body.start : body.stop + _DATE_REACH]], {*above, *before}))
    # trafilatura may join the headline and the date in one line.
    stamps = re.compile("|".join(map(re.escape, [*(line.text for line, _ in dated), *reversed(headlines)])))
    lead = [line.text for line in above if _is_lead(line, root) and line.text not in paragraphs][:_MOST_LEAD_LINES]
    text = "\n".join(text for text in (*lead, *paragraphs) if stamps.sub("", text).strip()) or "\n".join(paragraphs)
    published = _declared_date(root, page) or next((moment for _, moment in dated if moment), None)
    published = published or _first_date(root.xpath("//article//time/@datetime"))
    return PageArticle(headlines, text, published, source, url, [line.text for line in lines if line in asides])


def saved_page(page: str) -> dict[str, object]:
    """A page's article as a record."""
    article = read_page(page)
    title = next(iter(article.headlines), "")
    if is_wall(article.text):
        raise NotAnArticleError("the page holds no article: it asks for consent, a subscription, a login or a check")
    return {"title": title, **{name: getattr(article, name) for name in ("text", "published", "source", "url")}}


def main_text(page: Any) -> str:
    """The text that trafilatura takes from a page or its tree."""
    import trafilatura

    return trafilatura.extract(page, include_comments=False) or ""


def feed_links(page: str, url: str) -> list[str]:
    """The feeds that a page announces, then its links that look like feeds. Feeds of comments are left out."""
    root = parse_html(page)
    base = resolve(url, root.xpath("string(//base/@href)")) or url
    announced = [
        link.get("href")
        for link in root.xpath("//link[@href]")
        if link.get("type", "").partition(";")[0].strip().lower() in _FEED_TYPES
        or (link.get("type") == "application/json" and "feed" in link.get("href"))
    ]
    linked = [href for href in root.xpath("//a/@href") if _FEED_PATH.search(href.partition("?")[0][-100:])]
    links = (resolve(base, href) for href in announced + linked if "comments" not in href.lower())
    return list(dict.fromkeys(filter(None, links)))


def _headline_place(lines: list[HtmlLine], titles: str) -> int:
    """The number of the line that shows the headline, or -1. The site's name may be an `h1` too."""
    shortest = min((len(title) for title in titles.splitlines() if title), default=0)

    def is_titled(line: HtmlLine) -> bool:
        return 2 * len(line.text) > shortest and line.text in titles

    def likeness(number: int) -> tuple[bool, ...]:
        line = lines[number]
        return is_titled(line), line.block.tag == "h1", _is_within(line.block, "article"), bool(line.unlinked.strip())

    found = (number for number, line in enumerate(lines) if line.block.tag == "h1" or is_titled(line))
    return max(found, key=likeness, default=-1)


def _body_places(lines: list[HtmlLine], paragraphs: list[str], headline: int) -> range:
    """From the first to the last line that is a sentence of the extracted text."""
    sentences = {text[:40] for text in paragraphs if len(text.split()) > _MOST_DATE_WORDS or text.endswith(".")}
    found = [number for number, line in enumerate(lines) if number > headline and line.text[:40] in sentences]
    return range(found[0], found[-1] + 1) if found else range(headline + 1, headline + 1)


def _is_lead(line: HtmlLine, root: Any) -> bool:
    """Whether a line between the headline and the body is the article's opening, by its class or its form."""
    around = [*line.elements[:1], line.block, line.block.getparent()]
    names = " ".join(class_of(node) for node in around if node is not None)
    words = len(line.unlinked.split())
    if _CREDIT_CLASS.search(names) or _is_within(line.block, "aside", "nav", "figure", "form", "button"):
        return False
    if words >= _FEWEST_LEAD_WORDS / 2 and (_LEAD_CLASS.search(names) or line.block.tag == "h2"):
        return True
    described = root.xpath("//meta[@name='description' or @property='og:description']/@content")
    is_described = any(" ".join(text.split()).startswith(line.text[:40]) for text in described)
    return words >= _FEWEST_LEAD_WORDS and (is_described or line.text.endswith((".", "؟", "!")))


def _declared_date(root: Any, page: str) -> datetime | None:
    """The date that a page gives to programs."""
    values = []
    for node in root.xpath("//meta[@content] | //*[@itemprop='datePublished'] | //time[@pubdate]"):
        name = (
            node.get("property") or node.get("name") or node.get("itemprop") or "pubdate" * (node.tag == "time")
        ).lower()
        if name in ("date", "dc.date") or _DATE_NAME.search(name):
            values.append(node.get("content") or node.get("datetime") or node.text_content())
    return _first_date([*values, *_LINKED_DATA_DATE.findall(page)])


def _dated_lines(lines: list[HtmlLine], by_headline: set[HtmlLine]) -> Iterator[tuple[HtmlLine, datetime | None]]:
    """The lines that are a date stamp, each with its date unless that is of an update.

    Away from the headline only the markup can tell a stamp from a date that the article mentions.
    """
    for line in lines:
        if len(line.text.split()) > 2 * _MOST_DATE_WORDS or _is_within(line.block, "aside", "nav"):
            continue
        marked = [
            node for node in (*line.elements, line.block) if node.tag == "time" or _DATE_CLASS.search(class_of(node))
        ]
        is_sentence = line.text.endswith(".") or len(line.text.split()) > _MOST_DATE_WORDS
        if (marked and not line.text.endswith(".")) or (line in by_headline and not is_sentence):
            published, *updated = _UPDATED.split(line.text, maxsplit=1)
            given = [node.get("datetime") for node in marked if not updated and "modif" not in class_of(node)]
            moment = _first_date([*given, published])
            if moment or _first_date(updated):
                yield line, moment


def _first_date(values: list[Any]) -> datetime | None:
    return next(filter(None, map(parse_date, values)), None)


def _shares_box(line: HtmlLine, headline: HtmlLine) -> bool:
    """Whether a line is in the headline's own part of the page, and so not in the masthead."""
    box = next(headline.block.iterancestors("article"), headline.block.getparent())
    return box is not None and box.tag != "body" and box in (line.block, *line.block.iterancestors())


def _is_within(node: Any, *tags: str) -> bool:
    return node.tag in tags or next(node.iterancestors(*tags), None) is not None
