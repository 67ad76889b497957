"""The candidate phrases of a batch, and how to spell them."""

import numpy as np
from msgspec import Struct

from mustalah.candidates.names import Names
from mustalah.columns import Array, Bools, Bytes, Hashes, Ints, Letters, owners, ranges
from mustalah.compiled import strict_kernel
from mustalah.tagging.protocol import ARTICLE, Tagged
from mustalah.text.hashing import EMPTY, extend
from mustalah.text.letters import FOLDED, to_text
from mustalah.text.texts import Texts
from mustalah.text.tokens import field_of

# Occurrence flags.
OPEN_START = 1  # The noun phrase began earlier: this is only its tail.
OPEN_END = 2  # The noun phrase goes on: an adjective, a genitive or the rest of a name follows.
COMPOUND = 4  # It has a preposition or a conjunction inside.
STOPPED = 8  # It holds a word of the general stop list.
APPOSITION = 16  # A name follows a complete phrase inside it, as in الرئيس الفرنسي ماكرون.
KEPT = 32  # It is on the user's list of phrases to keep whole.
WHOLE_NAME = 64  # It is exactly one mention of a name.
IN_NAME = 128  # It starts or ends in the middle of a name.

# Token traits.
ACCUSATIVE = 1  # It ends in the alef of ـاً, which keys drop. So do display forms, unless a number calls for it.
HYPHEN = 2  # A hyphen, & or apostrophe inside a name. It is displayed, and is not a word of the key.
STOP_WORD = 4
JOINED = 8  # In the key it is the end of the word before it: الفتاح in عبد الفتاح.
NUMBER = 16
SPACED = 32  # With HYPHEN: it has a space on each side.
NO_KEY_WORD = HYPHEN | JOINED

_ALEF, _LAM, _BEH, _DAL, _WAW, _SPACE, _SEPARATOR = map(ord, "البدو \n")


class Candidates(Struct):
    """A batch after candidates. A phrase is one key in one document; an occurrence is one place where it stands."""

    tagged: Tagged
    words: Hashes  # Per token: `hash_words` of its word in a key, with any JOINED tokens after it.
    traits: Bytes  # Per token.
    phrase_bounds: Ints  # Document `d` has the phrases from `phrase_bounds[d]` to `phrase_bounds[d + 1]`.
    keys: Hashes  # Per phrase: `hash_keys` of its key.
    lengths: Bytes  # Per phrase: its words, 1 to 6.
    occurrence_bounds: Ints  # Phrase `p` has the occurrences from `occurrence_bounds[p]` on, in reading order.
    firsts: Ints  # Per occurrence: its first token.
    lasts: Ints  # Per occurrence: its last token.
    flags: Bytes  # Per occurrence.
    names: Names | None = None  # None where a batch is rebuilt from a store.

    def phrase_documents(self) -> Ints:
        return owners(self.phrase_bounds)

    def inside_names(self) -> Array:
        """For each token, and for one more at the end: whether it carries on a mention of a name."""
        is_inside = np.zeros(len(self.words) + 1, np.bool_)
        if names := self.names:
            in_body = names.firsts >= 0
            is_inside[ranges(names.firsts[in_body] + 1, names.lasts[in_body] + 1)[0]] = True
        return is_inside

    def display_forms(self, occurrences: Array) -> list[str]:
        """As an editor would write them: clean letters, with the article and without leading clitics."""
        return self.spell(self.firsts[occurrences], self.lasts[occurrences], as_keys=False)

    def key_texts(self, occurrences: Array) -> list[str]:
        return self.spell(self.firsts[occurrences], self.lasts[occurrences], as_keys=True)

    def spans(self, occurrences: Array) -> tuple[Ints, Ints, Ints]:
        """Each occurrence's field (see `Tokens`), and its start and end there, without leading clitics."""
        return self.locate(self.firsts[occurrences], self.lasts[occurrences])

    def spell(self, firsts: Ints, lasts: Ints, as_keys: bool) -> list[str]:
        """The display form or the key of any runs of tokens."""
        return to_text(self.texts(firsts, lasts, as_keys).letters).split("\n")[:-1]

    def texts(self, firsts: Ints, lasts: Ints, as_keys: bool) -> Texts:
        """The same as letters, with a line break after each."""
        tagged, tokens, (firsts, lasts) = self.tagged, self.tagged.tokens, as_runs(firsts, lasts)
        spelled, edges = tokens.room_to_spell(firsts, lasts), np.empty((2, len(firsts)), np.int32)
        columns = (tokens.letters, tokens.letter_bounds, tagged.clitics, tagged.stem_starts, self.traits)
        spelled = spelled[: _spell(*columns, firsts, lasts, as_keys, spelled, edges)]
        return Texts(FOLDED.take(spelled) if as_keys else spelled, edges[0], edges[1])

    def hash_forms(self, firsts: Ints, lasts: Ints) -> Hashes:
        """A hash of the display form of any runs of tokens."""
        tagged, tokens, hashes = self.tagged, self.tagged.tokens, np.empty(len(firsts), np.uint64)
        columns = (tokens.letters, tokens.letter_bounds, tagged.clitics, tagged.stem_starts, self.traits)
        scratch = np.zeros(len(tokens), np.bool_), np.empty((len(tokens), 2), np.uint64)
        _hash_forms(*columns, *as_runs(firsts, lasts), *scratch, hashes)
        return hashes

    def locate(self, firsts: Ints, lasts: Ints) -> tuple[Ints, Ints, Ints]:
        """The field, start and end of any runs of tokens."""
        tagged, tokens, found = self.tagged, self.tagged.tokens, np.empty((3, len(firsts)), np.int32)
        _locate(
            tokens.field_bounds, tokens.starts, tokens.ends, tokens.letter_bounds, tokens.letter_offsets,
            tagged.clitics, tagged.word_starts, tagged.stem_starts, *as_runs(firsts, lasts), found,
        )  # fmt: skip
        return found[0], found[1], found[2]


def as_runs(firsts: Array, lasts: Array) -> tuple[Ints, Ints]:
    return np.ascontiguousarray(firsts, np.int32), np.ascontiguousarray(lasts, np.int32)


@strict_kernel
def _locate(
    field_bounds: Ints, starts: Ints, ends: Ints, bounds: Ints, offsets: Bytes, clitics: Bytes, word_starts: Bytes,
    stem_starts: Bytes, firsts: Ints, lasts: Ints, found: Ints,
) -> None:  # fmt: skip
    for run, first in enumerate(firsts):
        skipped = np.int64(word_starts[first])
        # In للقطاع the preposition has swallowed part of the article, so it stays in the span.
        skipped -= (clitics[first] & ARTICLE > 0) & (stem_starts[first] - skipped < 2) & (skipped > 0)
        found[0, run], found[1, run] = field_of(field_bounds, first), starts[first] + offsets[bounds[first] + skipped]
        found[2, run] = ends[lasts[run]]


@strict_kernel
def _hash_forms(
    letters: Letters, bounds: Ints, clitics: Bytes, stem_starts: Bytes, traits: Bytes, firsts: Ints, lasts: Ints,
    is_hashed: Bools, spellings: Hashes, hashes: Hashes,
) -> None:  # fmt: skip
    """`spellings` has each token as it is displayed at the head of a phrase, and anywhere else."""
    for run, first in enumerate(firsts):
        form, counted = EMPTY, False
        for token in range(first, lasts[run] + 1):
            if not is_hashed[token]:
                stem, prefix = EMPTY, extend(EMPTY, traits[token] & SPACED)
                for at in range(bounds[token], bounds[token] + stem_starts[token]):
                    prefix = extend(prefix, letters[at])
                for at in range(bounds[token] + stem_starts[token], bounds[token + 1] - (traits[token] & ACCUSATIVE)):
                    stem = extend(stem, letters[at])
                spellings[token, 0], spellings[token, 1] = extend(stem, clitics[token] & ARTICLE), extend(stem, prefix)
                is_hashed[token] = True
            later = extend(form, spellings[token, 1] + np.uint64(traits[token] & ACCUSATIVE * counted))
            form, counted = later if token > first else spellings[token, 0], counted | (traits[token] & NUMBER != 0)
        hashes[run] = form


@strict_kernel
def _spell(
    letters: Letters,
    bounds: Ints,
    clitics: Bytes,
    stem_starts: Bytes,
    traits: Bytes,
    firsts: Ints,
    lasts: Ints,
    as_keys: bool,
    spelled: Letters,
    edges: Ints,
) -> int:
    size = 0
    for run in range(len(firsts)):
        first, edges[0, run] = firsts[run], size
        if clitics[first] & ARTICLE and not as_keys:
            spelled[size], spelled[size + 1] = _ALEF, _LAM
            size += 2
        counted = False
        for token in range(first, lasts[run] + 1):
            if as_keys and traits[token] & HYPHEN:
                continue
            joined = as_keys and token > first and traits[token] & JOINED != 0
            hyphenated = not as_keys and (traits[token] | traits[max(token - 1, 0)]) & (HYPHEN | SPACED) == HYPHEN
            if token > first and not joined and not hyphenated:
                spelled[size] = _SPACE
                size += 1
            # A key has أبي and أبا as أبو. No other head of a compound name has ب before its last letter, but عبد.
            if joined and spelled[size - 2] == _BEH and spelled[size - 1] != _DAL:
                spelled[size - 1] = _WAW
            start = bounds[token] + (stem_starts[token] if (as_keys and not joined) or token == first else 0)
            for at in range(start, bounds[token + 1] - (0 if counted else traits[token] & ACCUSATIVE)):
                spelled[size] = letters[at]
                size += 1
            counted = counted or (not as_keys and traits[token] & NUMBER != 0)
        spelled[size], edges[1, run] = _SEPARATOR, size
        size += 1
    return size
