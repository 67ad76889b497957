"""XML read one element at a time, so that memory follows the largest element and not the file."""

import codecs
import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import chain
from sys import maxsize
from typing import Any

from lxml import etree

from mustalah.readers.limits import MAX_ELEMENT_BYTES, MAX_VALUES, OverLimitError, check_html_size, too_large, too_many
from mustalah.readers.streams import ROOT_ELEMENT, Content, DamagedFileError, check_markup_encoding, count_marks

_CONTROLS = bytes(set(range(32)) - set(b"\t\r\n"))
_ENTITY = re.compile(r"&\w+;")


def elements(chunks: Iterable[bytes], *names: str, most: int = maxsize) -> Iterator[Any]:
    """The outermost elements with one of these names, in any namespace. Each is dropped after its turn.

    `most` limits the tags and attributes of the whole file. No entity is expanded, and nothing is fetched.
    """
    tags = [f"{{*}}{name}" for name in names]
    parser = etree.XMLPullParser(
        ("start", "end"),
        tag=tags,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    size = marks = total = depth = 0
    fault = None
    for chunk in _ending(chunks):
        found = count_marks(chunk)
        size, marks, total = size + len(chunk), marks + found, total + found
        if size > MAX_ELEMENT_BYTES:
            raise OverLimitError(too_large("an element", MAX_ELEMENT_BYTES))
        if marks > MAX_VALUES or total > most:
            what = ("an element", MAX_VALUES) if marks > MAX_VALUES else ("the XML", most)
            raise OverLimitError(too_many(*what, "tags and attributes"))
        try:
            parser.feed(chunk) if chunk else parser.close()
        except etree.XMLSyntaxError as error:
            fault = DamagedFileError(f"the XML is damaged or cut short ({error.msg!s:.200})")
        last = None
        # At the end of a file that is cut short, lxml reports the open elements as if they were whole.
        for event, element in parser.read_events() if chunk or not fault else ():
            depth += 1 if event == "start" else -1
            if not depth:
                yield (last := element)
        if fault:
            raise fault
        if last is not None:
            _drop_through(last)
            size = marks = 0


def file_elements(content: Content, *names: str) -> Iterator[Any]:
    """The `elements` of an XML file as programs really write it, with HTML's entities and stray control characters."""
    if not (root := ROOT_ELEMENT.match(content.opening)):
        raise DamagedFileError("the XML is damaged: it has no first element")
    check_markup_encoding(content.head, content.encoding, content.opening)
    texts = codecs.iterdecode(content.utf8_chunks(), "utf-8", "replace")
    start = ""
    while len(start) < root.end() and (text := next(texts, "")):
        start += text
    # An undefined entity is no error in a file that names a DTD. What the file itself declares is dropped.
    start = '<!DOCTYPE file SYSTEM "">' + ROOT_ELEMENT.sub(r"<\1", start, 1)
    return elements((text.encode().translate(None, _CONTROLS) for text in chain([start], texts)), *names)


def text_of(element: Any) -> str:
    """All the text in an element, if there is one, on one line."""
    pieces = () if element is None else element.itertext()
    text = "".join(unescape(piece) if _ENTITY.fullmatch(piece) else piece for piece in pieces)
    check_html_size(text)
    return " ".join(text.split())


def local_name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def attribute(element: Any, name: str) -> str:
    """An attribute's value in whatever namespace, or an empty string if it or the element is missing."""
    pairs = () if element is None else element.items()
    return next((str(value) for key, value in pairs if key.rpartition("}")[2] == name), "")


def _ending(chunks: Iterable[bytes]) -> Iterator[bytes]:
    yield from filter(None, chunks)
    yield b""


def _drop_through(element: Any) -> None:
    """Free all that has been parsed up to the end of an element."""
    element.clear(keep_tail=True)
    while (parent := element.getparent()) is not None:
        del parent[: parent.index(element)]
        parent.attrib.clear()
        element = parent
