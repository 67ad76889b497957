"""Giving terms their contexts, equivalents and definitions, and finding the rare terms that the text explains."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from msgspec.structs import asdict

from mustalah.answers import Term
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.shapes import DETAILS
from mustalah.store.quoting import texts
from mustalah.store.renames import Renames, signed_keys
from mustalah.store.view import View
from mustalah.termbase.contexts import TermContext, contexts_of, find_contexts, without_private_folders
from mustalah.termbase.cues import is_abbreviation
from mustalah.termbase.explanations import bundled_model, find_explanations, read_words
from mustalah.termbase.shapes import DescribedTerm
from mustalah.terminology.terms import glossary_by_key
from mustalah.text.documents import batches

# Glosses are sought when they are asked for, so a server's time needs a bound. A folder of long files stays within it.
SEARCHED_DOCUMENTS, MAX_SEARCHED_WORDS = 2_000, 50_000_000

_MOST_EQUIVALENTS = 3


@dataclass
class ExplainedTerm:
    """What some documents say of a term. `mentions` counts its commonest spelling in each of those, by id."""

    spellings: Counter[str] = field(default_factory=Counter)
    glosses: dict[tuple[str, str], tuple[float, str]] = field(default_factory=dict)
    definition: tuple[float, str] = (0, "")
    context: TermContext = field(default_factory=TermContext)
    mentions: dict[str, int] = field(default_factory=dict)

    def equivalents(self) -> dict[str, list[str]]:
        """The best attested, with full forms before abbreviations."""
        found, best = defaultdict(list), sorted(self.glosses.items(), key=lambda one: -one[1][0])[:_MOST_EQUIVALENTS]
        for (language, _), (_, text) in sorted(best, key=lambda one: is_abbreviation(one[1][1])):
            found[language].append(text)
        return dict(found)

    def as_term(self, key: str) -> Term:
        """For a run of words that fits no pattern, and so has no counts in the store."""
        written = [text for text, _ in self.spellings.most_common()]
        return Term(written[0], key, 0, sum(self.mentions.values()), len(self.mentions), written, [])


def explained_terms(view: View, glossary: Glossary) -> dict[str, ExplainedTerm]:
    """The terms that a view's documents gloss or define, by key."""
    terms: dict[str, ExplainedTerm] = defaultdict(ExplainedTerm)
    for documents in batches(texts(view)):
        text = read_words(documents)
        found = list(find_explanations(text, bundled_model()))
        firsts, lasts = np.array([one.tokens for one in found], np.int32).reshape(-1, 2).T.copy()
        keys, spellings = (text.batch.spell(firsts, lasts, as_keys) for as_keys in (True, False))
        contexts = contexts_of(text.batch, firsts, lasts)
        for one, key, spelling, context in zip(found, keys, spellings, contexts, strict=True):
            term, document = terms[glossary.aliases.canonical(key)], documents[one.document]
            term.spellings[spelling] += 1
            term.context = max(term.context, context, key=lambda own: own.merit)
            if document.id not in term.mentions:
                term.mentions[document.id] = max(1, document.text.count(context.match.removeprefix("ال")))
            if one.kind == "definition":
                term.definition = max(term.definition, (one.chance, one.text))
            else:
                weight, first = term.glosses.get(gloss := (one.language, one.text.casefold()), (0, one.text))
                term.glosses[gloss] = weight + one.chance, first
    _drop_weaker_boundaries(terms)
    return {key: term for key, term in terms.items() if term.glosses or term.definition[1]}


def _drop_weaker_boundaries(terms: dict[str, ExplainedTerm]) -> None:
    """Of two terms with one gloss, of which one is part of the other, the better attested keeps it."""
    bearers = defaultdict(list)
    for key, term in terms.items():
        for gloss, (weight, _) in term.glosses.items():
            bearers[gloss].append((weight, key))
    for gloss, own in bearers.items():
        best = f" {max(own)[1]} "
        for _, key in own:
            if f" {key} " != best and (f" {key} " in best or best in f" {key} "):
                del terms[key].glosses[gloss]


def describe_terms(
    view: View, searched: View, glossary: Glossary, terms: Sequence[Term], explained: dict[str, ExplainedTerm]
) -> list[DescribedTerm]:
    """Give each term what the glossary says of it, or else what the text does. `searched` is part of `view`."""
    merged = {term.key: glossary.aliases.variants(term.key) for term in terms if glossary.aliases.touches(term.key)}
    view, searched = (replace(one, renames=Renames(merged) if merged else None) for one in (view, searched))
    keys, entries = signed_keys([term.key for term in terms]), glossary_by_key(glossary)
    contexts, described = find_contexts(view, searched, keys, signed_keys([*explained])), []
    for term, number in zip(terms, keys.tolist(), strict=True):
        said = explained.get(term.key) or ExplainedTerm()
        # The sentence with the gloss lets the reviewer check it, so it is worth more.
        context = max(said.context._replace(merit=said.context.merit + 3), contexts.get(number, TermContext()))
        own = DescribedTerm(
            **asdict(term), equivalents=said.equivalents(), definition=said.definition[1],
            context=context.sentence, match=context.match, source=context.source,
        )  # fmt: skip
        described.append(own)
    shortened = without_private_folders(own.source for own in described)
    for own in described:
        own.source = shortened.get(own.source, own.source)
        if entry := entries.get(own.key):
            # Importing the sheet must not approve guesses that nobody has seen.
            if entry.status != "undecided":
                own.equivalents, own.definition = {}, ""
            own.text, own.status, own.aliases = entry.text, entry.status, entry.aliases
            if entry.context and entry.context != own.context:
                own.match = own.source = ""
            for name in DETAILS:
                setattr(own, name, getattr(entry, name) or getattr(own, name))
    return described
