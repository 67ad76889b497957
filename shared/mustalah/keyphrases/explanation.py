"""Why a phrase ranked where it did: how its log-odds change when one kind of evidence is made typical."""

import re

import numpy as np

from mustalah.keyphrases.features.evidence import Features
from mustalah.keyphrases.network import Network
from mustalah.results import Reason

# The first pattern that matches a feature's name claims it.
_KINDS = {
    "": "^document_|has_title|screening_gap|reranker_score",
    "its place among the document's other phrases": "screening_rank|^rival_",
    "the person, organisation or place that it names": "^named_(?!in_headline)",
    "how phrases with such words and neighbours were chosen": "^wording_",
    "how often it was chosen in training": "chosen|seen|assigned",
    "how it is used in other text": "usual_|rarity|burstiness|topical",
    "how often it and its words occur": "frequency|tf_idf|sentence_count|c_value|whole_count",
    "where it occurs: title, opening or throughout": (
        "title|headline|opening|occurrence|place|lead|early|spread|heading|short_line|sentence_"
    ),
    "whether it stands complete, or inside longer phrases": "starts_phrase|ends_phrase|longer|shorter|variety|boundary",
    "its meaning, and how that fits the document": "meaning_|topic_fit",
    "the words and marks around it": "share_|quoted",
    "its length and kinds of word": "",
}
_LEAST_EFFECT = 0.05


def reasons_for(screen: Network, reranker: Network, comparer: Network | None, features: Features) -> list[list[Reason]]:
    """For each phrase, the reasons for its score, strongest first."""
    last = comparer or reranker
    kinds = {name: next(kind for kind, names in _KINDS.items() if re.search(names, name)) for name in last.features}
    screened, scores = screen.log_odds(features), last.log_odds(features)

    def effect_of(kind: str) -> list[float]:
        typical = zip(last.features, last.typical, strict=True)
        changed = features | {name: np.full(len(scores), usual) for name, usual in typical if kinds[name] == kind}
        # Each classifier also gets the evidence through the score of the one before.
        changed["screening_gap"] = features["screening_gap"] + screen.log_odds(changed) - screened
        changed["reranker_score"] = reranker.log_odds(changed)
        return list((scores - last.log_odds(changed)).tolist())

    # The nameless kind describes the document, or repeats other evidence.
    named = [kind for kind in _KINDS if kind and kind in kinds.values()]
    reasons = []
    for effects in zip(*map(effect_of, named), strict=True):
        ranked = sorted(zip(named, effects, strict=True), key=lambda pair: -abs(pair[1]))
        reasons.append([Reason(kind, round(effect, 2)) for kind, effect in ranked if abs(effect) >= _LEAST_EFFECT])
    return reasons
