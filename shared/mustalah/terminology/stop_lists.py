"""A user's additions to the general stop list, and exemptions from it. They apply when a query is answered."""

from collections.abc import Sequence
from typing import IO

import msgspec
from msgspec import Struct

from mustalah.candidates.listed_phrases import checked_phrases, split_phrases
from mustalah.candidates.matching import possible_keys
from mustalah.errors import InputError
from mustalah.readers import read_lines

MAX_ENTRIES = 20_000
_MAX_BYTES = 8 * 2**20


class Entries(Struct, forbid_unknown_fields=True):
    """Words and phrases. A term that holds one of `add` is left out; what `exempt` covers stops nothing."""

    add: list[str] = []
    exempt: list[str] = []


class StopList(Entries, forbid_unknown_fields=True):
    """A corpus's entries, and those of its topics, which override them."""

    topics: dict[str, Entries] = {}

    @classmethod
    def read(cls, file: IO[bytes], name: str) -> "StopList":
        """JSON, or an entry on each line: `!` before an exemption, `#` before a comment, `[topic]` above a topic's."""
        lines = [line for _, line in read_lines(file, name, _MAX_BYTES)]
        if lines and lines[0].startswith(("{", '["')):
            try:
                return msgspec.json.decode("\n".join(lines), type=cls)
            except (msgspec.MsgspecError, RecursionError) as error:
                raise InputError(f"{name}: {error}") from None
        stop_list = cls()
        entries: Entries = stop_list
        for line in lines:
            if line.startswith("[") and line.endswith("]"):
                entries = stop_list.topics.setdefault(line[1:-1].strip(), Entries())
            elif line.startswith("!"):
                entries.exempt.append(line[1:].strip())
            elif line and not line.startswith("#"):
                entries.add.append(line)
        return stop_list

    def check(self) -> None:
        # A list that several topics share counts once.
        parts = dict.fromkeys(tuple(one) for part in (self, *self.topics.values()) for one in (part.add, part.exempt))
        entries = [entry for texts in parts for entry in checked_phrases(texts, "the stop list")]
        if len(entries) > MAX_ENTRIES:
            raise InputError(f"the stop list has {len(entries):,} entries; the limit is {MAX_ENTRIES:,}")


class StopRules:
    """A stop list for one topic, keyed as terms are."""

    def __init__(self, stop_list: StopList, topic: str | None) -> None:
        self._stops: dict[tuple[str, ...], bool] = {}
        for entries in (stop_list, stop_list.topics.get(topic or "", Entries())):
            for texts, stops in ((entries.add, True), (entries.exempt, False)):
                for text in split_phrases(texts):
                    self._stops |= {tuple(key.split()): stops for key in possible_keys(text, leading_clitics=False)}

    def apply(self, words: Sequence[str]) -> tuple[bool, frozenset[int]]:
        """Whether an addition stops the words of a key, and the places of those that are exempt."""
        if not self._stops:
            return False, frozenset()
        runs = [(start, end) for start in range(len(words)) for end in range(start + 1, len(words) + 1)]
        found = [(run, stops) for run in runs if (stops := self._stops.get(tuple(words[run[0] : run[1]]))) is not None]
        exempt = [run for run, stops in found if not stops]
        stopped = any(
            stops and not any(first <= start and end <= last for first, last in exempt) for (start, end), stops in found
        )
        return stopped, frozenset(place for start, end in exempt for place in range(start, end))
