"""What is known of a stem before any sentence is read, as numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from mustalah.columns import Array, Floats
from mustalah.tagging.affixes import FRAMES, PRONOUNS
from mustalah.tagging.protocol import ADJ, NOUN, PROPN, PUNCT, VERB
from mustalah.tagging.words import Analysis
from mustalah.training.tagger.lemma_rules import propose_lemmas
from mustalah.training.tagger.signs import score_signs
from mustalah.training.tagger.stem_lexicon import KINDS, StemLexicon, loosen
from mustalah.training.tagger.usage import Usage

TAGS = PUNCT  # Those that an Arabic word can have come first.

_BEFORE = ("", "ال", "و", "وال", "بال", "لل", "ب", "ل", "ف", "س", "ي", "ت", "م", "وب", "ول")
_AFTER = ("ه", "ها", "هم", "نا", "ة", "ت", "وا", "ات", "ا", "ي", "ون", "ين")
_AFTER_DEFINITE = ("ة", "ات", "ي", "ية", "ين")
_WITH_PRONOUN = re.compile(f"(.+?)(?:{'|'.join(PRONOUNS)})")
_LETTERS = "ءآأؤإئابةتثجحخدذرزسشصضطظعغفقكلمنهوىي"


class TreebankCounts:
    """How often a treebank has each stem and lemma with each tag."""

    def __init__(self, labels: Iterable[tuple[Analysis, int]]) -> None:
        self.stems: dict[str, Array] = defaultdict(lambda: np.zeros((len(FRAMES), TAGS), np.float32))
        self.spellings: dict[str, Array] = defaultdict(lambda: np.zeros(TAGS, np.float32))
        self.lemmas: dict[str, Array] = defaultdict(lambda: np.zeros(TAGS, np.float32))
        self.lemmas_of: dict[tuple[str, int], Counter[str]] = defaultdict(Counter)
        for label, count in labels:
            self.stems[loosen(label.stem)][label.frame, label.tag] += count
            self.spellings[label.stem][label.tag] += count
            if label.lemma:
                self.lemmas[loosen(label.lemma)][label.tag] += count
                self.lemmas_of[label.stem, label.tag][label.lemma] += count


class StemEvidence:
    """The part that comes from untagged text and the stem lexicon."""

    def __init__(self, stems: Sequence[str], usage: Usage, lexicon: StemLexicon) -> None:
        self.stems = stems
        usual = [usual_spelling(stem, usage) for stem in stems]
        self.contexts = np.hstack([_contexts(usage, (start + stem for stem in usual)) for start in ("", "ال")])
        self.relatives = _count_relatives(stems, usual, usage)
        self._signs = score_signs(stems, usage, lexicon)
        self.kinds = np.zeros((len(stems), len(KINDS)), np.float32)
        self.letters = np.zeros((len(stems), 5, len(_LETTERS) + 1), np.bool_)
        self._lemmas = []
        for row, stem in enumerate(stems):
            listed = lexicon.get(loosen(stem), ())
            for kind, _ in listed:
                self.kinds[row, kind] = 1
            for column, letter in enumerate((stem[0], stem[1:2], stem[-2:-1], stem[-1])):
                self.letters[row, column, _LETTERS.find(letter or " ")] = True
            self.letters[row, 4, min(len(stem), 10)] = True
            regular = propose_lemmas(loosen(stem), broken=False)
            self._lemmas.append({loosen(lemma) for _, lemma in (*listed, *regular)})

    def features(self, rows: Array, tag_counts: TreebankCounts) -> tuple[Floats, Floats]:
        """The network's inputs for some stems, and a first score for each frame and tag, which it corrects."""
        framed = np.zeros((len(rows), len(FRAMES), TAGS), np.float32)
        spelled, related = np.zeros((2, len(rows), TAGS), np.float32)
        for at, row in enumerate(rows.tolist()):
            stem = self.stems[row]
            framed[at] = tag_counts.stems.get(loosen(stem), 0)
            spelled[at] = tag_counts.spellings.get(stem, 0)
            for lemma in self._lemmas[row] & tag_counts.lemmas.keys():
                related[at] += tag_counts.lemmas[lemma]
        tagged = framed.sum(axis=1)
        open_tags = [NOUN, PROPN, ADJ, VERB]
        counts = np.hstack([tagged, framed[:, :, open_tags].reshape(len(rows), -1), spelled, related[:, open_tags]])
        shares = [table / (table.sum(axis=1, keepdims=True) + 0.5) for table in (tagged, related[:, open_tags])]
        letters = self.letters[rows].reshape(len(rows), -1)
        untagged = self.contexts[rows], self.relatives[rows], self.kinds[rows], letters
        first = np.log1p(3 * framed) * 0.4 + np.log1p(3 * tagged)[:, None] * 0.3 + np.log1p(3 * spelled)[:, None] * 0.3
        first += self._signs[rows]
        return np.hstack([np.log1p(counts) / 3, *shares, *untagged], dtype=np.float32), first


def usual_spelling(stem: str, usage: Usage) -> str:
    """Restore a hamza, or the dots of a final ي, if the stem nearly always has them."""
    variants = [stem[:at] + alef + stem[at + 1 :] for at, c in enumerate(stem[:3]) if c == "ا" for alef in "أإآ"]
    if stem[0] in "أإ":
        variants += [alef + stem[1:] for alef in "اأإ"]
    if stem[-1] == "ى":
        variants += [variant[:-1] + "ي" for variant in (stem, *variants)]
    if not variants:
        return stem
    counts = {variant: usage.count(variant) + usage.count("ال" + variant) for variant in (stem, *variants)}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > 3 * counts[stem] else stem


def _contexts(usage: Usage, words: Iterable[str]) -> Floats:
    counts = usage.neighbours[usage.find(words)].astype(np.float32)
    shares: Floats = np.sqrt(counts / (counts.sum(axis=2, keepdims=True) + 2)) * 2
    return shares.reshape(len(shares), -1)


def _count_relatives(stems: Sequence[str], usual: Sequence[str], usage: Usage) -> Floats:
    """How often the stem occurs with each affix, and without the letters at its edges that could be affixes."""
    bound = [stem[:-1] + {"ة": "ت", "ى": "ا", "ء": "ئ"}.get(stem[-1], stem[-1]) for stem in usual]
    base = [stem.removesuffix("ة").removesuffix("ات") for stem in usual]
    relatives: list[Iterable[str]] = [stems, ["ال" + stem for stem in stems]]
    relatives += [[start + stem for stem in usual] for start in _BEFORE]
    relatives += [[stem + end for stem in (bound if end[0] in "هن" else base)] for end in _AFTER]
    relatives += [["ال" + stem + end for stem in base] for end in _AFTER_DEFINITE]
    for start in ("", "ال", "و", "ي"):
        relatives.append([start + stem[1:] if stem[0] in "وفبلكس" else "" for stem in usual])
        relatives.append([start + stem[1:] if stem[0] in "يتنأا" else "" for stem in usual])
        relatives.append([start + stem[:-1] if stem[-1] in "ةتايهك" else "" for stem in usual])
    for start in ("", "ال"):
        relatives.append([start + stem[:-2] if stem.endswith(("ها", "هم", "نا", "وا")) else "" for stem in usual])
        relatives.append([start + stem[:-2] if stem.endswith(("ات", "ون", "ين", "ان")) else "" for stem in usual])
    hosts = [found[1] if (found := _WITH_PRONOUN.fullmatch(stem)) else "" for stem in usual]
    relatives += [[host and host + end for host in hosts] for end in ("ه", "ها", "هم")]
    relatives += [[start + stem[1:] if stem[0] in "وفبلكس" else "" for stem in usual] for start in ("ب", "ل")]
    relatives += [[start + stem[2:] if stem[:2] in ("ال", "لل") else "" for stem in usual] for start in ("", "لل")]
    counts = np.log1p(np.stack([usage.counts[usage.find(words)] for words in relatives], axis=1), dtype=np.float32)
    own = counts[:, 2:4].max(axis=1, keepdims=True)
    return np.hstack([counts / 5, np.clip(counts - own, -6, 6) / 4 * (counts > 0)])
