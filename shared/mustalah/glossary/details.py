"""Checking and tidying what is written about a term."""

import re
from typing import Any

from mustalah.errors import InputError
from mustalah.glossary.shapes import DETAILS, MAX_DEFINITION_CHARACTERS, MAX_EQUIVALENTS, Decision, GlossaryEntry

_LANGUAGE_TAG = re.compile("[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8}){0,4}")


class LanguageTagError(InputError): ...


class DetailTooLongError(InputError): ...


def given_details(given: Decision | GlossaryEntry, term: str) -> dict[str, Any]:
    """The details that are not None, as they are stored. A language that was given no terms has an empty list."""
    values = ((name, value) for name in DETAILS if (value := getattr(given, name)) is not None)
    return {
        name: _equivalents(value, term) if name == "equivalents" else _text(value, name, term) for name, value in values
    }


def updated_equivalents(old: dict[str, list[str]], new: dict[str, list[str]], term: str) -> dict[str, list[str]]:
    """Only the languages in `new` change, and one without terms is removed."""
    return _equivalents({tag: texts for tag, texts in (old | new).items() if texts}, term)


def _text(text: str, name: str, term: str) -> str:
    if len(text := re.sub("\r\n?", "\n", text).strip()) > MAX_DEFINITION_CHARACTERS:
        raise DetailTooLongError(
            f"the {name} of {term!r} has {len(text):,} characters; the limit is {MAX_DEFINITION_CHARACTERS:,}"
        )
    return text


def _equivalents(given: dict[str, list[str]], term: str) -> dict[str, list[str]]:
    found: dict[str, dict[str, None]] = {}
    for tag, texts in given.items():
        if not _LANGUAGE_TAG.fullmatch(tag := tag.strip().replace("_", "-")):
            raise LanguageTagError(
                f"{tag[:40]!r}, in the equivalents of {term!r}, is no language tag such as en or fr-CA"
            )
        language, *subtags = tag.lower().split("-")
        tag = "-".join([language, *({2: one.upper(), 4: one.title()}.get(len(one), one) for one in subtags)])
        found.setdefault(tag, {}).update((kept, None) for text in texts if (kept := _text(text, "equivalent", term)))
    if (most := max([sum(map(bool, found.values())), *map(len, found.values())])) > MAX_EQUIVALENTS:
        raise DetailTooLongError(
            f"{term!r} has {most:,} languages, or equivalents in one language; the limit is {MAX_EQUIVALENTS}"
        )
    return {tag: [*texts] for tag, texts in found.items()}
