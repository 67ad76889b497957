"""What one source repeats under unrelated articles, which is boilerplate however much it reads like an article.

It is worked out from the stored documents alone, so once it has settled, the order of their arrival doesn't matter.
"""

from itertools import pairwise

import numpy as np

from mustalah.body.segments import RepeatedSegments
from mustalah.columns import Array, Hashes
from mustalah.store.collections import Collection
from mustalah.store.segments import misjudged_documents, shared_segments
from mustalah.store.store import Store
from mustalah.store.view import View

REPEATED = Collection("repeated segments", RepeatedSegments)

# How many unrelated articles it takes: near an end of the text, where outlets put such lines, and anywhere else.
_UNRELATED_AT_ENDS, _UNRELATED_ANYWHERE, _END_DEPTH = 3, 12, 2
# Two articles are unrelated if they share at most so many of their subject words. A segment that has that many of
# its article's is background to it, and no evidence.
_SHARED_SUBJECTS = 2
# With fewer words of its own than this share, an article is another version of one, and no evidence.
_OWN_SHARE = 0.25
_SAMPLE = 48


def update_repeats(store: Store, name: str) -> None:
    """Find the repeated segments again, and mark the documents that they change to be analysed again."""
    if store.corpus(name).stale and store.corpus(name).outdated:
        return
    with store.view(name) as view:
        hashes = find_repeats(view)
        docs = misjudged_documents(view, hashes)
    is_new = not np.array_equal(hashes, store.value(REPEATED, name).hashes)
    if is_new or len(docs):
        with store.change(name) as change:
            if is_new and store.has(name):
                change.put(REPEATED, RepeatedSegments(hashes))
            change.reanalyse(docs)


def find_repeats(view: View) -> Hashes:
    found = shared_segments(view, _UNRELATED_AT_ENDS, _OWN_SHARE, _SHARED_SUBJECTS - 1, _SAMPLE)
    starts = np.unique(found["key"], return_index=True)[1]
    needed = np.where(found["depth"] <= _END_DEPTH, _UNRELATED_AT_ENDS, _UNRELATED_ANYWHERE)
    chosen = [
        start
        for start, end in pairwise([*starts.tolist(), len(needed)])
        if end - start >= needed[start] and _count_unrelated(found["subjects"][start:end]) >= needed[start]
    ]
    return np.sort(found["key"][chosen].view(np.uint64))


def _count_unrelated(subjects: Array) -> int:
    """How many articles can be picked, one after another, that are unrelated to all picked before."""
    picked: list[set[int]] = []
    for words in map(set, subjects.tolist()):
        if all(len(words & other - {0}) <= _SHARED_SUBJECTS for other in picked):
            picked.append(words)
    return len(picked)
