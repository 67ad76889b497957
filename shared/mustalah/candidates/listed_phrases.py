"""The phrases of a list as people type it: keep, never and stop lists."""

import re
from collections.abc import Iterable

from mustalah.errors import InputError
from mustalah.text.tokens import clean_words

MAX_PHRASE_CHARACTERS = 200

_SEPARATOR = re.compile(r"[;؛،|\t\r\n]|,(?!(?<=\d,)\d{3}\b)")
_NUMBERING = re.compile(r"\s*\(?\d{1,5}\s*(?:[.)]\s*(?!\d)|-\s)")
# Phrases run across a hyphen, an underscore and the signs inside a number, and across no other punctuation.
_INNER_PUNCTUATION = re.compile(r"\w[^/\\&+:=.!?؟()\[\]•…]*?(?!(?<=\d)[.:/]\d)([/\\&+:=.!?؟()\[\]•…]| [-–—] )\W*\w")
_WILDCARD = re.compile(r"[^\W\d]\*|\*[^\W\d]")


class UnmatchablePhraseError(InputError): ...


def split_phrases(entries: str | Iterable[str]) -> list[str]:
    """A phrase for each part of each entry, without the number that a list puts before it."""
    parts = (part for entry in ([entries] if isinstance(entries, str) else entries) for part in _SEPARATOR.split(entry))
    unnumbered = (part[found.end() :] if (found := _NUMBERING.match(part)) else part for part in parts)
    return list(dict.fromkeys(filter(None, map(str.strip, unnumbered))))


def checked_phrases(entries: str | Iterable[str], list_name: str) -> list[str]:
    """The same, or an error for the first phrase that no text could match."""
    phrases = split_phrases(entries)
    for phrase in phrases:
        if fault := _fault_of(phrase):
            raise UnmatchablePhraseError(f"{list_name}: the entry «{phrase[:60]}» {fault}")
    return phrases


def _fault_of(phrase: str) -> str | None:
    if len(phrase) > MAX_PHRASE_CHARACTERS:
        return f"is over {MAX_PHRASE_CHARACTERS} characters; write one phrase on each line"
    if _WILDCARD.search(phrase):
        return "has a wildcard, and lists take none; a phrase matches with any clitics as it is"
    if found := _INNER_PUNCTUATION.search(phrase):
        return f"has {found[1].strip()!r} inside, which no phrase runs across; write one phrase on each line"
    if not re.search("[ء-غa-zA-Z]", phrase) and not clean_words(phrase):
        return "has no word in a script that is analysed"
    return None
