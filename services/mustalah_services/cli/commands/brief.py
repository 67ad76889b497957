"""`mustalah brief`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mustalah.brief.files import write_brief
from mustalah.brief.shapes import Brief
from mustalah.corpus.questions import BriefQuestion
from mustalah.errors import InputError
from mustalah_services.cli.app import app
from mustalah_services.cli.asking import QuestionInput
from mustalah_services.cli.output import write


class BriefFileFormat(StrEnum):
    HTML = "html"
    DOCX = "docx"
    JSON = "json"


@app.command(
    help=BriefQuestion.__doc__, epilog="Example: mustalah brief --corpus news --tz Asia/Riyadh --out brief.docx"
)
def brief(
    question: BriefQuestion,
    about: QuestionInput,
    file_format: Annotated[
        BriefFileFormat | None, typer.Option("--format", case_sensitive=False, help="Default: that of --out, or html.")
    ] = None,
    out: Annotated[Path | None, typer.Option(dir_okay=False, help="A file to write, in place of printing.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
) -> None:
    chosen = BriefFileFormat.JSON if as_json else file_format or _format_of(out)
    if out and not out.parent.is_dir():
        raise InputError(f"--out: there is no folder {out.parent}")
    if chosen is BriefFileFormat.DOCX and not out and sys.stdout.isatty():
        raise InputError("docx is no text: give --out brief.docx")
    with about.answering(question) as answer:
        content = write_brief(answer, chosen.value)
        if out:
            out.write_bytes(content)
        else:
            write(content)
        print(_describe(answer), file=sys.stderr)


def _format_of(out: Path | None) -> BriefFileFormat:
    suffix = out.suffix.lower().removeprefix(".") if out else ""
    if suffix not in ("", "htm", *BriefFileFormat):
        raise InputError(f"--out: a brief is .html, .docx or .json, not .{suffix}. For a PDF, print the HTML")
    return BriefFileFormat.HTML if suffix in ("", "htm") else BriefFileFormat(suffix)


def _describe(brief: Brief) -> str:
    if not (brief.since and brief.until):
        return "The brief is empty: there are no documents."
    period = f"from {brief.since:%Y-%m-%d %H:%M} to {brief.until:%Y-%m-%d %H:%M %Z}"
    if brief.documents:
        return f"The brief covers {brief.documents:,} document{'s' * (brief.documents > 1)} {period}."
    latest = f" The latest before that is of {brief.latest:%Y-%m-%d}." if brief.latest else ""
    return f"The brief is empty: there are no documents {period}.{latest}"
