"""Why a phrase ranked where it did: how its log-odds change when one kind of evidence is made typical."""

import re

import numpy as np

from mustalah.columns import Floats
from mustalah.keyphrases.network import Network
from mustalah.results import Reason

# The first pattern that matches a feature's name claims it.
_KINDS = {
    "": "^document_|has_title",
    "how often it was chosen in training": "chosen|seen|assigned",
    "how it is used in other text": "usual_|rarity|burstiness|topical",
    "how often it and its words occur": "frequency|tf_idf|sentence_count|c_value|whole_count",
    "where it occurs: title, opening or throughout": (
        "title|opening|occurrence|place|lead|early|spread|heading|short_line|sentence_"
    ),
    "whether it stands complete, or inside longer phrases": "starts_phrase|ends_phrase|longer|shorter|variety",
    "its meaning, and how that fits the document": "meaning_|topic_fit",
    "the words and marks around it": "share_|quoted",
    "its length and kinds of word": "",
}
_LEAST_EFFECT = 0.05


def reasons_for(network: Network, matrix: Floats) -> list[list[Reason]]:
    """For each column of features, the reasons for its score, strongest first."""
    kinds = np.array([next(kind for kind, names in _KINDS.items() if re.search(names, f)) for f in network.features])
    # The nameless kind describes the document, and so is the same for all its phrases.
    named = [kind for kind in _KINDS if kind and kind in kinds]
    actual = network.log_odds(matrix)
    without = [network.log_odds(np.where((kinds == kind)[:, None], network.typical[:, None], matrix)) for kind in named]
    return [
        sorted(
            (
                Reason(kind, round(effect, 2))
                for kind, effect in zip(named, effects, strict=True)
                if abs(effect) >= _LEAST_EFFECT
            ),
            key=lambda reason: -abs(reason.effect),
        )
        for effects in (actual - np.array(without)).T.tolist()
    ]
