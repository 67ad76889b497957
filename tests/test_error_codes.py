"""The manual lists every code that an HTTP error can have, with its status, and the page has words for each."""

import re
from importlib import import_module
from pathlib import Path
from typing import get_args

import pytest

from mustalah.errors import MustalahError
from mustalah.readers.log import WARNINGS
from mustalah_services.protocol.calls.feeds import FeedErrorCode
from mustalah_services.protocol.problems import InternalError, ProblemError, RelayedError, as_refusal

ROOT = Path(__file__).parents[1]
# Base classes, and errors that a command, the feeds service or a reader deals with itself.
NEVER_SENT = {
    "missing_places",
    "unusable_labels",
    "unusable_name",
    "conflict",
    "fingerprint",
    "folder_in_use",
    "sheet_rows",
    "not_a_feed",
}
FROM_THE_STORE = {"id_clash", "row_id_clash", "document_deleted"}
FROM_THE_FRAMEWORK = {("method_not_allowed", 405)}


def descendants(kind):
    for child in kind.__subclasses__():
        yield child
        yield from descendants(child)


def sent_codes():
    for folder in (ROOT / "shared", ROOT / "services"):
        for file in folder.rglob("*.py"):
            if re.search(r"^class \w+Error\(", file.read_text(), re.MULTILINE):
                import_module(".".join(file.relative_to(folder).with_suffix("").parts))
    kinds = set(descendants(MustalahError)) - {ProblemError, RelayedError}
    refusals = [as_refusal(kind.__new__(kind)) for kind in kinds if kind.code not in NEVER_SENT]
    # Any other 500 is an error of no known kind, which no route means to raise.
    sent = {(one.code, one.status) for one in refusals if one.status != 500 or one.code == InternalError.code}
    return sent | FROM_THE_FRAMEWORK


def test_the_table_of_codes_is_complete_and_true():
    rows = re.findall(r"^\| (\d{3}) \| (.*?) \|", (ROOT / "docs/http-api.md").read_text(), re.MULTILINE)
    listed = {(code, int(status)) for status, codes in rows for code in re.findall(r"`(\w+)`", codes)}
    assert listed == sent_codes()


@pytest.mark.parametrize(("language", "letter"), [("ar", "[ء-ي]"), ("en", "[A-Z]")])
def test_the_page_words_every_cause(language, letter):
    words = (ROOT / f"services/mustalah_services/gateway/page/words/causes-{language}.js").read_text()
    needed = {f"error.{code}" for code in FROM_THE_STORE | {code for code, _ in sent_codes()}}
    needed |= {f"warning.{code}" for code in WARNINGS} | {f"feedError.{code}" for code in get_args(FeedErrorCode)}

    assert needed - set(re.findall(rf'"([\w.]+)":\s+"{letter}', words)) == set()
