"""A brief as one HTML file.

It has no script and loads nothing. Charts are drawn with borders, because mail programs drop SVG and inline images, and
printers drop backgrounds.
"""

from collections.abc import Iterable
from html import escape

from mustalah.brief.blocks import (
    ACCENT,
    INK,
    MARK,
    MUTED,
    PANEL,
    RULE,
    Bar,
    Block,
    ColumnChart,
    Inline,
    Paragraph,
    Table,
)
from mustalah.brief.layout import BriefLayout
from mustalah.brief.shapes import Brief

POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"

_HEADINGS = {"title": "h1", "section": "h2", "headline": "h3", "subhead": "h3"}
_STYLE = f"""
body {{ margin: 0; background: #fff; }}
.brief {{ max-width: 560pt; margin: 0 auto; padding: 22pt 24pt; border-top: 6pt solid #{ACCENT}; background: #fff;
  color: #{INK}; font: 11.5pt/1.7 "Segoe UI", "Noto Sans Arabic", "Geeza Pro", Tahoma, Arial, sans-serif;
  overflow-wrap: anywhere; -webkit-print-color-adjust: exact; print-color-adjust: exact; }}
h1, h2, h3, p, td, th {{ margin: 0; padding: 0; text-align: right; }}
a {{ color: inherit; text-decoration: underline; text-decoration-color: #{RULE}; text-underline-offset: 5pt; }}
a:hover {{ color: #{ACCENT}; }}
table {{ width: 100%; border-collapse: collapse; table-layout: fixed; font: inherit; color: inherit; }}
.title {{ font-size: 25pt; line-height: 1.4; color: #{ACCENT}; }}
.subtitle {{ font-size: 14pt; font-weight: bold; }}
.section {{ margin: 22pt 0 6pt; border-bottom: 1.5pt solid #{ACCENT}; font-size: 15pt; color: #{ACCENT}; }}
.headline {{ margin-top: 15pt; font-size: 13pt; line-height: 1.55; }}
.headline a {{ text-decoration: none; }}
.subhead {{ margin-top: 10pt; font-size: 12.5pt; }}
.text {{ margin: 2pt 0 3pt; }}
.item {{ display: list-item; margin: 2pt 14pt 2pt 0; font-size: 10.5pt; }}
.item::marker {{ color: #{ACCENT}; }}
.extract {{ margin: 0 14pt 6pt 0; font-size: 10.5pt; }}
.note, .muted {{ font-size: 9pt; font-weight: normal; color: #{MUTED}; }}
.cell, .label {{ font-size: 10pt; line-height: 1.5; }}
.label, .strong {{ font-weight: bold; }}
.figure {{ font-size: 20pt; line-height: 1.3; font-weight: bold; color: #{ACCENT}; }}
.notice {{ margin-top: 16pt; padding: 7pt 10pt; background: #{PANEL}; }}
.accent {{ color: #{ACCENT}; }}
.mark {{ background: #{MARK}; font-weight: bold; }}
.figures {{ margin: 12pt 0 8pt; background: #{PANEL}; }}
.figures td {{ padding: 7pt 10pt; vertical-align: top; }}
.columns > tbody > tr > td {{ padding-left: 16pt; vertical-align: top; }}
.columns > tbody > tr > td:last-child {{ padding-left: 0; }}
.list td, .list th {{ padding: 3pt 0 3pt 3pt; border-bottom: 0.75pt solid #{RULE}; }}
.list th {{ border-bottom-color: #{MUTED}; }}
.chart {{ display: inline-block; max-width: 100%; font-size: 0; line-height: 0; white-space: nowrap; }}
.chart span {{ display: inline-block; vertical-align: bottom; }}
.bar {{ display: block; min-width: 1pt; border-top: 7pt solid #{ACCENT}; }}
@media screen and (max-width: 600px) {{
  .brief {{ padding: 14pt 12pt; }}
  .columns > tbody > tr > td {{ display: block; width: auto !important; padding: 0 0 10pt; }}
  .figures td {{ width: auto !important; padding: 6pt; }}
  .figures {{ table-layout: auto; overflow-wrap: normal; }}
  .label {{ font-size: 9pt; overflow-wrap: normal; }}
}}
@page {{ size: A4; margin: 15mm 16mm; @bottom-center {{ content: counter(page); font: 9pt Arial; color: #{MUTED}; }} }}
@media print {{
  .brief {{ max-width: none; padding: 8pt 0 0; font-size: 10.5pt; line-height: 1.6; }}
  .item, .extract {{ font-size: 9.5pt; }}
  a {{ text-decoration: none; }}
  h2, h3, .keep {{ break-after: avoid; }}
  h3, p, tr {{ break-inside: avoid; }}
}}
"""


def write_html(brief: Brief) -> bytes:
    layout = BriefLayout(brief)
    # Mail programs drop the attributes of <html>, so the wrapper has them too.
    return f"""<!DOCTYPE html>
<html lang="{brief.lang}" dir="rtl">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{POLICY}">
<meta name="referrer" content="no-referrer">
<title>{escape(layout.caption)}</title>
<style>{_STYLE}</style>
</head>
<body>
<div class="brief" role="main" lang="{brief.lang}" dir="rtl">
{_blocks(layout.blocks())}
</div>
</body>
</html>
""".encode()


def _blocks(blocks: Iterable[Block]) -> str:
    return "\n".join(_paragraph(block) if isinstance(block, Paragraph) else _table(block) for block in blocks)


def _paragraph(paragraph: Paragraph) -> str:
    tag, content = _HEADINGS.get(paragraph.style, "p"), "".join(_inline(part, paragraph) for part in paragraph.parts)
    return f'<{tag} class="{paragraph.style}{" keep" * paragraph.keep}" dir="{paragraph.direction}">{content}</{tag}>'


def _table(table: Table) -> str:
    is_data, rows = table.style == "list", []
    for number, row in enumerate(table.rows):
        tag = "th" if is_data and not number else "td"
        cells = zip(row, table.widths, strict=True)
        rows.append("".join(f'<{tag} style="width:{width:.4g}%">{_blocks(cell)}</{tag}>' for cell, width in cells))
    role = "" if is_data else ' role="presentation"'
    return f'<table class="{table.style}"{role}><tbody><tr>{"</tr><tr>".join(rows)}</tr></tbody></table>'


def _inline(part: Inline, paragraph: Paragraph) -> str:
    if isinstance(part, Bar):
        return f'<span class="bar" style="width:{part.share:.0%}"></span>'
    if isinstance(part, ColumnChart):
        return _chart(part)
    attributes = "" if part.style == "plain" else f' class="{part.style}"'
    if part.direction not in (None, paragraph.direction):
        attributes += f' dir="{part.direction}"'
    if part.link:
        return f'<a href="{escape(part.link)}"{attributes}>{escape(part.text)}</a>'
    return f"<span{attributes}>{escape(part.text)}</span>" if attributes else escape(part.text)


def _chart(chart: ColumnChart) -> str:
    step = 100 / len(chart.values)
    size = f"width:{0.8 * step:.2f}%;margin-left:{0.19 * step:.2f}%"
    columns = "".join(
        f'<span style="{size};border-top:{height:.1f}pt solid #{colour}"></span>' for height, colour in chart.columns()
    )
    width, label = f"{chart.width}pt" if chart.width else "100%", escape(chart.description)
    return f'<span class="chart" dir="rtl" role="img" aria-label="{label}" style="width:{width}">{columns}</span>'
