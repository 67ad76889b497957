"""Writing XML."""

import re
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_xml(root: Element, doctype: str = "") -> bytes:
    """Without the characters that XML can't hold."""
    ElementTree.indent(root)
    text = _NOT_XML.sub("", ElementTree.tostring(root, encoding="unicode"))
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{doctype}{text}\n'.encode()
