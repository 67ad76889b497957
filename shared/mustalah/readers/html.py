"""Web pages: their article, the feeds that they announce, and fragments as plain text."""

import re
import warnings
from html import unescape
from typing import Any

from lxml import etree

from mustalah.errors import InputError
from mustalah.readers.dates import parse_date
from mustalah.readers.links import resolve

# Importing trafilatura warns about an optional part of its downloader, which we don't use.
warnings.filterwarnings("ignore", "SOCKS support in urllib3")

_BLOCK = re.compile(r"p|br|hr|h[1-6]|div|li|[oud]l|d[dt]|t[dhr]|pre|blockquote|fig\w+|article|section|header|footer")
_UNSEEN = ("script", "style", "noscript", "template", "iframe", "svg", "head")
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_FEED_TYPES = ("application/rss+xml", "application/atom+xml", "application/feed+json", "application/rdf+xml")
_FEED_PATH = re.compile(r"(\b(rss|atom|feeds?)(\.xml|\.php|\.aspx|/)?|\.rss|\.atom)$", re.IGNORECASE)
_PUBLISHED = (
    "//meta[@property='article:published_time' or @name='article:published_time' or @itemprop='datePublished'"
    " or @name='pubdate' or @name='date']/@content | //time[@itemprop='datePublished' or @pubdate]/@datetime"
)
_LINKED_DATA_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{1,100})"')


def fragment_text(fragment: str) -> str:
    """The text of some HTML, a line for each block."""
    if not _TAG.search(fragment):
        return _tidy(unescape(fragment))
    root = _tree(fragment)
    return "" if root is None else _visible_text(root)


def main_text(page: str) -> str:
    """A page's article without its menus, adverts and readers' comments. Empty if it has none."""
    import trafilatura

    return trafilatura.extract(page, include_comments=False) or ""


def saved_page(page: str, *, is_html: bool) -> dict[str, object]:
    """A page's article as a record. `is_html` if its name says so."""
    if not is_html and not re.search(r"<(html|body|div|p|article|h1)[\s>]", page[:100_000], re.IGNORECASE):
        raise InputError("XML files other than RSS and Atom feeds are not supported")
    root = _tree(page)
    if root is None:
        return {"text": ""}
    titles = root.xpath("//meta[@property='og:title']/@content") + [
        "".join(node.itertext()) for node in root.xpath("//article//h1") + root.xpath("//h1") + root.xpath("//title")
    ]
    title = next((" ".join(title.split()) for title in titles if title.strip()), "")
    dates = root.xpath(_PUBLISHED) + _LINKED_DATA_DATE.findall(page) + root.xpath("//article//time/@datetime")
    return {
        "title": title,
        "published": next((date for date in dates if parse_date(date)), None),
        "source": str(root.xpath("string(//meta[@property='og:site_name']/@content)")),
        "url": str(root.xpath("string(//link[@rel='canonical']/@href | //meta[@property='og:url']/@content)")),
        "text": without_title(main_text(page) or _visible_text(root), title),
    }


def without_title(text: str, title: str) -> str:
    """A page repeats its headline above the text, where it would count twice."""
    first, _, rest = text.partition("\n")
    return rest if rest and first.split() == title.split() else text


def feed_links(page: str, url: str) -> list[str]:
    """The feeds that a page announces, then its links that look like feeds. Feeds of comments are left out."""
    root = _tree(page)
    if root is None:
        return []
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


def _tree(markup: str) -> Any:
    # The text is already decoded, so whatever encoding it declares is overruled.
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if any("depth" in error.message.lower() for error in parser.error_log):
        raise InputError("the HTML is nested more than 255 elements deep")
    return root


def _visible_text(root: Any) -> str:
    etree.strip_elements(root, *_UNSEEN, with_tail=False)
    pieces = []
    for event, node in etree.iterwalk(root, events=("start", "end")):
        text = node.text if event == "start" else node.tail
        pieces.append(("\n" if _BLOCK.fullmatch(node.tag) else "") + (text or "").replace("\n", " "))
    return _tidy("".join(pieces))


def _tidy(text: str) -> str:
    return "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
