"""Tokens and sentences, with exact offsets into the text as given."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

from mustalah.columns import Array, Bools, Bytes, Hashes, Ints, Letters
from mustalah.compiled import strict_kernel, strict_subroutine
from mustalah.text.documents import Document
from mustalah.text.hashing import EMPTY, extend
from mustalah.text.letters import (
    ARABIC,
    CLASSES,
    DIGIT,
    INVISIBLE,
    LATIN,
    LINE_BREAK,
    LONGEST_LIGATURE,
    MARK,
    PLANE_SIZE,
    SPACE,
    SPELLINGS,
    SYMBOL,
    to_code_points,
    to_text,
)
from mustalah.text.markup import PARAGRAPH_SEPARATOR, blank_tags
from mustalah.text.wrapping import wrapped_lines

# Token flags.
SENTENCE_START = 1
GLUED = 2  # No space before it.
DETACHED_WAW = 4  # Written `و كتب`: one token, whose first letter is certainly a conjunction.
PERSIAN_YEH = 8  # Its last letter was ی, which stands for both ي and ى.
LINE_START = 16
_OPEN_LINE = 32  # One line break, and no full stop, comes before it.
AFTER_HASHTAG = 64  # A hashtag ends just before it.
WIDE_GAP = 128  # Three spaces or more come before it.

# A longer run of letters is a symbol, not a word.
LONGEST_WORD = 32

_EVERY = slice(None)

_FIRST_SURROGATE, _LAST_SURROGATE, _REPLACEMENT = 0xD800, 0xDFFF, 0xFFFD
_ALEF, _WAW, _YEH, _TEH_MARBUTA, _FARSI_YEH = map(ord, "اويةی")
_HAMZA, _SPACE = map(ord, "ء ")
_PLAIN = np.uint64(sum(1 << code - _HAMZA for code in (*range(_HAMZA, 0x63B), *range(0x641, 0x64B))))
_MADDA, _HAMZA_ABOVE, _HAMZA_BELOW = 0x653, 0x654, 0x655
_ALEF_MADDA, _ALEF_HAMZA, _ALEF_HAMZA_BELOW, _WAW_HAMZA, _YEH_HAMZA = map(ord, "آأإؤئ")
_DOT, _EXCLAMATION, _QUESTION, _ARABIC_QUESTION = map(ord, ".!?؟")
_RETURN, _NEW_LINE, _PARAGRAPH = map(ord, "\r\n" + PARAGRAPH_SEPARATOR)
_HASH, _UNDERSCORE = map(ord, "#_")
_COMMA, _ARABIC_DECIMAL, _ARABIC_THOUSANDS = map(ord, ",٫٬")


class Tokens(Struct):
    """The tokens of a batch, a row each. Document `d` has field `2 * d`, its title, and `2 * d + 1`, its text."""

    field_bounds: Ints  # Field `f` holds the tokens from `field_bounds[f]` to `field_bounds[f + 1]`.
    starts: Ints  # Code-point offsets into the token's own field.
    ends: Ints
    kinds: Bytes  # ARABIC, LATIN, DIGIT, PUNCTUATION or SYMBOL.
    flags: Bytes
    letters: Letters  # Every token's clean spelling, end to end.
    letter_bounds: Ints
    letter_offsets: Bytes  # Per letter: how far into its token it was written, marks included.
    forms: Hashes  # The hash of the clean spelling, not folded.

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def document_bounds(self) -> Ints:
        return self.field_bounds[::2].copy()

    def take(self, kept: Bools) -> "Tokens":
        """Only some tokens. A sentence starts wherever others were left out, so that no phrase spans the gap."""
        if (count := np.count_nonzero(kept)) == len(kept):
            return self
        starts, ends, letter_bounds = (np.empty(count + more, np.int32) for more in (0, 0, 1))
        taken = Tokens(
            np.zeros_like(self.field_bounds), starts, ends, np.empty(count, np.uint8), np.empty(count, np.uint8),
            np.empty_like(self.letters), letter_bounds, np.empty_like(self.letter_offsets), np.empty(count, np.uint64),
        )  # fmt: skip
        size = _take(kept, *astuple(self), *astuple(taken))
        taken.letters, taken.letter_offsets = taken.letters[:size], taken.letter_offsets[:size]
        return taken

    def spellings(self, which: Array | slice = _EVERY) -> list[str]:
        """The clean spelling of some tokens, or of all."""
        text, starts, ends = to_text(self.letters), self.letter_bounds[:-1][which], self.letter_bounds[1:][which]
        return [text[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]

    def room_to_spell(self, firsts: Ints, lasts: Ints) -> Letters:
        """Room for the letters of runs of tokens, with spaces, an article before each run and a mark after it."""
        return np.empty(_count_letters(self.letter_bounds, firsts, lasts), np.uint16)

    def initials(self) -> Letters:
        """Each token's first letter."""
        return self.letters.take(self.letter_bounds[:-1])

    def have_arabic(self) -> Bools:
        """For each document, whether it has an Arabic word. One without has no phrases, topics or tags."""
        found = np.zeros(len(self.field_bounds) // 2, np.bool_)
        _find_arabic(self.field_bounds, self.kinds, found)
        return found

    def count_per_document(self, *kinds: int) -> Array:
        """How many tokens of those kinds each document has."""
        is_counted = np.logical_or.reduce([self.kinds == kind for kind in kinds])
        return np.asarray(np.diff(is_counted.nonzero()[0].searchsorted(self.document_bounds)))


def tokenize(documents: Sequence[Document]) -> Tokens:
    fields = [field for document in documents for field in (document.title, document.text)]
    # A line break after each field closes its last token and sentence.
    text = to_code_points("\n".join([*map(blank_tags, fields), ""]))
    offsets = np.array([0, *accumulate(len(field) + 1 for field in fields)])
    room = len(text) + 1
    field_bounds = np.zeros(len(offsets), np.int32)
    starts, ends, letter_bounds = np.empty((3, room), np.int32)
    kinds, flags = np.empty((2, room), np.uint8)
    letters, forms = np.empty(LONGEST_LIGATURE * room, np.uint16), np.empty(room, np.uint64)
    letter_offsets = np.empty(len(letters), np.uint8)
    columns = (field_bounds, starts, ends, kinds, flags, letters, letter_bounds, letter_offsets, forms)
    _scan(text, offsets, CLASSES, SPELLINGS, *columns)
    count = field_bounds[-1]
    tokens = Tokens(
        field_bounds,
        starts[:count],
        ends[:count],
        kinds[:count],
        flags[:count],
        letters[: letter_bounds[count]],
        letter_bounds[: count + 1],
        letter_offsets[: letter_bounds[count]],
        forms[:count],
    )
    lines = (tokens.flags & LINE_START > 0).nonzero()[0]
    if np.count_nonzero(is_open := flags.take(lines) & _OPEN_LINE > 0):
        wrapped = wrapped_lines(lines, is_open, field_bounds, tokens.starts, tokens.ends, tokens.initials())
        flags[wrapped] &= ~np.uint8(SENTENCE_START | LINE_START)
    return tokens


def clean_words(text: str) -> list[str]:
    """The clean spelling of each word and number in a short text."""
    tokens = tokenize([Document(text)])
    return [word for word, kind in zip(tokens.spellings(), tokens.kinds, strict=True) if kind in (ARABIC, LATIN, DIGIT)]


@strict_subroutine
def field_of(field_bounds: Ints, token: int) -> int:
    field, size = 0, len(field_bounds)
    while size > 1:
        half = size >> 1
        field, size = field + half * (field_bounds[field + half] <= token), size - half
    return field


@strict_kernel
def _take(
    kept: Bools, fields: Ints, starts: Ints, ends: Ints, kinds: Bytes, flags: Bytes, letters: Letters, bounds: Ints,
    offsets: Bytes, forms: Hashes, new_fields: Ints, new_starts: Ints, new_ends: Ints, new_kinds: Bytes,
    new_flags: Bytes, new_letters: Letters, new_bounds: Ints, new_offsets: Bytes, new_forms: Hashes,
) -> int:  # fmt: skip
    """Copies a run of tokens at a time. Returns the number of letters."""
    count = size = new_bounds[0] = 0
    gap = SENTENCE_START
    for field in range(len(fields) - 1):
        end = int(fields[field])
        while end < fields[field + 1]:
            start = end
            while start < fields[field + 1] and not kept[start]:
                gap, start = gap | SENTENCE_START | flags[start] & LINE_START, start + 1
            end = start
            while end < fields[field + 1] and kept[end]:
                end += 1
            for step in range(end - start):
                new, old = count + step, start + step
                new_starts[new], new_ends[new], new_forms[new] = starts[old], ends[old], forms[old]
                new_kinds[new], new_flags[new] = kinds[old], flags[old]
                new_bounds[new + 1] = size + bounds[old + 1] - bounds[start]
            first, length = np.int64(bounds[start]), np.int64(bounds[end] - bounds[start])
            for step in range(length):
                new_letters[size + step], new_offsets[size + step] = letters[first + step], offsets[first + step]
            if gap and end > start:
                new_flags[count], gap = flags[start] & ~GLUED | gap, 0
            count, size = count + end - start, size + int(length)
        new_fields[field + 1] = count
    return size


@strict_kernel
def _count_letters(bounds: Ints, firsts: Ints, lasts: Ints) -> int:
    total = 0
    for run in range(len(firsts)):
        total += bounds[lasts[run] + 1] - bounds[firsts[run]] + lasts[run] - firsts[run] + 4
    return total


@strict_kernel
def _find_arabic(field_bounds: Ints, kinds: Bytes, found: Bools) -> None:
    for document in range(len(found)):
        for token in range(field_bounds[2 * document], field_bounds[2 * document + 2]):
            if kinds[token] == ARABIC:
                found[document] = True
                break


@strict_kernel
def _scan(
    text: Array,
    offsets: Array,
    classes: Bytes,
    spellings: Letters,
    field_bounds: Ints,
    starts: Ints,
    ends: Ints,
    kinds: Bytes,
    flags: Bytes,
    letters: Letters,
    letter_bounds: Ints,
    letter_offsets: Bytes,
    forms: Hashes,
) -> None:
    count = written = spaces = 0
    in_hashtag = False
    letter_bounds[0] = 0
    for field in range(len(offsets) - 1):
        at, pending, stopped, lone_waw = offsets[field], SENTENCE_START | LINE_START, False, False
        while at < offsets[field + 1]:
            kind = classes[_code(text, at)]
            if in_hashtag and not INVISIBLE <= kind <= DIGIT:
                if text[at] == _UNDERSCORE:
                    kind = SPACE
                else:
                    pending, in_hashtag = pending | AFTER_HASHTAG, False
            if SPACE <= kind <= MARK:
                if kind == LINE_BREAK and not (text[at] == _RETURN and text[at + 1] == _NEW_LINE):
                    is_open = not (stopped or pending & LINE_START or text[at] == _PARAGRAPH)
                    pending = SENTENCE_START | LINE_START | _OPEN_LINE * is_open | pending & AFTER_HASHTAG
                    lone_waw, spaces = False, 0
                elif kind == SPACE:
                    spaces = 1 if pending & GLUED else spaces + 1
                    pending = pending & ~GLUED | WIDE_GAP * (spaces > 2)
                at += 1
                continue
            if lone_waw and kind == ARABIC:
                count -= 1
                pending = flags[count] | DETACHED_WAW
            else:
                starts[count] = at - offsets[field]
            # A closing quote or bracket stays with the sentence that it ends.
            if stopped and (kind == ARABIC or kind == LATIN or kind == DIGIT or not pending & GLUED):
                pending, stopped = pending | SENTENCE_START, False
            origin = offsets[field] + starts[count]
            first, form, size = letter_bounds[count], EMPTY, 0
            # Most words need no cleaning, and are copied and hashed in one pass.
            while _is_plain(text[at + size]) and size < LONGEST_WORD:
                letter = text[at + size]
                letters[written + size], letter_offsets[written + size] = letter, size
                form, size = extend(form, letter), size + 1
                if (letter == text[at + size]) & (size > 1) | (letter == _TEH_MARBUTA) & (text[at + size] != _SPACE):
                    size = 0
                    break
            after = classes[_code(text, at + size)]
            if size and written == first and not INVISIBLE <= after <= ARABIC:
                at, written = at + size, written + size
            else:
                at, written, kind = _read_token(
                    text, at, kind, classes, spellings, letters, written, letter_offsets, origin
                )
                form = EMPTY
                for index in range(first, written):
                    form = extend(form, letters[index])
            if text[at - 1] == _FARSI_YEH:
                pending |= PERSIAN_YEH
            kinds[count] = kind if written - first <= LONGEST_WORD else SYMBOL
            ends[count], flags[count], forms[count] = at - offsets[field], pending, form
            letter_bounds[count + 1] = written
            lone_waw = written - first == 1 and letters[first] == _WAW
            if letters[first] == _HASH:
                in_hashtag = ARABIC <= classes[_code(text, at)] <= LATIN
            if _is_sentence_stop(letters[first]):
                after_initial = (
                    letters[first] == _DOT
                    and not pending & SENTENCE_START
                    and (kinds[count - 1] == ARABIC or kinds[count - 1] == LATIN)
                    and first - letter_bounds[count - 1] == 1
                )
                stopped = stopped or not after_initial
            count, pending = count + 1, GLUED
        field_bounds[field + 1] = count


@strict_subroutine
def _read_token(
    text: Array,
    at: int,
    kind: int,
    classes: Bytes,
    spellings: Letters,
    letters: Letters,
    written: int,
    letter_offsets: Bytes,
    origin: int,
) -> tuple[int, int, int]:
    """Append the clean letters of the token that starts at `at`. Returns its end, the letters' end and its kind."""
    start = end = at
    first, previous, repeats = written, 0, 0
    while True:
        code = _code(text, at)
        found = classes[code]
        if found == MARK:
            letters[written - 1] = _with_mark(letters[written - 1], code)
            end = at + 1
        elif found != INVISIBLE:
            if kind == ARABIC:
                # Nothing follows ة in a word, so more letters are a second word that lost its space.
                continues = found == ARABIC and (at == start or letters[written - 1] != _TEH_MARBUTA)
            elif kind == LATIN or kind == DIGIT:
                inside_number = kind == DIGIT and _is_number_separator(code) and classes[_code(text, at + 1)] == DIGIT
                continues = found == LATIN or found == DIGIT or inside_number
                kind = LATIN if found == LATIN else kind
            else:
                continues = at == start
            if not continues:
                return end, written, kind
            if code != previous:
                previous, repeats = code, 0
            elif kind == ARABIC and not spellings[code, 1] and (repeats or _has_other(letters, first, written)):
                # A letter that is drawn out counts once: راااائع. Three consonants may be real, as in تتتابع.
                repeats += 1
                least = 2 if code == _ALEF or code == _WAW or code == _YEH or code == _FARSI_YEH else 3
                if repeats >= least:
                    written -= least - 1 if repeats == least else 0
                    at = end = at + 1
                    continue
            offset = min(at - origin, 255)
            letters[written], letter_offsets[written] = spellings[code, 0], offset
            written, end, part = written + 1, at + 1, 1
            while part < LONGEST_LIGATURE and spellings[code, part]:
                letters[written], letter_offsets[written] = spellings[code, part], offset
                written, part = written + 1, part + 1
        at += 1


@strict_subroutine
def _is_plain(code: int) -> bool:
    """Whether it is a usual Arabic letter, which is its own clean spelling."""
    return bool(_PLAIN >> min(np.uint64(code - _HAMZA), np.uint64(63)) & np.uint64(1))


@strict_subroutine
def _has_other(letters: Letters, first: int, written: int) -> bool:
    """Whether a word has begun with another letter than its last: ههههه is not drawn out."""
    return bool(
        letters[first] != letters[written - 1] or (written > first + 1 and letters[first + 1] != letters[first])
    )


@strict_subroutine
def _code(text: Array, at: int) -> int:
    """Emoji and other astral characters are all one symbol, and so are lone surrogates."""
    code: int = text[at]
    return code if code < _FIRST_SURROGATE or _LAST_SURROGATE < code < PLANE_SIZE else _REPLACEMENT


@strict_subroutine
def _with_mark(letter: int, mark: int) -> int:
    """Compose a decomposed hamza or madda with its seat. Other marks vanish."""
    if letter == _ALEF and _MADDA <= mark <= _HAMZA_BELOW:
        return _ALEF_MADDA if mark == _MADDA else _ALEF_HAMZA if mark == _HAMZA_ABOVE else _ALEF_HAMZA_BELOW
    if mark == _HAMZA_ABOVE and _WAW <= letter <= _YEH:
        return _WAW_HAMZA if letter == _WAW else _YEH_HAMZA
    return letter


@strict_subroutine
def _is_sentence_stop(code: int) -> bool:
    return code == _DOT or code == _EXCLAMATION or code == _QUESTION or code == _ARABIC_QUESTION


@strict_subroutine
def _is_number_separator(code: int) -> bool:
    return code == _DOT or code == _COMMA or code == _ARABIC_DECIMAL or code == _ARABIC_THOUSANDS
