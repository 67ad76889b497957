"""Signs in untagged text that a stem is a name, or no stem at all.

A treebank has too few of today's names to teach them, so they set a first score, which training may then correct.
"""

from collections.abc import Sequence

import numpy as np

from mustalah.columns import Floats
from mustalah.tagging.affixes import BARE, DEFINITE, FRAMES
from mustalah.tagging.protocol import ADJ, NOUN, PROPN, PUNCT
from mustalah.training.tagger.lemma_rules import propose_lemmas
from mustalah.training.tagger.stem_lexicon import IMPERFECT, NAME, PERFECT, StemLexicon, loosen
from mustalah.training.tagger.usage import Usage

_WEIGHT = 4
_RARE = 200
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


def favour_whole_words(scores: Floats, stems: Sequence[str], usage: Usage) -> None:
    """Score the words that only seem to start with a clitic or an article.

    A treebank has so few that training would unlearn these signs, so they are added afterwards.
    """
    for row, stem in enumerate(stems):
        bare, definite = usage.count(stem), sum(usage.count(start + stem) for start in ("ال", "وال", "بال"))
        # No proclitic follows the article, so اللبن shows that لبن is a word, if it is about as common.
        has_rival = stem[0] in "وفبلك" and len(stem) > 2 and (len(stem) > 3 or usage.count(stem[1:]) > 3 * bare)
        if has_rival and definite > 2 and 2 * definite > bare:
            tag = max((NOUN, ADJ, PROPN), key=lambda tag: scores[row, DEFINITE, tag])
            scores[row, BARE, tag] += 2 * _WEIGHT / (1 + definite / _RARE)
        # المانيا is ألمانيا without its hamza, as مانيا hardly occurs.
        if 5 * bare < definite and usage.count("أل" + stem) + usage.count("إل" + stem) > definite:
            scores[row, DEFINITE] -= 2 * _WEIGHT


def is_run_together(stem: str, usage: Usage, lexicon: StemLexicon) -> bool:
    """يارب and لايمكن are two words. They stay out of the lexicon, so that the tagger looks for the second."""
    first, second = stem[:2], stem[2:]
    if first not in ("يا", "لا", "ما") or usage.count("ال" + stem) or usage.count(second) < 3 * usage.count(stem):
        return False
    if not usage.count(stem) or any(kind == NAME for kind, _ in lexicon.get(loosen(stem), ())):
        return False
    if first == "يا":
        return len(second) > 1 and usage.count("ال" + second) > usage.count(stem)
    return len(second) > 2 and any(kind == IMPERFECT for kind, _ in lexicon.get(loosen(second), ()))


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
