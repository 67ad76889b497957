"""Signs in untagged text that a stem is a name, or no stem at all.

A treebank has too few of today's names to teach them, so they set a first score, which training may then correct.
"""

from collections.abc import Sequence

import numpy as np

from mustalah.columns import Floats
from mustalah.tagging.affixes import BARE, FRAMES
from mustalah.tagging.protocol import PROPN, PUNCT
from mustalah.training.tagger.lemma_rules import propose_lemmas
from mustalah.training.tagger.stem_lexicon import IMPERFECT, PERFECT, StemLexicon, loosen
from mustalah.training.tagger.usage import Usage

_WEIGHT = 4
_AS_NAME = np.where(np.arange(PUNCT) == PROPN, _WEIGHT / 2, -_WEIGHT)


def score_signs(stems: Sequence[str], usage: Usage, lexicon: StemLexicon) -> Floats:
    """A score for each stem, frame and tag."""
    scores = np.zeros((len(stems), len(FRAMES), PUNCT), np.float32)
    for row, stem in enumerate(stems):
        if _has_stuck_proclitic(stem, usage) and loosen(stem) not in lexicon:
            scores[row] -= _WEIGHT
            continue
        if _has_false_pronoun(stem, usage):
            scores[row, BARE] += _WEIGHT
        if _never_inflects(stem, usage, lexicon):
            scores[row, BARE] += _AS_NAME
    return scores


def _has_stuck_proclitic(stem: str, usage: Usage) -> bool:
    """لبلينكن is much rarer than بلينكن, and takes no article or further particle."""
    rare = stem[0] in "وبل" and len(stem) > 4 and usage.count(stem[1:]) > 3 * usage.count(stem)
    return rare and not any(usage.count(start + stem) for start in ("ال", "ب", "ل"))


def _has_false_pronoun(stem: str, usage: Usage) -> bool:
    """If ماسك had a pronoun, ماسه and ماسها would be common too."""
    if not stem.endswith(("ك", "نا")) or usage.count(stem) < 5:
        return False
    host = stem[:-1] if stem[-1] == "ك" else stem[:-2]
    return usage.count(stem) > 3 * sum(usage.count(host + pronoun) for pronoun in ("ه", "ها", "هم"))


def _never_inflects(stem: str, usage: Usage, lexicon: StemLexicon) -> bool:
    """ترامب is common, yet has no article, pronoun or ending, and is no form of another word."""
    count = usage.count(stem)
    if count < 15 or len(stem) < 4 or stem[-1] in "ةء":
        return False
    if any(kind in (PERFECT, IMPERFECT) and lemma != stem for kind, lemma in lexicon.get(loosen(stem), ())):
        return False
    inflected = ("ال" + stem, "ي" + stem, "ي" + stem[1:] * (stem[0] in "أا"), *(stem + end for end in ("ه", "ها", "ت")))
    bases = ("ال" + lemma + end for _, lemma in propose_lemmas(stem, broken=False) for end in ("", "ين"))
    own = sum(usage.count(word) for word in inflected if len(word) > 1)
    return own < 0.01 * count and sum(map(usage.count, bases)) < 0.2 * count
