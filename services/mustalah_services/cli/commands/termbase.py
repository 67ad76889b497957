"""`mustalah glossary import` and `export`"""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mustalah.errors import InputError
from mustalah_services.cli.commands.glossary import glossary, write_change
from mustalah_services.cli.output import OutFile, chosen_format
from mustalah_services.cli.overwriting import Overwrite, TermsFile
from mustalah_services.cli.progress import print_warning
from mustalah_services.cli.remote import Remote, RemoteCorpus

ExportFormat = StrEnum("ExportFormat", ("tbx", "xlsx", "csv", "synonyms"))
ExportedStatus = StrEnum("ExportedStatus", ("approved", "rejected", "undecided", "any"))


@glossary.command("import", epilog="Example: mustalah glossary import reviewed.xlsx --corpus law")
def import_entries(
    paths: Annotated[list[Path], typer.Argument(metavar="FILE...", help="xlsx, CSV or TBX, or - for standard input.")],
    remote: RemoteCorpus,
) -> None:
    """Add a reviewed sheet or a termbase to the glossary: all of it, or nothing if it has a fault."""
    from mustalah.glossary.combining import unapplied, with_leftovers
    from mustalah.glossary.importing import listed, read_entries

    if not (entries := read_entries(paths, print_warning)):
        raise InputError("there is nothing to import: choose a decision for some terms, and save the sheet")
    added = remote.client.add_entries(remote.corpus, entries)
    if terms := listed(unapplied(entries, added)):
        print_warning(f"these rows gave way to a decided entry or to another spelling of their term: {terms}")
    if terms := listed(with_leftovers(entries, added)):
        print_warning(f"an empty cell erases nothing, so these keep an equivalent or definition from before: {terms}")
    write_change(remote, added)


@glossary.command(epilog="Example: mustalah glossary export reviewed.xlsx --out termbase.tbx")
def export(
    context: typer.Context,
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="FILE...", help="Sheets or termbases to convert, with no server.")
    ] = None,
    corpus: Annotated[str | None, typer.Option(help="A corpus on a running stack. Default: default.")] = None,
    *,
    remote: Remote,
    output_format: Annotated[
        ExportFormat | None, typer.Option("--format", case_sensitive=False, help="Default: as --out ends, or tbx.")
    ] = None,
    status: Annotated[
        ExportedStatus | None, typer.Option(case_sensitive=False, help="Default: approved for TBX and CSV, else any.")
    ] = None,
    out: OutFile = None,
    overwrite: Overwrite = False,
) -> None:
    """Write a glossary, or reviewed sheets, as TBX, xlsx or CSV, or its merged spellings as search synonyms."""
    from mustalah.glossary.exports import GLOSSARY_EXPORTS
    from mustalah.glossary.importing import read_entries

    if paths and corpus:
        context.fail("Give either FILE... or --corpus NAME.")
    if out and out.exists() and any(path.exists() and out.samefile(path) for path in paths or ()):
        raise InputError(f"{out} is being read: give --out another name")
    kind = GLOSSARY_EXPORTS[chosen_format(output_format, out, ExportFormat, "tbx")]
    entries = read_entries(paths, print_warning) if paths else remote.client.glossary(corpus or "default")
    wanted = status or kind.status
    chosen = [entry for entry in entries if wanted in (None, "any", entry.status)]
    if paths and not chosen:
        raise InputError(f"no term is {wanted or 'decided'}: choose a decision for some terms, and save the sheet")
    sources = [str(path.resolve()) for path in paths] if paths else [f"glossary of {corpus or 'default'}"]
    decided = [entry.text for entry in chosen if entry.status != "undecided"]
    TermsFile(out, sources, overwrite).write(kind.write(chosen), decided)
    if len(chosen) < len(entries):
        print(f"{len(chosen):,} of {len(entries):,} terms are {wanted}. --status any gives all.", file=sys.stderr)
