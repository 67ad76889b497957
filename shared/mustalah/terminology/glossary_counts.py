"""A glossary's effect on a corpus's lists: merged spellings are counted together, and rejected terms are left out."""

from dataclasses import replace

import numpy as np

from mustalah.store.counts import Tally, count_renamed
from mustalah.store.renames import Renames, signed_keys
from mustalah.store.spelling import spell
from mustalah.store.view import View


def apply_glossary(view: View, tally: Tally, single_words: bool, keyphrases: bool = False) -> tuple[View, Tally]:
    """The tally as the view's glossary has it, and a view that counts its merged keys in the same way.

    Every merged term is added, since it may be frequent though none of its spellings is.
    """
    if aliases := view.glossary.aliases:
        found = [form.key for form in spell(view, tally.forms, tally.bounds[:-1]) if aliases.touches(form.key)]
        groups: dict[str, dict[str, None]] = {}
        for head, *others in map(aliases.variants, (*aliases.heads, *found)):
            groups.setdefault(head, {head: None}).update(dict.fromkeys(others))
        renames = Renames({head: list(keys) for head, keys in groups.items()})
        listed = [head for head, keys in groups.items() if single_words or any(" " in key for key in keys)]
        view = replace(view, renames=renames)
        tally = tally.only(~np.isin(tally.keys, renames.keys)) + count_renamed(view, signed_keys(listed), keyphrases)
    if rejected := view.glossary.rejected:
        tally = tally.only(~np.isin(tally.keys, signed_keys(rejected)))
    return view, tally
