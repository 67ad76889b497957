"""What is known of each candidate, as the features of the term model."""

from collections.abc import Callable
from functools import cache, lru_cache

import numpy as np

from mustalah.columns import Array
from mustalah.key_index import KeyTable
from mustalah.lexicon.word_classes import NAME_HEADS, TERM_CLASSES
from mustalah.store import rows
from mustalah.store.edges import NEXT_WORD
from mustalah.store.forms import WrittenForm
from mustalah.terminology.candidates import TermCandidates
from mustalah.text.hashing import hash_words

Evidence = dict[str, Array]

_FLAGS = {
    "stopped": rows.STOPPED,
    "compound": rows.COMPOUND,
    "apposition": rows.APPOSITION,
    "has_name": rows.NAME,
    "starts_with_name": rows.STARTS_WITH_NAME,
    "definite": rows.DEFINITE,
    "ends_in_adjective": rows.ENDS_IN_ADJECTIVE,
    "is_mention": rows.IS_MENTION,
    "cuts_mention": rows.CUTS_MENTION,
    "written_apart": rows.WRITTEN_APART,
}
_NISBA_ENDINGS = ("ي", "يه", "يين", "يون", "يات")
_SIGNS: dict[str, Callable[[WrittenForm], bool]] = {
    "first_has_article": lambda form: form.text.startswith("ال"),
    "last_has_article": lambda form: form.text.rpartition(" ")[2].startswith("ال"),
    "after_ba": lambda form: form.written != form.text and form.written[0] == "ب",
    "after_lam": lambda form: form.written != form.text and form.written[0] == "ل",
    "has_lam": lambda form: " لل" in form.text,
    "has_waw": lambda form: " و" in form.text,
    "ends_in_nisba": lambda form: form.key.endswith(_NISBA_ENDINGS),
    "ends_in_number": lambda form: form.key.rpartition(" ")[2].isdigit(),
    "has_number": lambda form: any(map(str.isdigit, form.key.split())),
    "is_latin": lambda form: form.text.isascii(),
}


def find_evidence(terms: TermCandidates, profiles: KeyTable) -> Evidence:
    """Counts enter as shares and ratios, so that the same features serve one document and an archive."""
    words = CandidateWords(terms)
    return _usage(terms) | _nesting(terms, words) | _spelling(terms) | _wording(words, profiles)


class CandidateWords:
    """The hashes of the candidates' words, end to end. A word that the user has exempted is unknown in `listed`."""

    def __init__(self, terms: TermCandidates) -> None:
        self.bounds = np.append(0, terms.lengths.cumsum())
        self.firsts, self.lasts = self.bounds[:-1], self.bounds[1:] - 1
        self.hashes = terms.word_hashes
        self.listed = self.hashes.copy()
        self.listed[[self.firsts[row] + place for row, places in enumerate(terms.exempt) for place in places]] = 0


def _usage(terms: TermCandidates) -> Evidence:
    frequency, documents, counts = terms.frequency, terms.documents, terms.counts
    # Half an occurrence is added on each side, as a few say little.
    shares = {
        total: (counts.total(total) + 0.5) / (frequency + 1)
        for total in ("open_ends", "wholes", "free_starts", "free_ends", "followed")
    }
    followed = counts.total("followed").astype(np.float64)
    agreement = np.mean([(2 * counts.total(bit) - followed) ** 2 for bit in NEXT_WORD], axis=0)
    corpus_words = terms.view.size[1]
    return {
        **shares,
        **{f"{total}_odds": np.log(share / (1 - share)).clip(-4, 4) for total, share in shares.items()},
        **{name: terms.share(flag) for name, flag in _FLAGS.items()},
        "rarity": frequency**-0.5,
        "rate": np.log(frequency / max(corpus_words, 1)).clip(-11, -6),
        "in_one_document": documents == 1,
        "repetition": np.log((frequency + 1) / (documents + 1)).clip(0, 0.7),
        # The chance that two occurrences are followed by the same word, as رضي الله is by عنه.
        "predictability": (agreement - followed) / (frequency * (frequency - 1.0) + 3),
        "commonest_form": (counts.forms["frequency"][counts.bounds[:-1]] + 0.5) / (frequency + 1),
        **{f"length_{length}": np.minimum(terms.lengths, 5) == length for length in range(1, 6)},
    }


def _nesting(terms: TermCandidates, words: CandidateWords) -> Evidence:
    """How it stands to the longer phrases that hold it, the shorter ones in it, and those with the same ends."""
    inner, outer = terms.nestings
    frequency, size = terms.frequency, len(terms)
    is_start = words.hashes[words.firsts[inner]] == words.hashes[words.firsts[outer]]
    is_end = words.hashes[words.lasts[inner]] == words.hashes[words.lasts[outer]]
    one_more = terms.lengths[outer] - terms.lengths[inner] == 1
    has_name_head = np.array([key[0] in NAME_HEADS for key in terms.words], np.bool_)
    wholeness = terms.counts.total("free_ends") / (frequency + 1)

    is_whole = terms.counts.total("wholes") / frequency * (1 - terms.share(rows.COMPOUND | rows.APPOSITION))

    def highest(at: Array, values: Array) -> Array:
        found = np.zeros(size)
        np.maximum.at(found, at, values)
        return found

    taken = (frequency[outer] - 0.5) / frequency[inner]
    evidence = {
        "taken_as_start": highest(inner, taken * is_start),
        "taken_as_end": highest(inner, taken * is_end),
        "taken_by_whole": highest(inner, frequency[outer] / frequency[inner] * is_whole[outer]),
        "taken_by_body": highest(inner, taken * is_end * has_name_head[outer]),
    }
    for name, wanted in (("start", is_start), ("end", is_end)):
        # Single words are candidates only on request, which must not change a phrase's score.
        part = wanted & (terms.lengths[inner] > 1)
        evidence[f"continued_as_{name}"] = np.minimum(np.bincount(inner, taken * wanted * one_more, size), 1)
        evidence[f"excess_of_{name}"] = highest(outer, part * np.log(frequency[inner] / frequency[outer])).clip(0, 4)
        evidence[f"wholeness_of_{name}"] = highest(outer, part * one_more * wholeness[inner])
    for name, places in (("first", words.firsts), ("last", words.lasts)):
        groups = np.unique(words.hashes[places], return_inverse=True)[1]
        is_pair = terms.lengths == 2
        together = np.bincount(groups, frequency * is_pair, size)[groups]
        evidence[f"share_of_{name}"] = np.log(frequency / np.maximum(together, frequency)).clip(-5, 0)
    return evidence


def _spelling(terms: TermCandidates) -> Evidence:
    """Of the commonest written form."""
    bits = np.array([*map(_signs, terms.spellings)], np.int64)
    evidence = {name: bits >> place & 1 for place, name in enumerate(_SIGNS)}
    return evidence | {"article_order": evidence["first_has_article"] - evidence["last_has_article"]}


@lru_cache(maxsize=50_000)
def _signs(form: WrittenForm) -> int:
    return sum(has(form) << place for place, has in enumerate(_SIGNS.values()))


def _wording(words: CandidateWords, profiles: KeyTable) -> Evidence:
    """The classes and the profile of the first word and of the last, and the classes of those between."""
    classes = _word_classes().look_up(words.listed)
    between = np.add.reduceat(classes, words.firsts) - classes[words.firsts] - classes[words.lasts]
    evidence = dict(zip((f"middle_{name}" for name in TERM_CLASSES), (between > 0).T, strict=True))
    for end, places in (("first", words.firsts), ("last", words.lasts)):
        evidence.update(zip((f"{end}_{name}" for name in TERM_CLASSES), classes[places].T, strict=True))
        evidence |= {f"{end}_profile_{n}": column for n, column in enumerate(profiles.look_up(words.listed[places]).T)}
    return evidence


@cache
def _word_classes() -> KeyTable:
    members = [hash_words(sorted(words)) for words in TERM_CLASSES.values()]
    keys = np.unique(np.concatenate(members))
    return KeyTable(keys, np.column_stack([np.isin(keys, own) for own in members]).astype(np.int8))
