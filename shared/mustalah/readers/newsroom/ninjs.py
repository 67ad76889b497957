"""IPTC's News in JSON, versions 1 to 3."""

from mustalah.readers.fields import split_list
from mustalah.readers.html import body_text, fragment_text
from mustalah.readers.newsroom.newsml import nitf_text
from mustalah.readers.shapes import Record, check_is_story, merged, objects_in, string_at

_COPIES = ("headline", "headlines", "bodies", "uri", "guid", "keywords", "associations", "renditions")


def news_item(record: Record, _: Record) -> Record:
    item = {str(name).lower(): value for name, value in record.items()}  # Version 3 has capitals in its names.
    check_is_story(string_at(item, "type"), string_at(item, "pubstatus"))
    body = _main_text(item, "body", "bodies")
    if not body and (item.get("type") == "composite" or any(name in item for name in ("text", "content", "body"))):
        return record  # Its stories are in its associations, or it only resembles ninjs.
    headlines = sorted(objects_in(item.get("headlines")), key=lambda headline: headline.get("role", "main") != "main")
    subjects = split_list(objects_in(item.get("subjects") or item.get("subject")))
    uri = string_at(item, "uri")
    return merged(
        record,
        (*_COPIES, *(name for name in record if str(name).startswith("body_"))),
        text=body or _main_text(item, "description", "descriptions"),
        title=fragment_text(string_at(item, "headline") or string_at(next(iter(headlines), None), "value")),
        id=string_at(item, "id") or string_at(item, "guid") or uri,
        published=next(
            filter(None, map(item.get, ("published", "firstpublished", "firstcreated", "versioncreated"))), None
        ),
        source=item.get("source") or string_at(item, "copyrightholder"),
        url=item.get("url") or (uri.startswith(("http://", "https://")) and uri),
        topic=item.get("topic") or item.get("section") or subjects[:1],
        keyphrases=list(dict.fromkeys(split_list(item.get("keywords")) + subjects)),
    )


def _main_text(item: Record, prefix: str, list_name: str) -> str:
    """One of the forms of a body or description: plain text if there is any, else HTML or NITF."""
    forms = [(name, value) for name, value in item.items() if name.startswith(f"{prefix}_") and isinstance(value, str)]
    listed = objects_in(item.get(list_name))
    for form in [form for form in listed if form.get("role") == "main"] or listed:
        kind = string_at(form, "contenttype") or string_at(form, "contentType") or string_at(form, "role")
        forms.append((kind, string_at(form, "value")))
    kind, value = min((form for form in forms if form[1]), key=lambda form: not _is_plain(*form), default=("", ""))
    if "<nitf" in value[:1000] or "<body.content" in value:
        return nitf_text(value)
    return value if _is_plain(kind, value) else body_text(value)


def _is_plain(kind: str, value: str) -> bool:
    return kind.endswith(("text", "plain")) or ("html" not in kind and "</" not in value)
