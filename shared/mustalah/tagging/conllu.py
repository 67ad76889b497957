"""Writing CoNLL-U."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, zip_longest

from mustalah.tagging.listing import TaggedToken

# These would end a field or a line, or drive a terminal.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def to_conllu(document_id: str, tokens: Sequence[TaggedToken]) -> str:
    """A document's sentences. `TokenRange` is a token's span in the title or the text."""
    blocks: list[str] = []
    for number, grouped in groupby(tokens, lambda token: token.sentence):
        sentence = list(grouped)
        text = "".join(" " * token.space_before + token.text for token in sentence).removeprefix(" ")
        comments = [f"newdoc id = {document_id}"] * (not blocks)
        comments += [f"sent_id = {document_id}:{number + 1}", f"field = {sentence[0].field}", f"text = {text}"]
        lines = [*(f"# {_safe(comment)}" for comment in comments), *_rows(sentence)]
        blocks.append("\n".join(lines) + "\n\n")
    return "".join(blocks)


def _rows(sentence: list[TaggedToken]) -> Iterator[str]:
    number = 1
    for token, following in zip_longest(sentence, sentence[1:]):
        notes = "SpaceAfter=No|" * bool(following and not following.space_before)
        notes += f"TokenRange={token.start}:{token.end}"
        if len(token.words) == 1:
            yield _row(number, token.text, token.words[0].lemma, token.words[0].upos, notes)
        else:
            yield _row(f"{number}-{number + len(token.words) - 1}", token.text, "_", "_", notes)
            yield from (_row(at, word.form, word.lemma, word.upos, "_") for at, word in enumerate(token.words, number))
        number += len(token.words)


def _row(number: int | str, form: str, lemma: str, upos: str, notes: str) -> str:
    return f"{number}\t{_safe(form)}\t{_safe(lemma) or '_'}\t{upos}\t_\t_\t_\t_\t_\t{notes}"


def _safe(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)
