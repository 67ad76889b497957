"""Prints articles to PDF with Chromium and LibreOffice, and scores what a reader gets back. Tests use it too."""

import re
import shutil
import subprocess
import unicodedata
from collections import Counter
from html import escape
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

RUNNING_HEAD = "مجلة الدراسات اللغوية، العدد 12"
# Without these, Chromium calls its makers' hosts.
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in [
        ("office", "office"),
        ("style", "style"),
        ("text", "text"),
        ("table", "table"),
        ("fo", "xsl-fo-compatible"),
    ]
)


class PrintLayout(NamedTuple):
    font: str = "Noto Naskh Arabic"
    columns: int = 1
    justified: bool = False
    size: int = 12
    spacing: float = 0.6  # Between paragraphs, in ems.
    indent: float = 0.0
    rtl: bool = True


def html(title: str, paragraphs: list[str], layout: PrintLayout) -> str:
    """A page with a running head and page numbers. A paragraph that starts with `<` is markup."""
    body = "".join(text if text.startswith("<") else f"<p>{escape(text)}</p>" for text in paragraphs)
    return f"""<html dir="{"rtl" if layout.rtl else "ltr"}"><meta charset="utf-8"><style>
        @page {{ size: A4; margin: 25mm 18mm; font: 9pt "{layout.font}";
            @top-center {{ content: "{RUNNING_HEAD}" }} @bottom-center {{ content: counter(page) }} }}
        body {{ font: {layout.size}pt "{layout.font}"; margin: 0 }}
        h1 {{ font-size: 1.6em; text-align: center }}
        td {{ padding: 0.2em 0.8em; vertical-align: top }}
        main {{ columns: {layout.columns}; text-align: {"justify" if layout.justified else "start"} }}
        p {{ margin: 0 0 {layout.spacing}em; text-indent: {layout.indent}em }}
        </style><h1>{escape(title)}</h1><main>{body}</main></html>"""


def odt(title: str, paragraphs: list[str], layout: PrintLayout) -> str:
    """The same as `html`, in flat OpenDocument."""

    def style(name: str, size: float, align: str, indent: float = 0) -> str:
        return f"""<style:style style:name="{name}" style:family="paragraph">
            <style:paragraph-properties style:writing-mode="{mode}" fo:text-align="{align}"
                fo:margin-bottom="{layout.spacing * size}pt" fo:text-indent="{indent * size}pt"/>
            <style:text-properties fo:font-family="{layout.font}" style:font-family-complex="{layout.font}"
                fo:font-size="{size}pt" style:font-size-complex="{size}pt" style:language-complex="ar"/>
            </style:style>"""

    def paragraph(name: str, content: str) -> str:
        return f'<text:p text:style-name="{name}">{content}</text:p>'

    mode = "rl-tb" if layout.rtl else "lr-tb"
    align = "justify" if layout.justified else "end" if layout.rtl else "start"
    body = "".join(text if text.startswith("<") else paragraph("Body", escape(text)) for text in paragraphs)
    return f"""<?xml version="1.0" encoding="UTF-8"?>
        <office:document {NAMESPACES} office:version="1.3" office:mimetype="application/vnd.oasis.opendocument.text">
        <office:styles>{style("Body", layout.size, align, layout.indent)}{style("Top", layout.size * 1.6, "center")}
            {style("Margin", 9, "center")}{style("Footnote", 9, align)}</office:styles>
        <office:automatic-styles><style:page-layout style:name="A4">
            <style:page-layout-properties fo:page-width="210mm" fo:page-height="297mm" fo:margin-top="15mm"
                fo:margin-bottom="15mm" fo:margin-left="18mm" fo:margin-right="18mm" style:writing-mode="{mode}"/>
            <style:header-style><style:header-footer-properties fo:margin-bottom="5mm"/></style:header-style>
            <style:footer-style><style:header-footer-properties fo:margin-top="5mm"/></style:footer-style>
            </style:page-layout>
            <style:style style:name="Columns" style:family="section">
            <style:section-properties style:writing-mode="{mode}">
            <style:columns fo:column-count="{layout.columns}" fo:column-gap="6mm"/></style:section-properties>
            </style:style></office:automatic-styles>
        <office:master-styles><style:master-page style:name="Standard" style:page-layout-name="A4">
            <style:header>{paragraph("Margin", RUNNING_HEAD)}</style:header>
            <style:footer>{paragraph("Margin", "<text:page-number>1</text:page-number>")}</style:footer>
            </style:master-page></office:master-styles>
        <office:body><office:text>{paragraph("Top", escape(title))}
            <text:section text:name="Main" text:style-name="Columns">{body}</text:section>
        </office:text></office:body></office:document>"""


def print_with_chromium(pages: list[str]) -> list[bytes]:
    from playwright.sync_api import sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "printing needs `chromium` on PATH"
    printed = []
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=chromium, args=QUIET).new_page()
        for page in pages:
            tab.set_content(page)
            printed.append(tab.pdf(prefer_css_page_size=True))
    return printed


def print_with_libreoffice(documents: list[str], options: str = "") -> list[bytes]:
    """`options` are those of the PDF filter, in JSON."""
    with TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.fodt") for number in range(len(documents))]
        for path, document in zip(paths, documents, strict=True):
            path.write_text(document, encoding="utf-8")
        command = ["soffice", f"-env:UserInstallation=file://{folder}/profile", "--headless"]
        target = f"pdf:writer_pdf_Export:{options}" if options else "pdf"
        subprocess.run([*command, "--convert-to", target, "--outdir", folder, *paths], check=True, capture_output=True)
        return [path.with_suffix(".pdf").read_bytes() for path in paths]


def word_pairs(text: str) -> Counter[tuple[str, str]]:
    """Adjacent runs of letters, marks and digits. The tatweel, which only stretches a word, is left out."""
    return Counter(pairwise(re.findall(r"[\w\u064b-\u0652]+", unicodedata.normalize("NFKC", text).replace("ـ", ""))))


def found_pairs(source: str, extracted: str) -> float:
    """The share of the source's adjacent word pairs that are adjacent, in that order, in the extracted text."""
    wanted = word_pairs(source)
    return (wanted & word_pairs(extracted)).total() / wanted.total()
