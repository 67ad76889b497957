"""The HTML, shortcodes and Markdown that exports leave in a text."""

import html
import re

from mustalah.results import Span

PARAGRAPH_SEPARATOR = "\u2029"

_HTML_TAG = re.compile(r"</?[a-zA-Z][a-zA-Z0-9]{0,15}(?:\s[^<>]{0,2000})?/?>")
_BLOCK_TAG = re.compile(r"</?(?:p|br|div|li|h[1-6]|t[rdh]|blockquote)\b", re.IGNORECASE)
_HTML_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#[0-9]{2,6}|#[xX][0-9a-fA-F]{2,5});")

# Each pattern runs only on a text that has its character. None reads past the next opening, so time stays linear.
_MARKUP = {
    "<": re.compile(
        r"""<!--(?:(?!<!--).)*?-->
        | <(script|style|noscript|iframe|svg|code|figcaption|nav)\b(?:(?!<\1\b).)*?</\1\s*>
        | <pre\b(?:(?!<pre\b)[^\u0621-\u064a])*?</pre>
        | <!\[CDATA\[ | <[/!?]?[a-z](?:"[^"<]*"|'[^'<]*'|[\s!-;=?-~]|(?!))*+>""",
        re.VERBOSE | re.IGNORECASE | re.DOTALL,
    ),
    "&": re.compile(r"&lt;(?:!--|/?[a-z])(?:(?!&lt;).)*?&gt;|&(?>(?:amp;)+)#?[a-z0-9]+;|&[a-z]+\d+;|&nbsp(?!;)", re.I),
    "[": re.compile(
        r"""\[(caption|embed|audio|video|code)\b(?:(?!\[\1\b).)*?\[/\1\]
        | !\[[^\[\]\n]*\](?:\([^()\n]*\))?
        | \](?:\((?=[!-~])(?:[^()\s]|\([^()\s]*\)|(?!))*+(?:\s+"[^"\n]*")?\)|\[[\w-]*\]|:[ \t]*(?:https?:|/)[^\n]*)
        | \[(?:/[a-z][\w-]*|[a-z][\w-]*(?:=[^\[\]]*|\s[^\[\]=]*=[^\[\]]*|\s*/)?)\](?!\()""",
        re.VERBOSE | re.DOTALL | re.ASCII,
    ),
    "`": re.compile(r"^[ ]*```[^`\n]*\n.*?(?:^[ ]*```|\Z)|`[ -_a-~]+`", re.MULTILINE | re.DOTALL),
    "~": re.compile(r"^[ ]*~~~[\w ]*\r?\n.*?^[ ]*~~~", re.MULTILINE | re.DOTALL | re.ASCII),
}


def blank_tags(text: str) -> str:
    """Blank out simple HTML tags and decode entities, keeping every offset.

    Stores line their rows up with the tokens of this text, so what it blanks must not change: add to `markup_spans`.
    """
    if "<" in text:
        text = _HTML_TAG.sub(_blank, text)
    if "&" in text:
        text = _HTML_ENTITY.sub(lambda entity: html.unescape(entity[0]).rjust(len(entity[0]), "\u200b"), text)
    return text


def markup_spans(text: str) -> list[Span]:
    """Where a text has tags, comments, scripts, shortcodes, code or link targets. The spans may overlap."""
    return [found.span() for sign, pattern in _MARKUP.items() if sign in text for found in pattern.finditer(text)]


def _blank(tag: re.Match[str]) -> str:
    return (PARAGRAPH_SEPARATOR if _BLOCK_TAG.match(tag[0]) else " ").ljust(len(tag[0]))
