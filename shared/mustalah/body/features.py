"""The features of the tokens that may be boilerplate: those near a text's ends, near a cue word, or in a short line.

A feature packs a few small facts about a token, its sentence and its chunk, which is a run of words between
separators, and hashes them to a row of weights.
"""

import numpy as np

from mustalah.columns import Array, Bytes, Ints, Letters
from mustalah.compiled import strict_kernel
from mustalah.lexicon.boilerplate_words import CUE_CLASSES, NAME_CLASSES, OTHER_CLASSES
from mustalah.tagging.protocol import ADJ, ARTICLE, CONJUNCTION, NUM, PARTICLE, PRONOUN, UPOS, VERB, Tagged
from mustalah.text.letters import ARABIC, DIGIT, LATIN, PLANE_SIZE, to_letters
from mustalah.text.tokens import GLUED, LINE_START, SENTENCE_START, WIDE_GAP

# Odd and even columns have a table of weights each, so that a feature fits in two bytes.
FEATURES, FEATURE_BITS = 30, 16
# What comes before a token. A wide gap is often a tatweel that stands for a dash.
GAPS = 6
_SPACE, _NO_SPACE, _WIDE, _SENTENCE, _LINE, _EDGE = range(GAPS)
# Added to the gap of a token when the one before it has no features.
RUN_START = 8

_HEAD_TOKENS, _TAIL_TOKENS, _SHORT_SENTENCE, _OPENING_TOKENS = 24, 32, 22, 16
# A shape is a part of speech with its clitics, or one of these. The marks up to the closing bracket separate chunks.
_MARKS = ("-–—‐‑−_", ":", "/|\\", "([", ")]", ".…", "؟?!", "،,؛;", "\"«»“”'‘’", "*•·●■", "@#©")
_DASH, _, _, _, _CLOSE, _STOP, _, _, _, _, _, _OTHER, _LETTER, _LATIN, _NUMBER = range(len(UPOS), len(UPOS) + 15)
_SHAPE_OF_MARK = np.full(PLANE_SIZE, _OTHER, np.uint8)
for _shape, _characters in enumerate(_MARKS, _DASH):
    _SHAPE_OF_MARK[to_letters(_characters)] = _shape
_SHAPE_OF_CLITICS = np.array(
    [32 * bool(n & ARTICLE) + 64 * bool(n & CONJUNCTION) + 128 * bool(n & (PARTICLE | PRONOUN)) for n in range(16)]
)
_GAP_OF_FLAGS = np.array(
    [_LINE if n & LINE_START else _SENTENCE if n & SENTENCE_START else _NO_SPACE * bool(n & GLUED) for n in range(256)]
)
# Counts in steps that widen, up to 15.
_STEPS = np.searchsorted([0, 1, 2, 3, 4, 5, 6, 8, 10, 13, 17, 22, 28, 40, 64], np.arange(256))
_MIXERS = np.array([pow(0x9E3779B97F4A7C15, n + 1, 1 << 64) for n in range(FEATURES)], np.uint64)
_SHIFT = np.uint64(64 - FEATURE_BITS)
# Classes are numbered from 1: cues first, and names last.
_CUES, _CLASSES = len(CUE_CLASSES), len(CUE_CLASSES) + len(OTHER_CLASSES) + len(NAME_CLASSES)


def list_features(tagged: Tagged, words: Array) -> tuple[Ints, Bytes, Array]:
    """The tokens that have features, their gaps, and a row of features for each.

    `words` has each token's number in the model, its class, and whether it is usually a verb; or zeros.
    """
    tokens, size = tagged.tokens, len(tagged.tokens)
    rows, gaps, features = np.empty(size, np.int32), np.empty(size, np.uint8), np.empty((size, FEATURES), np.uint16)
    count = _list(
        tokens.field_bounds, tokens.kinds, tokens.flags, tokens.letters,
        tokens.letter_bounds, tagged.tags, tagged.clitics, words, _SHAPE_OF_MARK, np.empty((size + 3, 4), np.int16),
        np.empty(FEATURES, np.int64), rows, gaps, features,
    )  # fmt: skip
    return rows[:count], gaps[:count], features[:count]


@strict_kernel
def _list(
    fields: Ints,
    kinds: Bytes,
    flags: Bytes,
    letters: Letters,
    bounds: Ints,
    tags: Bytes,
    clitics: Bytes,
    words: Array,
    mark_shapes: Bytes,
    facts: Array,
    values: Array,
    rows: Ints,
    gaps: Bytes,
    features: Array,
) -> int:
    count = 0
    for field in range(1, len(fields) - 1, 2):
        origin, size = fields[field], fields[field + 1] - fields[field]
        # Row n of `facts` is the text's nth token, from 1: its shape, its class or else shape, its word and its gap.
        sentences = 0
        for at in range(size + 3):
            token, shape, kind, word, gap = origin + at - 1, 255, 255, 0, _EDGE
            if 0 < at <= size:
                if kinds[token] == ARABIC:
                    is_letter = bounds[token + 1] - bounds[token] == 1
                    shape = _LETTER if is_letter else tags[token] + _SHAPE_OF_CLITICS[clitics[token]]
                    # A tagger takes the verb after a byline for more of the name.
                    shape = VERB if words[token, 2] and shape & 31 != VERB else shape
                elif kinds[token] == LATIN or kinds[token] == DIGIT:
                    shape = _LATIN if kinds[token] == LATIN else _NUMBER
                else:
                    shape = mark_shapes[letters[bounds[token]]]
                kind = 256 + 8 * words[token, 1] + (shape >> 5) if words[token, 1] else shape
                word, gap = words[token, 0], _GAP_OF_FLAGS[flags[token]] if at > 1 else _EDGE
                gap = _WIDE if gap == _SPACE and flags[token] & WIDE_GAP else gap
                sentences += gap >= _SENTENCE
            facts[at, 0], facts[at, 1], facts[at, 2], facts[at, 3] = shape, kind, word, gap

        # The opening runs up to the first verb, function word or line break.
        opening, separators, names = 1, 0, 0
        while opening <= min(size, _OPENING_TOKENS) and facts[opening, 3] != _LINE:
            shape, word_class = facts[opening, 0], words[origin + opening - 1, 1]
            if NUM < shape & 31 < _DASH and opening > 1 and not word_class:
                break
            if separators < 64 and (_DASH <= shape <= _CLOSE or facts[opening, 3] == _WIDE):
                separators = separators << 3 | (shape - _DASH + 1 if _DASH <= shape <= _CLOSE else 1)
            names |= 1 << min(_CLASSES - word_class, 2) if word_class else 0
            opening += 1

        start, sentence, chunk, verbs, listed, described, earlier = 1, 0, 0, 0, -1, 0, 0
        while start <= size:
            end, cue, last_cue, cues, sentence_verbs = start, 0, 0, 0, 0
            while end == start or facts[end, 3] < _SENTENCE:
                if 0 < words[origin + end - 1, 1] <= _CUES:
                    last_cue, cues = words[origin + end - 1, 1], cues + 1
                    cue = cue or last_cue
                sentence_verbs += facts[end, 0] & 31 == VERB
                end += 1
            stopped = facts[end - 1, 0] == _STOP or facts[end - 2, 0] == _STOP
            is_doubtful = cues > 0 or (end - start <= _SHORT_SENTENCE and not stopped)
            place = min(sentence, 2) << 2 | min(sentences - sentence - 1, 3)
            layout = (facts[start, 3] << 3 | facts[end, 3]) << 1 | stopped
            length = _STEPS[min(end - start, 255)]
            chunk_end, chunk_start, sides, extent, chunk_class, seen_cue, cue_at = start, start, 0, 0, 0, 0, start
            if not is_doubtful and start > _HEAD_TOKENS and size - end + 1 >= _TAIL_TOKENS:
                start, chunk = end, 7

            for at in range(start, end):
                if at == chunk_end:
                    # A separator belongs to the chunk before it.
                    chunk_start, chunk_class, others, chunk = at, 0, 0, min(chunk + 1, 7)
                    right = facts[end, 3] + 8 * stopped
                    while chunk_end < end:
                        shape = facts[chunk_end, 0]
                        chunk_end += 1
                        if _DASH <= shape <= _CLOSE:
                            right = shape
                            break
                        chunk_class = chunk_class or words[origin + chunk_end - 2, 1]
                        others |= 2 if shape & 31 == VERB else ADJ < shape & 31 < _DASH
                        if facts[chunk_end, 3] == _WIDE and not _DASH <= facts[chunk_end, 0] <= _CLOSE:
                            right = _DASH
                            break
                    left = facts[at - 1, 0] if _DASH <= facts[at - 1, 0] <= _CLOSE else _DASH
                    sides = (left if at > start else facts[at, 3]) << 8 | right
                    extent = (
                        _STEPS[min(chunk_end - at - (_DASH <= facts[chunk_end - 1, 0] <= _CLOSE), 255)] << 2 | others
                    )
                    earlier, described = described, chunk_class << 6 | extent
                shape, kind, word, gap = facts[at, 0], facts[at, 1], facts[at, 2], facts[at, 3]
                if 0 < words[origin + at - 1, 1] <= _CUES:
                    seen_cue, cue_at = words[origin + at - 1, 1] << 8 | facts[at + 1, 0], at
                if is_doubtful or at <= _HEAD_TOKENS or size - at < _TAIL_TOKENS:
                    ahead, behind = _STEPS[min(at - 1, 255)], _STEPS[min(size - at, 255)]
                    pair, next_gap = facts[at - 1, 1] << 10 | kind, facts[at + 1, 3]
                    values[0] = word
                    values[1] = facts[at - 1, 2]
                    values[2] = facts[at + 1, 2]
                    values[3] = word << 16 | facts[at + 1, 2]
                    values[4] = word << 16 | facts[at - 1, 2]
                    values[5] = (kind << 3 | gap) << 4 | ahead
                    values[6] = (kind << 3 | next_gap) << 4 | behind
                    values[7] = pair << 3 | gap
                    values[8] = (kind << 10 | facts[at + 1, 1]) << 3 | next_gap
                    values[9] = (facts[at - 1, 0] << 8 | shape) << 8 | facts[at + 1, 0]
                    values[10] = (shape << 8 | facts[at + 1, 0]) << 8 | facts[at + 2, 0]
                    values[11] = (shape << 2 | min(verbs, 2)) << 3 | chunk
                    values[12] = (sides << 6 | extent) << 3 | chunk
                    values[13] = (sides << 6 | extent) << 4 | place
                    values[14] = (sides << 8 | chunk_class) << 4 | extent >> 3
                    values[15] = ((sides & 255) << 10 | facts[chunk_end, 1]) << 4 | chunk << 1 | (extent < 24)
                    values[16] = (facts[chunk_start, 1] << 16 | sides) << 3 | chunk
                    values[17] = (shape << 4 | _STEPS[min(at - chunk_start, 255)]) << 3 | chunk
                    values[18] = (layout << 4 | length) << 4 | place
                    values[19] = (cue << 8 | last_cue) << 3 | min(cues, 7)
                    values[20] = ((cue << 4 | place) << 4 | length >> 1) << 1 | stopped
                    values[21] = facts[start, 2] << 16 | facts[start + 1, 2]
                    values[22] = (facts[start, 1] << 7 | layout) << 2 | min(sentence_verbs, 2)
                    values[23] = seen_cue << 4 | _STEPS[min(at - cue_at, 255)] >> 1
                    values[24] = (facts[1, 1] << 3 | chunk) << 4 | _STEPS[min(size, 255)] >> 1 if sentence < 2 else 0
                    values[25] = (facts[start, 2] << 1 | stopped) << 2 | place & 3
                    inside, to_opening = min(at - chunk_start, 4), max(min(opening - at, 6), -2) + 2
                    values[26] = (separators << 3 | names) << 4 | to_opening
                    values[27] = ((separators << 4 | to_opening) << 3 | inside) << 10 | facts[opening, 1]
                    values[28] = ((earlier << 8 | sides >> 8) << 3 | inside) << 10 | kind if chunk < 5 else 0
                    values[29] = (pair << 3 | inside) << 8 | sides >> 8 if chunk < 5 else 0
                    for column in range(FEATURES):
                        features[count, column] = np.uint64(values[column] + 1) * _MIXERS[column] >> _SHIFT
                    rows[count], gaps[count] = origin + at - 1, gap + RUN_START * (listed != at - 1)
                    count, listed = count + 1, at
                verbs += shape & 31 == VERB
            start, sentence = end, sentence + 1
    return count
