"""Entries as a table that people fill in, and back from the table as they saved it."""

import json
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import groupby, islice
from typing import IO, Any

from mustalah.errors import InputError
from mustalah.glossary.decision_cells import decision_column, status_of
from mustalah.glossary.shapes import MAX_TERMS, GlossaryEntry
from mustalah.lexicon.languages import LANGUAGE_TAGS, language_named
from mustalah.readers import column_key, read_table
from mustalah.readers.streams import naming
from mustalah.spreadsheet import Highlighted, SheetColumn, unguarded, write_sheet

# Each field's column names. Of two columns for one field, that with the earlier name counts.
_NAMES = {
    "text": "term, text, المصطلح, مصطلح, Arabic term, المصطلح العربي, المصطلح بالعربية, Arabic, ar, العربية, عربي",
    "status": "decision, status, القرار, قرار, الحالة",
    "aliases": "aliases, alias, synonyms, المرادفات, مرادفات, المرادف",
    "definition": "definition, التعريف, تعريف",
    "context": "context, example, السياق, سياق, المثال, مثال",
    "source": "file, source, الملف, المصدر",
    "page": "page, الصفحة",
    "subject": "subject, subject field, domain, المجال, الموضوع, التخصص",
    "note": "note, notes, comment, comments, ملاحظة, ملاحظات, الملاحظات",
    "key": "key",
    "frequency": "frequency, التكرار",
    "counts": "documents, variants, score, related, kind, الوثائق, الصيغ",
}
_FIELDS = {column_key(name): field for field, names in _NAMES.items() for name in names.split(", ")}
_EQUIVALENT = re.compile(
    "|".join(map(column_key, ["equivalents", "equivalent", "translation", "target", "term"]))
    + "|(?:ال)?(?:مقابل|مكافئ|ترجمه|مصطلح)|ب?اللغه"
)
_TAG = re.compile(r"(?:equivalent\W*)?\(?([a-z]{2,3})((?:[-_][a-z0-9]{2,8})*)\)?", re.IGNORECASE)
# Not the Latin comma, which names have inside them.
_SEPARATOR = re.compile("[;؛،|\n]")
_PAGE = re.compile(r"(.+), p\. ([1-9][0-9]{0,5})")
_INVISIBLE = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069\ufe0f\ufeff]")
_LISTED_FAULTS = 10
_MAX_ROWS = 10 * MAX_TERMS

_COLUMNS = {
    "decision": SheetColumn(12, choices={"approved": "C6EFCE", "rejected": "FFC7CE", "undecided": "FFEB9C"}),
    "definition": SheetColumn(44),
    "context": SheetColumn(60),
    "file": SheetColumn(24, "foreign"),
    "page": SheetColumn(8, "count"),
    "variants": SheetColumn(36),
    "frequency": SheetColumn(13, "count"),
    "documents": SheetColumn(14, "count"),
}


class SheetRowsError(InputError):
    """A table of terms has rows that can't be understood."""


def entry_cells(entry: GlossaryEntry, languages: Sequence[str]) -> dict[str, Any]:
    """An entry's fields as cells, with a column of equivalents for each language."""
    return {
        "text": entry.text,
        "key": entry.key,
        "status": entry.status,
        "aliases": _joined(entry.aliases, "؛ "),
        "definition": entry.definition,
        **{f"equivalent ({tag})": _joined(entry.equivalents.get(tag, []), "; ") for tag in languages},
        **{name: getattr(entry, name) for name in ("context", "source", "subject", "note")},
    }


def languages_of(entries: Sequence[GlossaryEntry]) -> list[str]:
    return list(dict.fromkeys(tag for entry in entries for tag in entry.equivalents)) or ["en"]


def write_review_sheet(
    file: IO[bytes], entries: Sequence[GlossaryEntry], extras: Mapping[str, Sequence[object]] | None = None
) -> None:
    """`extras` are more columns, such as counts. One named `match` has the words to stress in each context."""
    languages, extras = languages_of(entries), dict(extras or {})
    matches = extras.pop("match", [""] * len(entries))
    equivalents = [f"equivalent ({tag})" for tag in languages]
    header = ["term", "decision", *equivalents, "definition", "context", "file", "page", *extras]
    header += ["aliases", "subject", "note", "key"]

    def row(number: int, entry: GlossaryEntry) -> list[object]:
        cells = entry_cells(entry, languages) | {name: column[number] for name, column in extras.items()}
        paged = _PAGE.fullmatch(entry.source)
        cells["file"], cells["page"] = (paged[1], int(paged[2])) if paged else (entry.source, None)
        cells["term"], cells["decision"] = entry.text, "" if entry.status == "undecided" else entry.status
        cells["context"] = Highlighted(entry.context, str(matches[number]))
        return [cells[name] for name in header]

    columns = {
        name: _COLUMNS.get(name, SheetColumn(26, "foreign" if name in equivalents else "arabic")) for name in header
    }
    write_sheet(file, "terms", columns, map(row, range(len(entries)), entries))


def with_page(source: str, page: object) -> str:
    return f"{source}, p. {page}".removeprefix(", ") if page else source


def read_sheet(file: IO[bytes], name: str, warn: Callable[[str], None]) -> Iterator[tuple[str, GlossaryEntry]]:
    """Each row's place and entry. A table with no decisions column is a list of approved terms."""
    faults: list[str] = []
    unused: dict[str, None] = {}
    known = [*_FIELDS, "target", *LANGUAGE_TAGS]
    table = read_table(file, name, [*_NAMES["text"].split(", "), "source"], known, str.strip, every_column=True)
    if len(rows := list(islice(table, _MAX_ROWS + 1))) > _MAX_ROWS:
        raise InputError(f"{name} has more than {_MAX_ROWS:,} rows")
    for sheet, group in groupby(rows, lambda row: row.sheet):
        own = list(group)
        with naming(name):
            fields, languages, others = _roles([row.cells for row in own if row.cells])
        for row in own:
            place = f"row {row.number}" + (f" of {sheet}" if sheet else "")
            try:
                if row.error:
                    raise InputError(row.error)
                cells = {column: unguarded(re.sub("\r\n?", "\n", cell)).strip() for column, cell in row.cells.items()}
                unused |= {column: None for column in others if cells[column]}
                if entry := _entry({field: cells[column] for field, column in fields.items()}, languages, cells):
                    yield place, entry
            except InputError as error:
                faults.append(f"{place} {error}")
    if faults:
        more = f"; and {len(faults) - _LISTED_FAULTS:,} more" if len(faults) > _LISTED_FAULTS else ""
        raise SheetRowsError(f"{name}: {'; '.join(faults[:_LISTED_FAULTS])}{more}")
    if unused:
        advice = "If one has translations, put their language in its heading, as in «French» or «equivalent (fr)»"
        warn(f"{name}: these columns were not read: {', '.join(unused)[:300]}. {advice}")


def _entry(fields: Mapping[str, str], languages: Mapping[str, str], cells: Mapping[str, str]) -> GlossaryEntry | None:
    equivalents: dict[str, list[str]] = {}
    for column, tag in languages.items():
        if terms := _split(cells[column]):
            equivalents.setdefault(tag, []).extend(terms)
    decision = _one_line(fields.get("status", "" if "frequency" in fields else "approved"))
    if (status := status_of(decision)) is None:
        raise InputError(f"has the decision «{decision[:40]}»: write approved or rejected (معتمد, مرفوض), or nothing")
    text, aliases = _one_line(fields["text"]), _split(fields.get("aliases", ""))
    details = {field: fields.get(field, "") for field in ("definition", "subject", "note")}
    if not text:
        if equivalents or ("status" in fields and decision):
            raise InputError("has no term")
        return None
    # Such a row is as it was extracted.
    if "frequency" in fields and status == "undecided" and not (equivalents or aliases or any(details.values())):
        return None
    source = with_page(fields.get("source", ""), fields.get("page", "").removesuffix(".0"))
    return GlossaryEntry(
        text, fields.get("key", ""), status, aliases,
        equivalents=equivalents, context=fields.get("context", ""), source=source, **details,
    )  # fmt: skip


def _roles(rows: Sequence[Mapping[str, str]]) -> tuple[dict[str, str], dict[str, str], list[str]]:
    """The column of each field, the language of each column of equivalents, and the other columns."""
    columns = list(rows[0]) if rows else ["term"]
    order = list(_FIELDS)
    named = sorted((one for one in columns if column_key(one) in _FIELDS), key=lambda one: order.index(column_key(one)))
    fields = {_FIELDS[column_key(column)]: column for column in reversed(named)}
    if "text" not in fields:  # Translation tools write source and target.
        fields["text"] = fields.pop("source")
    languages = {column: tag for column in columns if column not in named and (tag := _language(column))}
    used = {*fields.values(), *languages, *(one for one in named if _FIELDS[column_key(one)] == "counts")}
    # Decisions may be under any heading but those of the terms and the counts.
    likely = ["status"] if "status" in fields else ["note", "subject"]
    doubtful = {*columns} - used | {fields[field] for field in likely if field in fields}
    cells = {column: [_one_line(row[column]) for row in rows] for column in columns if column in doubtful}
    if decisions := decision_column(fields.get("status"), cells):
        fields["status"] = decisions
    return fields, languages, [column for column in columns if column not in used and column != decisions]


def _language(column: str) -> str | None:
    """The language of a column of equivalents. It is English if the name gives none."""
    key, tagged = column_key(column), _TAG.fullmatch(column)
    rest = _EQUIVALENT.sub("", key)
    if named := language_named(rest):
        return named
    # Alone, a short name such as "id" or "no" is seldom a language.
    if tagged and (rest != key or tagged[1].lower() in LANGUAGE_TAGS):
        return tagged[1].lower() + tagged[2].replace("_", "-")
    return "en" if not rest else None


def _one_line(text: str) -> str:
    return " ".join(_INVISIBLE.sub("", text).split())


def _joined(terms: Sequence[str], separator: str) -> str:
    plain = separator.join(terms)
    return plain if _split(plain) == list(terms) else json.dumps(terms, ensure_ascii=False)


def _split(cell: str) -> list[str]:
    try:
        terms = list(map(str, json.loads(cell))) if cell.startswith('["') else _SEPARATOR.split(cell)
    except (ValueError, RecursionError):
        terms = _SEPARATOR.split(cell)
    return [term for term in map(_one_line, terms) if term]
