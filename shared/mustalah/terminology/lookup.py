"""One term of a corpus, from any of its written forms."""

import numpy as np
from msgspec.structs import asdict, replace

from mustalah.glossary.decisions import Glossary
from mustalah.glossary.editor import headword
from mustalah.glossary.readings import choose_keys
from mustalah.glossary.shapes import TermProfile
from mustalah.store.counts import count
from mustalah.store.renames import signed_keys
from mustalah.store.selection import Selection
from mustalah.store.spelling import name_terms
from mustalah.store.view import View
from mustalah.terminology.candidates import TermCandidates, apply_glossary
from mustalah.terminology.stop_lists import StopRules
from mustalah.terminology.terms import count_candidates

# Related terms are sought among the candidates for a list of this length.
_LISTED = 1_000


def look_up_term(view: View, glossary: Glossary, rules: StopRules, text: str) -> TermProfile:
    """The entry that a decision about this text would concern, with the term's counts and forms in the view."""
    [key] = choose_keys(view.of(Selection()), [text])
    if is_filed := (key := glossary.find(text, key)) in glossary.spellings:
        profile = TermProfile(**asdict(glossary.entries([glossary.head(key)])[0]))
    else:
        profile = TermProfile(headword(text, key), glossary.aliases.canonical(key))
    is_word = " " not in profile.key
    view, others = apply_glossary(view, glossary, count_candidates(view, _LISTED, is_word), is_word, also=[profile.key])
    own = count(view, "words" if is_word else "phrases", signed_keys([profile.key]))
    if not len(own):
        return profile
    name, variants = name_terms(view, own, [0])[0]
    [lemmas] = TermCandidates(view, own, None).lemmas
    terms = TermCandidates(view, others.only(others.keys != own.keys[0]), rules)
    rows = [row for row in np.argsort(-terms.frequency, kind="stable").tolist() if terms.lemmas[row] == lemmas]
    names = name_terms(view, terms.counts, rows)
    return replace(
        profile,
        text=profile.text if is_filed else name,
        frequency=int(own.total("frequency")[0]),
        documents=int(own.total("documents")[0]),
        variants=variants,
        related=[names[row][0] for row in rows],
    )
