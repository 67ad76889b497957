"""Which documents meet which queries. Searches, event streams and arrivals all decide it here."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from mustalah.columns import Array, ranges
from mustalah.glossary.aliases import Aliases
from mustalah.glossary.readings import query_keys
from mustalah.key_index import KeyIndex
from mustalah.search.queries import Condition, Query, conditions, evaluate, parse
from mustalah.store.hits import label_key
from mustalah.store.listing import LabelField
from mustalah.store.renames import signed_keys


class CompiledQuery(NamedTuple):
    """A query with the keys of each term, and the hashes that meet each condition."""

    query: Query
    terms: Mapping[Condition, list[str]]
    hashes: Mapping[Condition, Array]

    @property
    def keys(self) -> list[str]:
        return list({key for keys in self.terms.values() for key in keys})

    @property
    def labels(self) -> dict[LabelField, set[int]]:
        """The keys of the topics and of the sources that it names."""
        labels: dict[LabelField, set[int]] = {}
        for condition, hashes in self.hashes.items():
            if condition.field != "term":
                labels.setdefault(condition.field, set()).add(int(hashes[0]))
        return labels


def compile_query(text: str, aliases: Aliases) -> CompiledQuery:
    query = parse(text)
    found = dict.fromkeys(condition for condition, _ in conditions(query))
    terms = {condition: query_keys(condition.text, aliases) for condition in found if condition.field == "term"}
    hashes = {
        one: signed_keys(terms[one]) if one in terms else np.array([label_key(one.field, one.text)], np.int64)
        for one in found
    }
    return CompiledQuery(query, terms, hashes)


class Matcher:
    """Matches many queries at once. Its cost follows the conditions that documents meet, not the number of queries."""

    def __init__(self, queries: Sequence[CompiledQuery]) -> None:
        self._queries = [compiled.query for compiled in queries]
        users: dict[Condition, list[int]] = {}
        for number, compiled in enumerate(queries):
            for condition in compiled.hashes:
                users.setdefault(condition, []).append(number)
        self._conditions, self._users = list(users), list(users.values())
        self._unconditional = {number for number, query in enumerate(self._queries) if evaluate(query, {})}
        hashes = [queries[numbers[0]].hashes[condition] for condition, numbers in users.items()]
        keys = np.concatenate([np.empty(0, np.int64), *hashes]).view(np.uint64)
        order = keys.argsort()
        distinct, starts = np.unique(keys[order], return_index=True)
        self._index, self._bounds = KeyIndex(distinct), np.append(starts, len(keys))
        self._owners = np.arange(len(hashes)).repeat([len(own) for own in hashes])[order]

    def match(self, size: int, rows: Array, keys: Array) -> tuple[Array, Array]:
        """Each match's query and document, of `size` documents in which document `rows[i]` has `keys[i]`."""
        found = self._index.find(keys.view(np.uint64))
        hits = np.flatnonzero(found >= 0)
        places, sources = ranges(self._bounds[found[hits]], self._bounds[found[hits] + 1])
        met, lines = np.unique(self._owners[places], return_inverse=True)
        documents, width = rows[hits[sources]], (size + 7) // 8
        bits = np.zeros((len(met), width), np.uint8)
        np.bitwise_or.at(bits, (lines, documents >> 3), (1 << (documents & 7)).astype(np.uint8))

        holds, touched, packed = {}, set(self._unconditional), bits.tobytes()
        for line, condition in enumerate(met.tolist()):
            holds[self._conditions[condition]] = int.from_bytes(packed[line * width : (line + 1) * width], "little")
            touched.update(self._users[condition])
        every = (1 << size) - 1
        answers = {
            number: some for number in sorted(touched) if (some := evaluate(self._queries[number], holds) & every)
        }
        bits = np.frombuffer(b"".join(some.to_bytes(width, "little") for some in answers.values()), np.uint8)
        matches = np.flatnonzero(np.unpackbits(bits, bitorder="little").view(np.bool_))
        lines, documents = np.divmod(matches, 8 * max(width, 1))
        return np.array(list(answers), np.int64)[lines], documents
