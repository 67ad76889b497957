"""A brief as a file."""

from typing import Literal

import msgspec

from mustalah.brief.shapes import Brief

BriefFormat = Literal["json", "html", "docx"]
MEDIA_TYPES = {
    "json": "application/json",
    "html": "text/html; charset=utf-8",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}


def write_brief(brief: Brief, file_format: BriefFormat) -> bytes:
    if file_format == "docx":
        from mustalah.brief.word import write_docx

        return write_docx(brief)
    if file_format == "html":
        from mustalah.brief.html import write_html

        return write_html(brief)
    return msgspec.json.encode(brief) + b"\n"
