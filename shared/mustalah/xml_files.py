"""Writing XML, and TBX for translation tools."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_tbx(entries: Sequence[Element], source: str) -> bytes:
    """TBX of 2008 (ISO 30042), the edition that most tools read."""
    root = Element("martif", {"type": "TBX", LANGUAGE: "ar"})
    description = SubElement(SubElement(root, "martifHeader"), "fileDesc")
    SubElement(SubElement(description, "sourceDesc"), "p").text = source
    SubElement(SubElement(root, "text"), "body").extend(entries)
    return write_xml(root, '<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">\n')


def write_xml(root: Element, doctype: str = "") -> bytes:
    """Without the characters that XML can't hold."""
    ElementTree.indent(root)
    text = _NOT_XML.sub("", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}{text}\n'.encode()
