"""Runs of nouns that are no candidates where they stand, such as محمد بن راشد in حمدان بن محمد بن راشد.

A corpus counts them too, so that a term's frequency is how often its words occur.
"""

import numpy as np
from msgspec.structs import replace

from mustalah.candidates.batch import ACCUSATIVE, IN_NAME, JOINED, OPEN_END, OPEN_START, WHOLE_NAME, Candidates
from mustalah.candidates.grouping import group_occurrences
from mustalah.candidates.patterns import MAX_WORDS
from mustalah.columns import Array, owners, ranges
from mustalah.keyphrases.knowledge import background_documents
from mustalah.tagging.protocol import ADJ, ARTICLE, PRONOUN, VERB
from mustalah.text.tokens import SENTENCE_START

# The flags of such a run. No candidate has the last two together.
EMBEDDED_RUN = OPEN_START | OPEN_END | IN_NAME | WHOLE_NAME


def with_embedded_runs(candidates: Candidates) -> Candidates:
    """Add the runs that the background has as phrases, or that start or end inside a name."""
    tagged, size = candidates.tagged, len(candidates.words)
    is_nominal = (tagged.tags <= ADJ) & (tagged.clitics & PRONOUN == 0)
    follows = is_nominal & (tagged.clitics & ~np.uint8(ARTICLE) == 0) & (tagged.tokens.flags & SENTENCE_START == 0)
    # The tagger may have taken the first noun for a verb, as in ولي عهد دبي, unless an object follows.
    is_doubtful = (
        (tagged.tags == VERB) & (tagged.clitics & PRONOUN == 0) & np.roll(candidates.traits & ACCUSATIVE == 0, -1)
    )
    starts, stops = np.flatnonzero(is_nominal | is_doubtful), np.append(np.flatnonzero(~follows), size)
    ends = np.minimum(stops[(~follows).cumsum(dtype=np.int32)[starts]], starts + MAX_WORDS)
    lasts, sources = ranges(starts + 1, ends)
    firsts = starts[sources]

    lengths, is_joined = np.zeros(size, np.int64), np.append(candidates.traits & JOINED > 0, False)
    np.add.at(lengths, candidates.firsts, 1 << (candidates.lasts - candidates.firsts).astype(np.int64).clip(max=62))
    is_new = (lengths[firsts] >> lasts - firsts & 1 == 0) & ~is_joined[firsts] & ~is_joined[lasts + 1]
    runs = _grouped(candidates, firsts[is_new], lasts[is_new], np.full(is_new.sum(), EMBEDDED_RUN, np.uint8))

    is_inside = candidates.inside_names()
    is_known = (background_documents(runs.keys)[0] > 0)[owners(runs.occurrence_bounds)]
    wanted = is_known | (is_nominal[runs.firsts] & (is_inside[runs.firsts] | is_inside[runs.lasts + 1]))
    columns = ((candidates.firsts, runs.firsts), (candidates.lasts, runs.lasts), (candidates.flags, runs.flags))
    return _grouped(candidates, *(np.append(own, more[wanted]) for own, more in columns))


def _grouped(candidates: Candidates, firsts: Array, lasts: Array, flags: Array) -> Candidates:
    packed = np.sort(firsts.astype(np.int64) << 32 | (lasts - firsts).astype(np.int64) << 8 | flags)
    firsts = (packed >> 32).astype(np.int32)
    runs = firsts, firsts + (packed >> 8 & 0xFFFFFF).astype(np.int32), packed.astype(np.uint8)
    return replace(
        group_occurrences(candidates.tagged, candidates.words, candidates.traits, *runs), names=candidates.names
    )
