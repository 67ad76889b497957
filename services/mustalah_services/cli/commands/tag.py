"""`mustalah tag`"""

from enum import StrEnum
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated

import typer

from mustalah_services.cli.app import Model, Paths, ReadingOptions, Tagger, TaggerName, app
from mustalah_services.cli.output import printable, write

if TYPE_CHECKING:
    from mustalah.tagging import protocol
    from mustalah.tagging.listing import Listing


class TagFormat(StrEnum):
    TABLE = "table"
    CONLLU = "conllu"


@app.command(epilog="Example: mustalah tag article.txt --format conllu")
def tag(
    paths: Paths,
    output_format: Annotated[TagFormat, typer.Option("--format", case_sensitive=False)] = TagFormat.TABLE,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
    *,
    reading: ReadingOptions,
) -> None:
    """Print each token's clitics, parts of speech and lemmas."""
    from mustalah.tagging import load_tagger
    from mustalah.tagging.conllu import to_conllu
    from mustalah.tagging.listing import Listing
    from mustalah.text.documents import batches

    loaded = load_tagger(tagger, model)
    describe = to_conllu if output_format is TagFormat.CONLLU else _to_table
    with reading.read(paths) as documents:
        for batch in batches(documents):
            write(describe(Listing(loaded, batch)))


def _to_table(listing: "Listing") -> str:
    tokens = zip(listing.starts.tolist(), listing.ends.tolist(), listing.words.readings(), strict=True)
    lines = [f"{f'{start}:{end}':>15}  {_describe(reading)}\n" for start, end, reading in tokens]
    return "".join(
        f"{printable(document.id)}\n"
        + ("".join("".join(lines[first:last]) + "\n" for _, first, last in sentences) or "  no words\n\n")
        for document, sentences in zip(listing.documents, listing.sentences(), strict=True)
    )


@lru_cache(100_000)
def _describe(reading: "protocol.WordReading") -> str:
    """Arabic comes last, where a terminal that reorders it can't disturb the other columns."""
    tags = "+".join(word.upos for word in reading)
    forms, lemmas = " + ".join(word.form for word in reading), " + ".join(word.lemma for word in reading)
    return printable(f"{tags:<20}  {forms}" + f"  ({lemmas})" * (lemmas != forms))
