"""IPTC's NewsML-G2 and NITF."""

import re
from collections.abc import Iterator
from typing import Any

from lxml import etree

from mustalah.readers.html import body_text
from mustalah.readers.limits import check_html_size
from mustalah.readers.records import Item, Records
from mustalah.readers.shapes import NotAStoryError, check_is_story
from mustalah.readers.streams import Content
from mustalah.readers.xml_stream import attribute, file_elements, local_name, text_of

_OTHER_ITEMS = ("packageItem", "conceptItem", "knowledgeItem", "planningItem", "catalogItem")
# Nothing in a "template" is shown, which suits pictures with their captions, and notes to editors.
_NITF_AS_HTML = {"hl1": "h2", "hl2": "h2", "block": "div", "bq": "blockquote", "media": "template", "note": "template"}
_OWN_LINK = re.compile("canonical|alternate|self|retrievedFrom|^$")


def read_news_items(content: Content, records: Records) -> Iterator[Item]:
    """One document for each text item, alone or in a message. A file that is one story is named as a whole."""
    is_one = content.root in ("newsitem", "nitf")
    for number, node in enumerate(file_elements(content, "newsItem", "nitf", *_OTHER_ITEMS), 1):
        read = _nitf if local_name(node) == "nitf" else _news_item
        yield records.convert_with(read, node, None if is_one else number)


def nitf_text(markup: str) -> str:
    """The text of NITF that comes as a string, which an HTML parser reads well enough."""
    check_html_size(markup)
    body = re.split(r"</?body\.content\b[^<>]*>", markup, maxsplit=2)
    tag = rf"(?<=[</])({'|'.join(_NITF_AS_HTML)})(?=[\s>])"
    return body_text(re.sub(tag, lambda name: _NITF_AS_HTML[name[0]], body[min(1, len(body) - 1)]))


def _news_item(item: Any) -> dict[str, object]:
    if local_name(item) != "newsItem":
        raise NotAStoryError(local_name(item))
    check_is_story(_code(_first(item, "itemMeta/itemClass")), _code(_first(item, "itemMeta/pubStatus")))
    inner = _first(item, "contentSet/inlineXML/nitf")
    nitf = {} if inner is None else _nitf(inner)
    # People, places and teams are subjects too, but no section.
    subjects = [(_name(node), attribute(node, "type")) for node in _all(item, "contentMeta/subject")]
    sections = [name for name, kind in subjects if name and (not kind or kind.endswith("abstract"))]
    links = [link.get("href", "") for link in _all(item, "itemMeta/link") if _OWN_LINK.search(link.get("rel", ""))]
    headlines = sorted(_all(item, "contentMeta/headline"), key=lambda node: "main" not in node.get("role", "main"))
    provider = _first(item, "itemMeta/provider")
    fields = {
        "id": item.get("guid"),
        "title": text_of(next(iter(headlines), None)),
        "text": nitf.get("text") or _inline_text(item) or _text(item, "contentMeta/description"),
        "published": _text(item, "itemMeta/firstCreated", "contentMeta/contentCreated", "itemMeta/versionCreated"),
        "source": _name(provider) or _name(_first(item, "rightsInfo/copyrightHolder")) or _code(provider),
        "url": next((link for link in [*links, item.get("guid", "")] if link.startswith(("http:", "https:"))), ""),
        "topic": sections[:1],
        "keyphrases": _distinct([*map(text_of, _all(item, "contentMeta/keyword")), *(name for name, _ in subjects)]),
        "author": _text(item, "contentMeta/by") or _name(_first(item, "contentMeta/creator")),
        "updated": _text(item, "itemMeta/versionCreated"),
        "embargoed": _text(item, "itemMeta/embargoed"),
        "located": _name(_first(item, "contentMeta/located")),
        "slugline": _text(item, "contentMeta/slugline"),
        "version": item.get("version"),
    }
    return {"text": ""} | nitf | {name: value for name, value in fields.items() if value}


def _nitf(story: Any) -> dict[str, object]:
    check_is_story(_value(story, "head/docdata", "management-status"))
    subjects = [
        subject.get(f"tobject.subject.{level}", "")
        for subject in _all(story, "head/tobject/tobject.subject")
        for level in ("type", "matter", "detail")
    ]
    keywords = [keyword.get("key", "") for keyword in _all(story, "head/docdata/key-list/keyword")]
    return {
        "id": _value(story, "head/docdata/doc-id", "id-string"),
        "title": _text(story, "body/body.head/hedline/hl1", "head/title"),
        "text": "\n".join(map(_markup_text, _all(story, "body/body.content")))
        or _text(story, "body/body.head/abstract"),
        "published": _value(story, "head/pubdata", "date.publication")
        or _value(story, "head/docdata/date.issue", "norm")
        or _value(story, "head/docdata/date.release", "norm")
        or _value(story, "body/body.head/dateline/story.date", "norm"),
        "source": _value(story, "head/pubdata", "name")
        or _text(story, "body/body.head/distributor")
        or _value(story, "head/docdata/doc.copyright", "holder"),
        "url": _value(story, "head/pubdata", "ex-ref"),
        "topic": _value(story, "head/pubdata", "position.section") or _distinct(subjects)[:1],
        "keyphrases": _distinct(keywords + subjects),
        "author": _text(story, "body/body.head/byline/person", "body/body.head/byline"),
        "located": _text(story, "body/body.head/dateline/location"),
    }


def _inline_text(item: Any) -> str:
    """The first form of an item's content that has any text: XHTML, other XML, or text that may itself be HTML."""
    nodes = _all(item, "contentSet/inlineXML") + _all(item, "contentSet/inlineData")
    return next(filter(None, (_markup_text(node) for node in nodes if "base64" not in node.get("encoding", ""))), "")


def _markup_text(node: Any) -> str:
    if not len(node):  # Plain text, or HTML in a CDATA section.
        return body_text(node.text or "")
    for inner in node.iter(etree.Element):
        inner.tag = _NITF_AS_HTML.get(local_name(inner), local_name(inner))
    etree.strip_elements(node, "head", "body.head", with_tail=False)
    return body_text(etree.tostring(node, method="html", encoding="unicode", with_tail=False))


def _all(node: Any, path: str) -> list[Any]:
    return list(node.iterfind("/".join(f"{{*}}{name}" for name in path.split("/"))))


def _first(node: Any, path: str) -> Any:
    return next(iter(_all(node, path)), None)


def _text(node: Any, *paths: str) -> str:
    return next(filter(None, (text_of(_first(node, path)) for path in paths)), "")


def _value(node: Any, path: str, name: str) -> str:
    return attribute(_first(node, path), name).strip()


def _name(concept: Any) -> str:
    """A concept's name, in Arabic if it has several."""
    names = [] if concept is None else _all(concept, "name")
    name = min(names, key=lambda node: not attribute(node, "lang").startswith("ar"), default=None)
    return text_of(name) or attribute(concept, "literal")


def _code(concept: Any) -> str:
    return re.split("[:/]", attribute(concept, "qcode") or attribute(concept, "uri").rstrip("/"))[-1]


def _distinct(names: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, names)))
