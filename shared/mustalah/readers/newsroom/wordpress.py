"""WordPress's exports (WXR), and posts from its REST interface."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from mustalah.readers.feeds import digest
from mustalah.readers.html import body_text, fragment_text
from mustalah.readers.limits import check_html_size
from mustalah.readers.links import article_key, host_of, resolve
from mustalah.readers.records import Item, Records
from mustalah.readers.shapes import NotAStoryError, Record, merged, objects_in, string_at
from mustalah.readers.streams import Content
from mustalah.readers.xml_stream import file_elements, local_name, text_of

# WordPress's own types and those of common plug-ins. A site's own, such as "news", are stories.
_NOT_A_POST = re.compile(
    r"attachment|page|revision|nav_menu_item|custom_css|customize_changeset|oembed_cache|user_request|feedback"
    r"|(wp|wpcf7|wpforms|acf|elementor|flamingo|tablepress|tdb|shop)([_-].*)?"
)
_NO_SECTION = ("Uncategorized", "غير مصنف")
_MEDIA_SHORTCODES = "caption|wp_caption|embed|audio|video|gallery|playlist"
_SHORTCODE = re.compile(r"\[(/?)([a-z][\w-]{0,50})( [^][]{0,2000})?\]")
_REST_COPIES = (
    "content",
    "excerpt",
    "guid",
    "date",
    "date_gmt",
    "link",
    "tags",
    "categories",
    "_links",
    "_embedded",
    "yoast_head",
    "yoast_head_json",
    "class_list",
)


def read_export(content: Content, records: Records) -> Iterator[Item]:
    site, number = "", 0
    # Naming the lists of authors and terms lets each of their entries be dropped as it is passed.
    for node in file_elements(content, "item", "title", "image", "author", "category", "tag", "term"):
        if local_name(node) == "title":
            site = site or fragment_text(text_of(node))
        elif local_name(node) == "item":
            number += 1
            yield records.convert_with(partial(_exported_post, site), node, number)


def rest_post(record: Record, _: Record) -> Record:
    is_protected = bool(record["content"].get("protected"))
    _check_published(string_at(record, "type"), string_at(record, "status"), is_protected)
    # Without `_embed`, a post gives only the numbers of its terms.
    embedded = record.get("_embedded") if isinstance(record.get("_embedded"), dict) else None
    groups = embedded.get("wp:term") if embedded else None
    terms = [term for group in (groups if isinstance(groups, list) else []) for term in objects_in(group)]
    authors = objects_in(embedded.get("author")) if embedded else []
    link = string_at(record, "link")
    return merged(
        record,
        (*_REST_COPIES, "title"),
        text=body_text(_without_shortcodes(string_at(record, "content", "rendered"))),
        title=fragment_text(string_at(record, "title", "rendered")),
        published=record.get("date_gmt") or record.get("date"),
        source=host_of(resolve("", link)),
        url=link,
        author=string_at(next(iter(authors), None), "name"),
        tag_ids=record.get("tags"),
        category_ids=record.get("categories"),
        **_labels([(string_at(term, "taxonomy"), string_at(term, "name")) for term in terms]),
    )


def _exported_post(site: str, item: Any) -> dict[str, object]:
    # The excerpt is called "encoded" too, in its own namespace.
    fields = {local_name(node): (node.text or "").strip() for node in item if "/excerpt/" not in str(node.tag)}
    _check_published(fields.get("post_type", ""), fields.get("status", ""), bool(fields.get("post_password")))
    url = resolve("", fields.get("link", ""))
    key = article_key(url) if url else ""
    dates = (fields.get(name, "") for name in ("post_date_gmt", "pubDate", "post_date"))
    html = _without_shortcodes(fields.get("encoded", ""))
    return {
        "id": digest(key) if key else fields.get("guid", ""),  # As when the site's feed is followed.
        "title": fragment_text(text_of(item.find("{*}title"))),
        # The classic editor stores line breaks, and makes paragraphs of them when a post is shown.
        "text": body_text(re.sub(r"\n[ \t\r]*\n" if "</p>" in html else r"\n(?![^<>]{0,500}>)", "<br>", html)),
        "published": next((date for date in dates if date and not date.startswith("0000")), None),
        "source": site or host_of(url),
        "url": url,
        "author": fields.get("creator"),
        "post_id": fields.get("post_id"),
        **_labels([(node.get("domain", "category"), text_of(node)) for node in item.iterfind("{*}category")]),
    }


def _check_published(kind: str, status: str, is_protected: bool) -> None:
    if _NOT_A_POST.fullmatch(kind):
        raise NotAStoryError(kind)
    if status not in ("", "publish") or is_protected:
        raise NotAStoryError("protected post" if is_protected else status)


def _labels(terms: list[tuple[str, str]]) -> dict[str, object]:
    """The section and the tags, from each term's taxonomy and name."""
    sections = [fragment_text(name) for kind, name in terms if kind == "category" and name not in _NO_SECTION]
    tags = [fragment_text(name) for kind, name in terms if kind in ("post_tag", "tag")]
    return {"topic": sections[:1], "keyphrases": list(dict.fromkeys(tags))}


def _without_shortcodes(html: str) -> str:
    """Drop codes such as [gallery ids="1,2"], with what they enclose if that is a picture or a player."""
    check_html_size(html)
    closed = set(re.findall(r"\[/([a-z][\w-]{0,50})\]", html))

    def replace(code: re.Match[str]) -> str:
        is_media = re.fullmatch(_MEDIA_SHORTCODES, code[2])
        if is_media and code[2] in closed and code[2] in ("caption", "wp_caption", "embed"):
            return f"<{code[1]}template>"
        # A writer's own brackets, such as [sic], have no attribute, underscore or closing code.
        return "" if is_media or code[2] in closed or "_" in code[2] or "=" in (code[3] or "") else code[0]

    return _SHORTCODE.sub(replace, html)
