"""What stands at either edge of each occurrence: the evidence that a phrase is complete, in bits that can be summed."""

import numpy as np

from mustalah.candidates.batch import Candidates
from mustalah.columns import Bytes
from mustalah.tagging.protocol import ADJ, ARTICLE, CONJUNCTION, NOUN, NUM, PARTICLE, PRONOUN, PROPN, UPOS, X, are_names
from mustalah.text.letters import ARABIC, DIGIT, LATIN
from mustalah.text.tokens import SENTENCE_START

# `free_starts`: no noun, name or adjective leads into the phrase. `free_ends`: none carries it on.
# `followed`: a word comes next. The rest are bits of that word's hash. They split evenly if the next word varies, so
# their sums tell how predictable it is without a list of neighbours being kept.
NEXT_WORD = ("next0", "next1", "next2", "next3")
EDGES = ("free_starts", "free_ends", "followed", *NEXT_WORD)

_IS_NOMINAL = np.isin(np.arange(len(UPOS)), (NOUN, PROPN, X, ADJ, NUM))
_LAM = ord("ل")


def find_edges(candidates: Candidates) -> Bytes:
    """For each occurrence, bit `n` says whether it counts towards `EDGES[n]`."""
    tagged, tokens = candidates.tagged, candidates.tagged.tokens
    clitics, is_number = tagged.clitics, tokens.kinds == DIGIT
    is_word = (tokens.kinds == ARABIC) | (tokens.kinds == LATIN) | is_number
    inside = is_word & (tokens.flags & SENTENCE_START == 0)
    nominal = is_word & _IS_NOMINAL[tagged.tags] & (clitics & PRONOUN == 0)
    has_particle = clitics & PARTICLE > 0
    # The rest of a name may be joined by ل (المجلس الأعلى للقضاة), or, in a genitive, by و (هيئة كهرباء ومياه دبي).
    by_lam = has_particle & (tokens.letters[tokens.letter_bounds[:-1]] == _LAM)
    by_waw = (
        (clitics == CONJUNCTION) & (tagged.tags == NOUN) & np.roll((tagged.tags == NOUN) & (clitics & ARTICLE == 0), 1)
    )
    is_name = is_word & are_names(tagged.tags)
    after_name = inside & np.roll(is_name, 1)
    # A common noun after a name is its bearer's title, or the next part of the clause.
    directly = (clitics & (CONJUNCTION | PARTICLE) == 0) & ~(after_name & (tagged.tags == NOUN))
    carries_on = inside & nominal & (directly | by_lam | by_waw)
    starts = (~(inside & np.roll(nominal, 1)) | has_particle).view(np.uint8)
    next_word = np.where(is_number, 0, tagged.lemmas >> 32 & 2 ** len(NEXT_WORD) - 1).astype(np.uint8)
    # The first token of a batch starts a sentence, so it can stand for what follows the last.
    ends = np.roll((~carries_on).view(np.uint8) << 1 | inside * (next_word << 3 | 4), -1)
    # Whatever introduces a person's name, it starts where the names do.
    personal = (is_name & ~(after_name & (clitics & CONJUNCTION == 0)))[candidates.firsts] & is_name[candidates.lasts]
    edges: Bytes = starts[candidates.firsts] | personal | ends[candidates.lasts]
    return edges
