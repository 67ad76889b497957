"""A glossary's effect on a corpus's lists: merged spellings are counted together, and rejected terms are left out."""

from dataclasses import replace

import numpy as np

from mustalah.glossary.decisions import Glossary
from mustalah.store.counts import KeyCounts, count_renamed
from mustalah.store.renames import Renames, signed_keys
from mustalah.store.spelling import spell
from mustalah.store.view import View


def apply_glossary(
    view: View, glossary: Glossary, counts: KeyCounts, single_words: bool, keyphrases: bool = False
) -> tuple[View, KeyCounts]:
    """Merge and leave out counted keys by a glossary. The view that comes with them merges keys in the same way.

    Every merged term is added, since it may be frequent though none of its spellings is.
    """
    if aliases := glossary.aliases:
        found = [form.key for form in spell(view, counts.forms, counts.bounds[:-1]) if aliases.touches(form.key)]
        groups: dict[str, dict[str, None]] = {}
        for head, *others in map(aliases.variants, (*aliases.heads, *found)):
            groups.setdefault(head, {head: None}).update(dict.fromkeys(others))
        renames = Renames({head: list(keys) for head, keys in groups.items()}, glossary.labels)
        listed = [head for head, keys in groups.items() if single_words or any(" " in key for key in keys)]
        view = replace(view, renames=renames)
        counts = counts.only(~np.isin(counts.keys, renames.keys)) + count_renamed(view, signed_keys(listed), keyphrases)
    if rejected := glossary.rejected:
        counts = counts.only(~np.isin(counts.keys, signed_keys(rejected)))
    return view, counts
