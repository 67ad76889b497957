"""Which links name the same article."""

import re
from urllib.parse import parse_qsl, unquote, urlencode, urljoin, urlsplit

MAX_LINK_CHARACTERS = 4096

_TRACKING = re.compile(
    r"(utm|at|ns|mc|pk|mtm|hsa|_hs|itm|oly)_.*|_ga|_gl|_hsenc|_hsmi|fbclid|gclid|gbraid|wbraid|dclid|msclkid|yclid"
    r"|twclid|ttclid|igshid|mkt_tok|ocid|cmpid|cmp|ito|xtor|traffic_source|maca|ref|ref_src|referrer|rss|amp",
    re.IGNORECASE,
)
# Names that track with some values, and choose the article with others.
_MAY_TRACK = ("source", "src", "from", "via", "origin")
_CHANNEL = re.compile(r"rss|atom|feed|twitter|facebook|whatsapp|telegram|newsletter|home", re.IGNORECASE)


def resolve(base: str, link: str) -> str:
    """`link` as an absolute http or https URL. Empty if it is anything else."""
    try:
        url = urljoin(base, link.strip()) if link.strip() else ""
        parts = urlsplit(url)
        parts.port  # noqa: B018 - raises if the port is no number.
    except ValueError:
        return ""
    return url if parts.scheme in ("http", "https") and parts.hostname and len(url) <= MAX_LINK_CHARACTERS else ""


def host_of(url: str) -> str:
    return (urlsplit(url).hostname or "").removeprefix("www.")


def article_key(url: str) -> str:
    """A resolved link without what varies between copies of it: scheme, www, tracking, fragment and escapes.

    Empty for a site's front page, which some feeds give as the link of every entry.
    """
    parts = urlsplit(url)
    query = parse_qsl(parts.query, keep_blank_values=True, errors="backslashreplace")
    kept = sorted((name, value) for name, value in query if not _tracks(name, value))
    # A single-page site keeps the article's address in the fragment.
    route = f"#{parts.fragment}" if parts.fragment.startswith(("!", "/")) else ""
    path = unquote(parts.path, errors="backslashreplace").rstrip("/")
    rest = path + (f"?{urlencode(kept)}" if kept else "") + route
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    return host_of(url) + port + rest if rest else ""


def _tracks(name: str, value: str) -> bool:
    if name.lower() == "ref" and any(map(str.isdigit, value)):  # A reference number, not a referrer.
        return False
    return bool(_TRACKING.fullmatch(name) or (name.lower() in _MAY_TRACK and _CHANNEL.search(value)))
