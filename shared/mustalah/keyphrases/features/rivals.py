"""How a phrase stands against the others that could say the same: those that share its place, words or name."""

import numpy as np

from mustalah.columns import Array, Floats, Ints, owners
from mustalah.keyphrases.features.evidence import Evidence, Features, log1p, rows_of
from mustalah.keyphrases.features.shortlist import LEADERS
from mustalah.keyphrases.features.wording import sampled_occurrences
from mustalah.keyphrases.network import probability
from mustalah.keyphrases.ordering import best_first, ranks_within


def rival_features(evidence: Evidence, phrases: Ints, scores: Floats) -> Features:
    """`scores` are the reranker's. Only the shortlist's leaders are rivals, so that its length changes no score."""
    candidates, documents = evidence.candidates, evidence.documents.take(phrases)
    ranks = ranks_within(documents)
    chances = probability(scores) * (ranks < LEADERS)

    def others(groups: Array, members: Array) -> Floats:
        """For each member of a group, the chance that another is chosen. The root spreads out the small ones."""
        own = chances.take(members)
        return np.asarray(np.sqrt(np.abs(np.bincount(groups, own).take(groups) - own)), np.float32)

    rows, bounds, sizes = sampled_occurrences(candidates, phrases)
    firsts, lasts = candidates.firsts.take(rows), candidates.lasts.take(rows)
    tokens, token_bounds, _ = rows_of(firsts, lasts + 1)
    by_token = others(tokens, owners(token_bounds.take(bounds)))
    by_place, starts = np.maximum.reduceat(by_token, token_bounds[:-1]), bounds[:-1]

    tokens, word_bounds, _ = rows_of(firsts.take(starts), lasts.take(starts) + 1)
    by_word, heads = others(evidence.lemma_numbers.take(tokens), owners(word_bounds)), word_bounds[:-1]
    things = evidence.things.take(phrases)
    order, leads = best_first(documents, scores), np.zeros(len(phrases) + 1, np.int32)
    np.cumsum(ranks.take(order) < LEADERS, out=leads[1:])
    new_ranks = np.empty(len(phrases), np.int32)
    new_ranks[order] = leads[:-1] - leads.take(np.arange(len(phrases)) - ranks)
    return {
        "reranker_score": scores,
        "rival_rank": log1p(new_ranks),
        "document_chances": np.log(np.bincount(documents, chances).take(documents) + 0.01),
        "rival_at_mean": np.add.reduceat(by_place, starts) / sizes,
        "rival_at_least": np.minimum.reduceat(by_place, starts),
        "rival_at_most": np.maximum.reduceat(by_place, starts),
        "rival_of_head": by_word.take(heads),
        "rival_of_tail": by_word.take(word_bounds[1:] - 1),
        "rival_of_every_word": np.minimum.reduceat(by_word, heads),
        "rival_of_any_word": np.maximum.reduceat(by_word, heads),
        "rival_of_name": others(things + 1, np.arange(len(phrases))) * (things >= 0),
    }
