"""A brief as a Word document, in named styles so that an office can restyle it.

python-docx has no settings for right-to-left text, so those are written as XML.
"""

import re
from collections.abc import Iterable
from datetime import UTC, datetime
from io import BytesIO
from typing import Any, NamedTuple
from urllib.parse import quote

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Mm, Pt
from PIL import Image, ImageDraw

from mustalah.brief.blocks import ACCENT, INK, MARK, MUTED, PANEL, RULE, Bar, Block, ColumnChart, Paragraph, Run, Table
from mustalah.brief.layout import BriefLayout
from mustalah.brief.shapes import Brief


class _WordStyle(NamedTuple):
    """Sizes are in points. `outline` is a heading's level, and `frame` the XML that precedes the direction."""

    name: str
    size: float
    colour: str = INK
    is_bold: bool = False
    before: int = 0
    after: int = 0
    indent: str = ""
    outline: int | None = None
    frame: str = ""


_FONT = "Arial"  # It has Arabic letters wherever Word runs.
_PAGE, _MARGIN = (Mm(210), Mm(297)), Mm(18)
_CELL_GAP, _COLUMN_GAP, _PIXELS_PER_POINT = 3, 14, 4
_LINE = f'<w:pBdr><w:bottom w:val="single" w:sz="12" w:space="2" w:color="{ACCENT}"/></w:pBdr>'
_SHADE = '<w:shd w:val="clear" w:color="auto" w:fill="{}"/>'
_STYLES = {
    "title": _WordStyle("Title", 26, ACCENT, True, after=2),
    "subtitle": _WordStyle("Subtitle", 15, INK, True, after=2),
    "section": _WordStyle("Heading 1", 16, ACCENT, True, 18, 5, outline=0, frame=_LINE),
    "headline": _WordStyle("Heading 2", 13.5, INK, True, 12, 1, outline=1),
    "subhead": _WordStyle("Heading 3", 12.5, INK, True, 8, 2, outline=1),
    "text": _WordStyle("Body Text", 11.5, before=2, after=3),
    "item": _WordStyle("List Bullet", 10.5, after=2, frame='<w:numPr><w:numId w:val="1"/></w:numPr>'),
    "extract": _WordStyle("Quote", 10.5, after=5, indent='<w:ind w:left="360"/>'),
    "note": _WordStyle("Brief Note", 9, MUTED, after=1),
    "cell": _WordStyle("Brief Cell", 10),
    "label": _WordStyle("Brief Label", 10, INK, True),
    "figure": _WordStyle("Brief Figure", 20, ACCENT, True),
    "notice": _WordStyle("Brief Notice", 11.5, before=14, frame=_SHADE.format(PANEL)),
    "gap": _WordStyle("Brief Gap", 4),
}
_BOLD = "<w:b/><w:bCs/>"
_RUN_STYLES = {
    "plain": "",
    "strong": _BOLD,
    "muted": f'<w:b w:val="0"/><w:bCs w:val="0"/><w:color w:val="{MUTED}"/><w:sz w:val="18"/><w:szCs w:val="18"/>',
    "accent": f'<w:color w:val="{ACCENT}"/>',
    "mark": _BOLD + _SHADE.format(MARK),
}
# Word lays a run out in one direction, so Latin words in an Arabic sentence need runs of their own.
_LATIN = re.compile("([A-Za-z\u00c0-\u024f](?:[ -~\u00c0-\u024f]*[A-Za-z0-9\u00c0-\u024f])?)")
_MARKS = {"ltr": "\u200e", "rtl": "\u200f"}


def write_docx(brief: Brief) -> bytes:
    layout, document = BriefLayout(brief), docx.Document()
    properties, now = document.core_properties, datetime.now(UTC)
    properties.title, properties.language = layout.caption[:255], brief.lang
    properties.author, properties.comments, properties.created, properties.modified = "Mustalah", "", now, now
    for compatibility in document.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
        compatibility.set(f"{{{compatibility.nsmap['w']}}}val", "15")
    section: Any = document.sections[0]
    section.page_width, section.page_height = _PAGE
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = _MARGIN
    section._sectPr.insert_element_before(_xml("<w:bidi/>"), "w:docGrid")
    for style in _STYLES.values():
        _define(document.styles, style)
    _add_blocks(document._body, layout.blocks(), (_PAGE[0] - 2 * _MARGIN) / Pt(1))
    footer = section.footer.paragraphs[0]
    _fill(footer, Paragraph("note", [Run(layout.caption), Run(" · ")]), 0)
    footer._p.append(_xml('<w:fldSimple w:instr="PAGE"><w:r><w:t>1</w:t></w:r></w:fldSimple>'))
    document.save(file := BytesIO())
    return file.getvalue()


def _xml(text: str) -> Any:
    return parse_xml(re.sub(r"^<[\w:]+", lambda tag: f"{tag[0]} {nsdecls('w', 'r')}", text))


def _style_id(style: _WordStyle) -> str:
    return style.name.replace(" ", "")


def _define(styles: Any, style: _WordStyle) -> None:
    if style.name in styles:
        styles[style.name].delete()
    name, size = style.name.lower() if style.outline is not None else style.name, round(2 * style.size)
    keep, level = ("", "") if style.outline is None else ("<w:keepNext/>", f'<w:outlineLvl w:val="{style.outline}"/>')
    styles.element.append(
        _xml(f"""<w:style w:type="paragraph" w:styleId="{_style_id(style)}">
        <w:name w:val="{name}"/><w:basedOn w:val="Normal"/><w:qFormat/>
        <w:pPr>{keep}<w:keepLines/>{style.frame}<w:bidi/>
        <w:spacing w:before="{20 * style.before}" w:after="{20 * style.after}" w:line="264" w:lineRule="auto"/>
        {style.indent}{level}</w:pPr>
        <w:rPr><w:rFonts w:ascii="{_FONT}" w:hAnsi="{_FONT}" w:cs="{_FONT}"/>{_BOLD * style.is_bold}
        <w:color w:val="{style.colour}"/><w:sz w:val="{size}"/><w:szCs w:val="{size}"/>
        <w:lang w:val="en-GB" w:bidi="ar-SA"/></w:rPr></w:style>""")
    )


def _add_blocks(container: Any, blocks: Iterable[Block], width: float) -> None:
    for block in blocks:
        if isinstance(block, Paragraph):
            _fill(container.add_paragraph(), block, width)
        else:
            _add_table(container, block, width)


def _add_gap(container: Any) -> None:
    container.add_paragraph()._p.style = _style_id(_STYLES["gap"])


def _fill(target: Any, paragraph: Paragraph, width: float) -> None:
    direction = "<w:bidi/>" if paragraph.direction == "rtl" else '<w:bidi w:val="0"/><w:jc w:val="right"/>'
    style = f'<w:pStyle w:val="{_style_id(_STYLES[paragraph.style])}"/>'
    target._p[:] = [_xml(f"<w:pPr>{style}{'<w:keepNext/>' * paragraph.keep}{direction}</w:pPr>")]
    for part in paragraph.parts:
        if isinstance(part, Run):
            _add_run(target, part, paragraph.direction)
        else:
            _add_picture(target, part, width)


def _add_run(target: Any, run: Run, around: str) -> None:
    parent, direction = target._p, run.direction or around
    if run.link:
        address = quote(run.link, safe="%/:=&?~#+!$,;'@()*")
        relation = target.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        parent.append(parent := _xml(f'<w:hyperlink r:id="{relation}"/>'))
    pieces = [(run.text, direction)]
    if direction == "rtl":
        pieces = [(text, "ltr" if place % 2 else "rtl") for place, text in enumerate(_LATIN.split(run.text)) if text]
    if direction != around:
        # The marks keep it apart from its neighbours, with any number that it starts or ends with.
        pieces = [(_MARKS[direction], direction), *pieces, (_MARKS[direction], direction), (_MARKS[around], around)]
    for text, own in pieces:
        parent.append(
            element := _xml(f"<w:r><w:rPr>{_RUN_STYLES[run.style]}{'<w:rtl/>' * (own == 'rtl')}</w:rPr></w:r>")
        )
        element.add_t(text)


def _add_picture(target: Any, chart: ColumnChart | Bar, width: float) -> None:
    if isinstance(chart, Bar):
        size, description = (max(chart.share * width, 1), 7), f"{chart.share:.0%}"
        image = Image.new("RGB", (4, 4), f"#{ACCENT}")
    else:
        size, description = (min(chart.width or width, width - _CELL_GAP), chart.height), chart.description
        image = Image.new("RGBA", (round(size[0] * _PIXELS_PER_POINT), chart.height * _PIXELS_PER_POINT))
        step, canvas = image.width / len(chart.values), ImageDraw.Draw(image)
        for place, (height, colour) in enumerate(chart.columns()):
            right, top = image.width - place * step, image.height - height * _PIXELS_PER_POINT
            canvas.rectangle((right - 0.8 * step, top, right, image.height), f"#{colour}")
    image.save(file := BytesIO(), "PNG")
    target.add_run().add_picture(file, *map(Pt, size))._inline.docPr.set("descr", description)


def _with_gaps(table: Table, width: float) -> Table:
    """Empty columns part the others, since programs differ on where a table goes in a wider cell."""
    gap = 100 * _COLUMN_GAP / width
    scale = 1 - gap * (len(table.widths) - 1) / 100
    widths = [one for share in table.widths for one in (gap, share * scale)][1:]
    return Table(table.style, widths, [[one for cell in row for one in ((), cell)][1:] for row in table.rows])


def _add_table(container: Any, table: Table, width: float) -> None:
    table = _with_gaps(table, width) if table.style == "columns" else table
    is_nested, widths = hasattr(container, "_tc"), [width * share / 100 for share in table.widths]
    if table.style == "figures":
        _add_gap(container)
    added = container.add_table(len(table.rows), len(widths), *([] if is_nested else [Pt(width)]))
    # In a table that runs from the right, `left` is the side on which a cell starts.
    top, start, end = {"figures": (6, 9, 9), "list": (2, 0, _CELL_GAP)}.get(table.style, (0, 0, 0))
    margins = {"top": top, "left": start, "bottom": top, "right": end}
    rules = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="{RULE}"/>' for side in ("bottom", "insideH"))
    added._tbl.replace(
        added._tbl.tblPr,
        _xml(f"""<w:tblPr><w:bidiVisual/><w:tblW w:w="{round(20 * width)}" w:type="dxa"/>
        <w:tblBorders>{rules * (table.style == "list")}</w:tblBorders><w:tblLayout w:type="fixed"/>
        <w:tblCellMar>{"".join(f'<w:{side} w:w="{20 * size}" w:type="dxa"/>' for side, size in margins.items())}
        </w:tblCellMar></w:tblPr>"""),
    )
    for column, own in zip(added.columns, widths, strict=True):
        column.width = Pt(own)
    for number, (row, cells) in enumerate(zip(added.rows, table.rows, strict=True)):
        row._tr.get_or_add_trPr().append(_xml("<w:cantSplit/>"))
        if table.style == "list" and not number:
            row._tr.trPr.append(_xml("<w:tblHeader/>"))
        for cell, blocks, own in zip(row.cells, cells, widths, strict=True):
            cell.width = Pt(own)
            if table.style == "figures" or (table.style == "list" and not number):
                cell._tc.tcPr.append(_xml(_SHADE.format(PANEL)))
            if table.style == "list":
                cell._tc.tcPr.append(_xml('<w:vAlign w:val="center"/>'))
            cell._tc.clear_content()
            _add_blocks(cell, blocks or [Paragraph("cell", [])], own - start - end)
    if is_nested:
        # python-docx has added the paragraph that a cell must end with.
        container.paragraphs[-1]._p.style = _style_id(_STYLES["gap"])
    elif table.style == "figures":
        _add_gap(container)
