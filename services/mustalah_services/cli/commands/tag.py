"""`mustalah tag`"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from mustalah_services.cli.app import Model, Paths, Tagger, TaggerName, TextField, app
from mustalah_services.cli.output import printable, write
from mustalah_services.cli.progress import Reading

if TYPE_CHECKING:
    from mustalah.tagging.listing import TaggedToken


class TagFormat(StrEnum):
    TABLE = "table"
    CONLLU = "conllu"


@app.command(epilog="Example: mustalah tag article.txt --format conllu")
def tag(
    paths: Paths,
    output_format: Annotated[TagFormat, typer.Option("--format", case_sensitive=False)] = TagFormat.TABLE,
    tagger: Tagger = TaggerName.FAST,
    model: Model = None,
    text_field: TextField = None,
) -> None:
    """Print each token's clitics, parts of speech and lemmas."""
    from mustalah.tagging import load_tagger
    from mustalah.tagging.conllu import to_conllu
    from mustalah.tagging.listing import list_tokens
    from mustalah.text.documents import batches

    loaded = load_tagger(tagger, model)
    describe = to_conllu if output_format is TagFormat.CONLLU else _to_table
    with Reading(paths, text_field) as documents:
        for batch in batches(documents):
            write("".join(map(describe, (document.id for document in batch), list_tokens(loaded, batch))))


def _to_table(document_id: str, tokens: "list[TaggedToken]") -> str:
    sentences = ("".join(_lines(list(group))) + "\n" for _, group in groupby(tokens, lambda token: token.sentence))
    return f"{printable(document_id)}\n" + ("".join(sentences) or "  no words\n\n")


def _lines(sentence: "list[TaggedToken]") -> Iterator[str]:
    """Arabic comes last, where a terminal that reorders it can't disturb the other columns."""
    for token in sentence:
        span, tags = f"{token.start}:{token.end}", "+".join(word.upos for word in token.words)
        forms = " + ".join(word.form for word in token.words)
        lemmas = " + ".join(word.lemma for word in token.words)
        yield printable(f"  {span:>13}  {tags:<20}  {forms}" + f"  ({lemmas})" * (lemmas != forms)) + "\n"
