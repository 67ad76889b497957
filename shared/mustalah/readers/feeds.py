"""RSS, Atom and JSON Feed, and OPML lists of them."""

import io
import re
from collections import defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from typing import IO, Any

from lxml import etree
from msgspec import Struct

from mustalah.errors import InputError
from mustalah.readers.html import fragment_text, fragment_texts
from mustalah.readers.limits import MAX_MARKUP_BYTES
from mustalah.readers.links import article_key, host_of, resolve
from mustalah.readers.records import Records
from mustalah.readers.streams import (
    Content,
    DamagedFileError,
    DamagedRowError,
    decode_markup,
    naming,
    parse_json,
    repaired,
)
from mustalah.results import Failure
from mustalah.text.documents import Document

# A description this long that doesn't trail off is the article itself, as many publishers' RSS has it.
FULL_TEXT_WORDS = 100

_ROOT = re.compile(r"<!--.*?(?:-->|\Z)|<([a-zA-Z][\w:.-]*)", re.DOTALL)
_FEED_ROOTS = ("rss", "feed", "rdf")
_OLDER_PAGE = ("next", "prev-archive")
_TRAILS_OFF = re.compile(r"(\.\.\.|…|المزيد|read more|continue reading)\W*$|\[(…|\.\.\.)\]", re.IGNORECASE)
_CHARACTER_REFERENCE = re.compile(r"&#(?:[xX]([0-9a-fA-F]{4,20})|([0-9]{5,20}));")
_MEDIA_PREFIX = re.compile(r"""xmlns:([\w-]{1,30})\s*=\s*["']https?://(?:search\.yahoo\.com/mrss|www\.itunes\.com)""")
_MEDIA_TEXT = "mediatext"


class NotOpmlError(InputError): ...


class NotAFeedError(InputError):
    """Perhaps a page that links to one."""


class FeedEntry(Struct):
    """An article as a feed gives it, in plain text. Every feed that carries its link gives it the same `id`.

    `uncut_texts` are its longest text with captions and links left in, and then each text that feedparser
    would take for the article if it were shown the descriptions of media.
    """

    guid: str
    url: str
    title: str
    text: str
    is_summary: bool
    published: str
    updated: str
    id: str = ""
    error: str = ""
    has_own_link: bool = True
    uncut_texts: list[str] = []


class ParsedFeed(Struct):
    """`ttl` is the seconds for which it asks not to be fetched again, and `next_url` its page of older entries."""

    title: str
    entries: list[FeedEntry]
    ttl: float = 0
    next_url: str = ""


def parse_feed(data: bytes, url: str = "", first_url: str = "") -> ParsedFeed:
    """`url` is where it came from, for its relative links. A later page of a feed also gives the `first_url`."""
    text = decode_markup(data).lstrip()
    if is_xml_feed(text):
        return xml_feed(text, url, first_url)
    value = parse_json(text.encode(errors="replace")) if text.startswith("{") else None
    if isinstance(value, dict) and "version" in value and isinstance(value.get("items"), list):
        return json_feed(value, url, first_url)
    raise NotAFeedError("not an RSS, Atom or JSON feed")


def is_xml_feed(markup: str) -> bool:
    root = _root(markup)
    return root is not None and root[1].lower().rpartition(":")[2] in _FEED_ROOTS


def xml_feed(markup: str, url: str = "", first_url: str = "") -> ParsedFeed:
    import feedparser

    # What stands before the root goes: stray output, a wrong encoding, and entities that could expand without end.
    root = _root(markup)
    data = _CHARACTER_REFERENCE.sub(_sound_reference, _set_media_apart(markup[root.start() if root else 0 :]))
    try:
        # Given bytes or a string, feedparser would try them as a path or a URL.
        parsed = feedparser.parse(
            io.BytesIO(data.encode(errors="replace")),
            response_headers={"content-type": "application/xml; charset=utf-8"},
            sanitize_html=False,
            resolve_relative_uris=False,
        )
    except Exception as error:  # Its lenient parser lets through whatever odd markup causes.
        raise DamagedFileError(f"the feed is malformed ({error!s:.200})") from None
    if parsed.bozo and not re.search(r"</(\w+:)?(rss|feed|rdf)\s*>", markup[-10_000:], re.IGNORECASE):
        # Cut short. Its last entry would pass for an edit, unless it was closed.
        del parsed.entries[len(re.findall(r"</(?:item|entry)\s*>", markup)) :]
    if parsed.bozo and not parsed.entries and not re.search(r"</(channel|feed)\s*>", markup):
        raise DamagedFileError(f"the feed is malformed ({parsed.bozo_exception!s:.200})")
    base = url or resolve("", parsed.feed.get("link", ""))
    title, minutes = _title(parsed.feed), str(parsed.feed.get("ttl", "")).strip()
    entries = _identified([_xml_entry(entry, base) for entry in parsed.entries], first_url or base or title)
    older = (link.get("href", "") for link in parsed.feed.get("links", ()) if link.get("rel") in _OLDER_PAGE)
    ttl = 60 * int(minutes) if minutes.isdecimal() and len(minutes) < 10 else 0
    return ParsedFeed(title, entries, ttl, resolve(base, next(older, "")))


def json_feed(value: dict[str, Any], url: str = "", first_url: str = "") -> ParsedFeed:
    base = url or resolve("", _string(value, "home_page_url"))
    items = value["items"] if isinstance(value.get("items"), list) else []
    title, entries = _string(value, "title"), [_json_entry(item, base) for item in items if isinstance(item, dict)]
    next_url = resolve(base, _string(value, "next_url"))
    return ParsedFeed(title, _identified(entries, first_url or base or title), 0, next_url)


def saved_feed_documents(feed: ParsedFeed, records: Records) -> Iterator[Document | Failure]:
    for number, entry in enumerate(feed.entries, 1):
        if entry.error:
            yield records.failure(DamagedRowError(entry.error), number, entry.id)
        else:
            yield entry_document(entry, feed.title, records, number)


def entry_document(entry: FeedEntry, source: str, records: Records, number: int | None = None) -> Document | Failure:
    article = {
        "id": entry.id,
        "title": entry.title,
        "text": entry.text,
        "published": entry.published or entry.updated,
        "source": source or host_of(entry.url),
        "url": entry.url,
    }
    return records.convert_article(article, number)


def read_opml(file: IO[bytes], name: str) -> dict[str, str]:
    """The addresses of an OPML file's feeds, through all its folders, with their titles."""
    with naming(name):
        # Exports often leave the ampersands of URLs unescaped.
        markup = re.sub(r"&(?!#?\w+;)", "&amp;", decode_markup(Content(file, name).read(MAX_MARKUP_BYTES)).lstrip())
        parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, no_network=True)
        root = etree.fromstring(markup.encode(errors="replace"), parser) if markup else None
        if root is None or str(root.tag).lower() != "opml":
            raise NotOpmlError("not an OPML file")
    outlines = ({name.lower(): value.strip() for name, value in node.items()} for node in root.iter("outline"))
    return {one["xmlurl"]: (one.get("title") or one.get("text", ""))[:300] for one in outlines if one.get("xmlurl")}


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="surrogatepass"), digest_size=16).hexdigest()


def _root(markup: str) -> re.Match[str] | None:
    return next((match for match in _ROOT.finditer(markup[:100_000]) if match[1]), None)


def _sound_reference(reference: re.Match[str]) -> str:
    """An emoji written as two surrogates would make feedparser give up on the whole feed."""
    code = int(reference[1], 16) if reference[1] else int(reference[2])
    return "\ufffd" if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF else reference[0]


def _set_media_apart(markup: str) -> str:
    """Give each `media:description` and `itunes:summary` a name of its own, or feedparser takes it for the article."""
    prefixes = "|".join({"media", "itunes", *_MEDIA_PREFIX.findall(markup)[:10]})
    opened = 0

    def renamed(tag: re.Match[str]) -> str:
        nonlocal opened
        opened += not tag[1]
        return f"<{tag[1]}{_MEDIA_TEXT}{opened}{tag[2]}>"

    return re.sub(rf"<(/?)(?:{prefixes}):(?:description|summary)\b[^<>]*?(/?)>", renamed, markup, flags=re.IGNORECASE)


def _xml_entry(item: Any, base: str) -> FeedEntry:
    fields = dict(item)  # Without the aliases that feedparser adds.
    link = fields.get("feedburner_origlink") or fields.get("link") or ""
    # feedparser offers any guid as the link, although "4711" is none.
    url = resolve("" if fields.get("guidislink") and link == fields.get("id") else base, link)
    published, updated = fields.get("published", ""), fields.get("updated", "")
    entry = FeedEntry(fields.get("id", ""), url, "", "", False, published, updated)
    try:
        entry.title = _title(item)
        contents = list(map(_texts, fields.get("content", ())))
        summary = fields.get("summary_detail") or {"value": "" if contents else fields.get("summary", "")}
        media = [repaired(value).strip() for name, value in fields.items() if name.startswith(_MEDIA_TEXT)]
        _set_text(entry, contents, _texts(summary))
        # A podcast's or a video's entry may have no other text.
        entry.text = entry.text or max(map(fragment_text, media), key=len, default="")
        if media:
            own = [*(uncut for uncut, _ in contents), repaired(summary["value"]).strip()]
            entry.uncut_texts += dict.fromkeys([*map(fragment_text, media), *media, *own])
    except InputError as error:
        entry.error = str(error)
    return entry


def _json_entry(item: dict[str, Any], base: str) -> FeedEntry:
    url = resolve(base, _string(item, "url") or _string(item, "external_url")) or resolve("", _string(item, "id"))
    published, updated = _string(item, "date_published"), _string(item, "date_modified")
    entry = FeedEntry(_string(item, "id"), url, _string(item, "title"), "", False, published, updated)
    try:
        text, summary = _string(item, "content_text"), _string(item, "summary")
        uncut, body = fragment_texts(_string(item, "content_html"))
        # The plain copy of an article repeats the links that only its HTML lets us tell from the body.
        is_copy = body != uncut and len(text) < 1.2 * len(uncut)
        _set_text(entry, [(text, "" if is_copy else text), (uncut, body)], (summary, summary))
    except InputError as error:
        entry.error = str(error)
    return entry


def _set_text(entry: FeedEntry, contents: list[tuple[str, str]], summary: tuple[str, str]) -> None:
    """Take the longest of an entry's texts. Each is given uncut, and then without captions and links."""
    content = max((body for _, body in contents), key=len, default="")
    uncut = max((uncut for uncut, _ in (*contents, summary)), key=len)
    entry.text, entry.uncut_texts = max(content, summary[1], key=len), [uncut]
    is_short = len(entry.text.split(maxsplit=FULL_TEXT_WORDS)) < FULL_TEXT_WORDS
    # Some publishers repeat the summary as the content.
    has_content = len(content) > len(summary[1])
    trails_off = any(_TRAILS_OFF.search(text[-300:]) for text in (entry.text, uncut))
    entry.is_summary = (is_short and not has_content) or trails_off


def _identified(entries: list[FeedEntry], feed_name: str) -> list[FeedEntry]:
    """Give each entry its id: by its link, unless the link is missing or shared by different articles."""
    entries = [entry for entry in entries if entry.title or entry.text or entry.url or entry.error]
    keys = [article_key(entry.url) if entry.url else "" for entry in entries]
    titles_at_link, links_at_guid = defaultdict(set), defaultdict(set)
    for key, entry in zip(keys, entries, strict=True):
        titles_at_link[key].add(entry.title)
        links_at_guid[entry.guid].add(key or entry.title)
    unique: dict[str, FeedEntry] = {}
    for key, entry in zip(keys, entries, strict=True):
        if len(links_at_guid[entry.guid]) > 1:
            entry.guid = ""
        # A guid that is the link again says nothing more.
        own_guid = entry.guid if entry.guid != entry.url else entry.url.partition("#")[2]
        if not key:
            text = max(entry.uncut_texts, key=len, default="")
            entry.id = digest(feed_name, own_guid or digest(entry.title or text, entry.published))
            if entry.id in unique and unique[entry.id].text != entry.text:  # Two articles under one headline.
                entry.id = digest(entry.id, entry.text)
        elif len(titles_at_link[key]) > 1:
            entry.id = digest(key, own_guid or entry.title)
        else:
            entry.id = digest(key)
        # One page that holds many entries is not the text of any of them.
        entry.has_own_link = entry.id == digest(key)
        entry.is_summary &= entry.has_own_link
        unique.setdefault(entry.id, entry)
    return list(unique.values())


def _title(node: Any) -> str:
    # Publishers put markup and escapes into titles whatever type they declare.
    return " ".join(fragment_text(repaired(node.get("title", ""))).split())


def _texts(detail: Any) -> tuple[str, str]:
    value: str = repaired(detail.get("value", ""))
    is_plain = detail.get("type") == "text/plain" and "</" not in value
    return (value.strip(), value.strip()) if is_plain else fragment_texts(value)


def _string(item: dict[str, Any], name: str) -> str:
    value = item.get(name)
    return repaired(str(value)).strip() if isinstance(value, str | int) else ""
