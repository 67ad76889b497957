"""HTML as lines of plain text, and which of those lines are captions or lists of links to other articles."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import Any, NamedTuple

from lxml import etree
from lxml.html import HTMLParser

from mustalah.errors import InputError
from mustalah.readers.limits import check_html_size

WORD = re.compile(r"[^\W\d_]+(?:[\u064b-\u0652]+[^\W\d_]*)*")
VOWEL_MARKS = re.compile("[\u064b-\u0652ـ]")

_BLOCK = re.compile(r"p|br|hr|h[1-6]|div|li|[oud]l|d[dt]|t[dhr]|pre|blockquote|fig\w+|article|section|header|footer")
_HEADINGS = ("h2", "h3", "h4", "h5", "h6")
_UNSEEN = ("script", "style", "noscript", "template", "iframe", "svg", "head")
_TAG = re.compile(r"</?[a-zA-Z!][^<>]*>")
_CAPTION_CLASS = re.compile(r"caption|(photo|image|img|pic)[_-]*(credit|desc|source)")
_ASIDE_CLASS = re.compile(
    r"related|recommend|(read|see)[_-]?(also|next)|also[_-]?read|most[_-]?(read|viewed)|wp-embedded|yarpp|outbrain"
    r"|taboola|sharedaddy|newsletter|cookie|consent|gdpr|onetrust"
)
# How a label starts that sends the reader elsewhere. A bare تابع or شاهد may start a sentence in the past tense.
_INVITATION = re.compile(
    r"\W*(?:و?(?:[اإأ]قر[أاءؤ](?:وا)?|[اإ]ضغط|[اإ]نقر)|ل?للمزيد|المزيد|لمزيد"
    r"|(?:شاهد|طالع|تابع|[اإ]نضم|[اإ]شترك)(?:وا|و?نا| [اأ]يضا| المزيد| كذلك| ال[اآ]ن| [اآ]خر|(?=\W*$))"
    r"|لمتابعة|لقراءة|لمشاهدة|(?:قد|ربما) (?:يهم|يعجب)\w*|يهمك|لا [يت]فوت\w*|(?:\w+ ){0,2}(?:ذات|ذو|ذي) (?:ال)?صل[ةه]"
    r"|(?:[اأ]خبار|مواضيع|موضوعات|مقالات|روابط|مواد|قصص) (?:متعلق|مشابه|مرتبط|مقترح|[اأ]خر)\w|الأكثر (?:قراءة|مشاهدة)"
    r"|ظهرت المقالة|read (?:also|more)|also read|see also|related|follow us|continue reading|the post)\b",
    re.IGNORECASE,
)
_MOST_LABEL_WORDS = 5
_MOST_INVITATION_WORDS = 14
_MOST_HEADLINE_WORDS = 30


class _Piece(NamedTuple):
    """The `text` or the `tail` of a node."""

    text: str
    node: Any
    is_tail: bool
    is_linked: bool


@dataclass(slots=True, eq=False)
class HtmlLine:
    """The text between two block tags. `block` is the innermost block element that holds it."""

    block: Any
    pieces: list[_Piece] = field(default_factory=list)
    text: str = ""

    @property
    def unlinked(self) -> str:
        return " ".join(piece.text for piece in self.pieces if not piece.is_linked)

    @property
    def elements(self) -> list[Any]:
        """The innermost element around each of its parts."""
        return [piece.node.getparent() if piece.is_tail else piece.node for piece in self.pieces if piece.text.strip()]

    def erase(self) -> None:
        """Take the text out of the tree."""
        for piece in self.pieces:
            setattr(piece.node, "tail" if piece.is_tail else "text", None)


def fragment_text(fragment: str) -> str:
    """The text of some HTML, a line for each block."""
    return fragment_texts(fragment)[0]


def body_text(fragment: str) -> str:
    """The text of an article's HTML, without captions and links to other articles."""
    return fragment_texts(fragment)[1]


def fragment_texts(fragment: str) -> tuple[str, str]:
    """`fragment_text` and `body_text`, from one parse."""
    if not _TAG.search(fragment):
        check_html_size(fragment)
        text = "\n".join(filter(None, (" ".join(line.split()) for line in unescape(fragment).split("\n"))))
        return text, text
    root = parse_html(fragment)
    lines = text_lines(root)
    asides = aside_lines(root, lines)
    return "\n".join(line.text for line in lines), "\n".join(line.text for line in lines if line not in asides)


def parse_html(markup: str) -> Any:
    check_html_size(markup)
    # The text is already decoded, so whatever encoding it declares is overruled.
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True)
    root = etree.fromstring(markup.encode(errors="replace"), parser)
    if any("depth" in error.message.lower() for error in parser.error_log):
        raise InputError("the HTML is nested more than 255 elements deep")
    if root is None:
        return parser.makeelement("html")
    # A page may leave out <body>, and libxml2 doesn't know that HTML5's own elements then start it.
    if misplaced := root.xpath("head/*[self::nav|self::header|self::main|self::article|self::section][1]"):
        body = root.find("body") if root.find("body") is not None else etree.SubElement(root, "body")
        body[:0] = [*misplaced, *misplaced[0].itersiblings()]
    return root


def text_lines(root: Any) -> list[HtmlLine]:
    """The lines that a reader sees, in order."""
    lines, blocks, links = [HtmlLine(root)], [root], 0
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, node in walk:
        is_start = event == "start"
        if is_start and node.tag in _UNSEEN:
            walk.skip_subtree()
            continue
        if _BLOCK.fullmatch(node.tag):
            blocks.append(node) if is_start else blocks.pop()
            lines.append(HtmlLine(blocks[-1]))
        elif node.tag == "a" and not node.get("href", "#").startswith("#"):
            links += 1 if is_start else -1
        if text := node.text if is_start else node.tail:
            lines[-1].pieces.append(_Piece(text, node, not is_start, links > 0))
    for line in lines:
        line.text = " ".join("".join(piece.text for piece in line.pieces).split())
    return [line for line in lines if line.text]


def aside_lines(root: Any, lines: list[HtmlLine]) -> set[HtmlLine]:
    """The captions, the links to other articles with their headings, and the boxes that hold such things."""
    links = {line for line in lines if _is_link_line(line)}
    boxed = {node for box in _boxes(root, lines) for node in box.iter()}
    asides = links | {line for line in lines if boxed.issuperset(line.elements)}
    next_kept = None
    for line, following in zip(lines[-2::-1], lines[:0:-1], strict=True):
        next_kept = next_kept if following in asides else following
        if following in asides and _is_label(line.text):
            heads_nothing = line.block.tag in _HEADINGS and next_kept is None and following in links
            if heads_nothing or _invites(line.text):
                asides.add(line)
    return asides


def class_of(node: Any) -> str:
    """The names that a page's template gives to an element."""
    return f"{node.get('class', '')} {node.get('id', '')} {node.get('itemprop', '')}".lower()


def _boxes(root: Any, lines: list[HtmlLine]) -> Iterator[Any]:
    """The elements that are set apart from the article by their tag, their class or their heading."""
    # A class such as "has-related" may stand on the article itself, which holds the headline or most of the prose.
    prose: dict[Any, int] = {}
    for line in lines:
        size = len(line.unlinked.strip())
        for node in (line.block, *line.block.iterancestors()):
            prose[node] = prose.get(node, 0) + size
    with_headline = {node for headline in root.iter("h1") for node in headline.iterancestors()}

    def is_minor(node: Any) -> bool:
        return node not in with_headline and 2 * prose.get(node, 0) < prose.get(root, 0)

    for node in root.iter():
        names = class_of(node) if node.attrib else ""
        is_caption = _CAPTION_CLASS.search(names) and prose.get(node, 0) < 400 and node not in with_headline
        is_box = (_ASIDE_CLASS.search(names) or node.get("role") in ("dialog", "alertdialog")) and is_minor(node)
        if node.tag == "figcaption" or is_caption or is_box:
            yield node
    for line in lines:
        if line.block.tag in _HEADINGS and _is_label(line.text) and _invites(line.text):
            heading, following = line.block, line.block.getnext()
            box = heading.getparent() if heading.getprevious() is None else following
            if box is not None and box.tag != "p" and is_minor(box) and box.find(".//a") is not None:
                yield from (heading, box)


def _is_link_line(line: HtmlLine) -> bool:
    """Whether a line is only links, perhaps after a label, or an invitation to follow one."""
    linked = [piece for piece in line.pieces if piece.is_linked and piece.text.strip()]
    if not linked or line.block.tag in ("h1", "td", "th"):
        return False
    label = "".join(piece.text for piece in line.pieces[: line.pieces.index(linked[0])]).strip()
    outside = len(WORD.findall(line.unlinked))
    if _invites(label):
        return outside <= _MOST_INVITATION_WORDS
    if any(len(piece.text.split()) > _MOST_HEADLINE_WORDS for piece in linked):  # A link that was never closed.
        return False
    is_labelled = label.endswith((":", "|", ">")) and _is_label(label) and not line.text.endswith((".", '"', "»"))
    return outside == (len(WORD.findall(label)) if is_labelled else 0)


def _is_label(text: str) -> bool:
    return len(text.split()) <= _MOST_LABEL_WORDS


def _invites(text: str) -> bool:
    return bool(_INVITATION.match(VOWEL_MARKS.sub("", text[:100])))
