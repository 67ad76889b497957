"""Decisions as people write them in a table, and the column that holds them."""

from collections.abc import Mapping, Sequence

from mustalah.errors import InputError
from mustalah.glossary.shapes import Status
from mustalah.readers import column_key

_STATUS_WORDS: dict[Status, str] = {
    "approved": "approved approve accepted accept preferred keep yes y ok true 1 ✓ ✔ ✅ √ "
    "معتمد معتمدة اعتماد اعتمد مقبول مقبولة قبول اقبل موافق موافقة نعم صح",
    "rejected": "rejected reject hidden hide deprecated no n false 0 ✗ ✘ ❌ "
    "مرفوض مرفوضة رفض ارفض مخفي إخفاء مستبعد استبعاد حذف لا غيرمعتمد غيرمقبول",
    "undecided": "undecided later maybe ? ؟ - مؤجل لاحقا معلق غيرمحسوم",
}
_STATUSES = {column_key(word) or word: status for status, words in _STATUS_WORDS.items() for word in words.split()}
# Under any other name, "yes" may as well answer "forbidden?" or "abbreviation?".
_NAME_PARTS = ("decision", "verdict", "قرار")
_NAMES = "approved approve approval accepted accept keep ok status معتمد اعتماد الاعتماد موافق الحاله"


def status_of(cell: str) -> Status | None:
    return _STATUSES.get(column_key(cell) or cell) if cell else "undecided"


def decision_column(named: str | None, columns: Mapping[str, Sequence[str]]) -> str | None:
    """The column of decisions, given the one with a usual name and the cells of each that may have them."""
    chosen = named if named and any(columns[named]) else None
    others = [name for name, cells in columns.items() if name != named and _holds_decisions(cells)]
    for name in filter(_is_named_for_decisions, others):
        pairs = zip(map(status_of, columns[chosen or name]), map(status_of, columns[name]), strict=True)
        if any(other not in (own, "undecided", None) for own, other in pairs):
            raise InputError(f"the columns «{chosen}» and «{name}» have different decisions: keep one of them")
        chosen = chosen or name
    if others and not chosen:
        advice = "if it does, name it «decision», and if not, delete it or fill in a column of that name"
        raise InputError(f"the column «{others[0][:60]}» seems to hold decisions: {advice}")
    return chosen or named or next(filter(_is_named_for_decisions, columns), None)


def _is_named_for_decisions(name: str) -> bool:
    return (key := column_key(name)) in _NAMES.split() or any(part in key for part in _NAME_PARTS)


def _holds_decisions(cells: Sequence[str]) -> bool:
    """Half of its filled cells are enough, so that a misspelt decision is reported."""
    written = [cell for cell in cells if status_of(cell) != "undecided"]
    if all(map(str.isdigit, written)):  # Such as row numbers.
        return bool(written) and set(written) <= {"0", "1"} and set(cells) != {"1"}
    return 2 * sum(status_of(cell) is not None for cell in written) >= len(written)
