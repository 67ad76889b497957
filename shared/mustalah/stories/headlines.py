"""Which of a story's titles says best what happened."""

import re
from collections import Counter
from collections.abc import Sequence

from mustalah.lexicon.stop_words import STOP_WORDS
from mustalah.text.letters import fold

# The first letters after any article stand for a word, as titles aren't tagged when they are read.
_STEM = re.compile(r"\b(?:[وبف]?ال|لل)?(\w{3,4})\w*")
_TEASER = re.compile(r"^\W*(?:شاهد|شاهدوا|(?:بال)?(?:فيديو|صور|صوره))\b|\W(?:بال)?(?:فيديو|صور)\)\W*$|[؟?!]|^\.\.")
_FULL_TITLE_WORDS = 5


def is_teaser(title: str) -> bool:
    """Whether it asks, exclaims or invites to watch, in place of saying what happened."""
    return bool(_TEASER.search(fold(title)))


def rank_titles(titles: Sequence[str]) -> list[int]:
    """The places of titles, given with the most typical article's first, by how far the others share their words.

    The most typical text of a large story is often a column, whose title is short, or a question, and tells nothing.
    """
    stems = [set(_STEM.findall(fold(title))) - STOP_WORDS for title in titles]
    uses = Counter(stem for own in stems for stem in own)

    def score(place: int) -> float:
        size = len(stems[place])
        shared: float = sum(sorted((uses[stem] - 1) ** 0.5 for stem in stems[place])) / (size + 4) ** 0.5
        is_statement = not is_teaser(titles[place])
        return shared * (1 + is_statement) * min(size, _FULL_TITLE_WORDS) / (20 + place)

    return sorted(range(len(titles)), key=score, reverse=True)
