"""From a treebank's words to the splits and tags that the tagger learns.

PADT tags most names X, and leaves some ordinary words as X too, unsplit and without a lemma. Learning that as it stands
would leave clitics on every new name, so such tokens get the set of readings that the evidence allows. A treebank that
uses PROPN is taken at its word.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable

from mustalah.tagging.affixes import PREFIXES, SUFFIXES, Prefix, splits_of
from mustalah.tagging.protocol import ADJ, NOUN, PROPN
from mustalah.tagging.words import Analysis, Parts, from_words, starts_with_article
from mustalah.training.tagger.stem_lexicon import NAME, StemLexicon, loosen
from mustalah.training.tagger.usage import Usage

Example = tuple[str, Parts]  # A clean token, and its words in the treebank.


def usual_kinds(examples: Iterable[Example]) -> dict[str, str]:
    """What each word usually is to its neighbours."""
    kinds: dict[str, Counter[str]] = defaultdict(Counter)
    for form, words in examples:
        first, _, upos = words[0]
        if len(words) > 1 and first in ("و", "ف"):
            kind = "وال" if form[1:3] == "ال" else "و"
        elif len(words) > 1 and first in ("ب", "ل", "ك"):
            kind = "particle"
        elif form.startswith("ال") and upos in ("NOUN", "ADJ", "X", "PROPN"):
            kind = "ال ADJ" if upos == "ADJ" else "ال"
        else:
            kind = "PROPN" if upos == "X" else upos
        kinds[form][kind] += 1
    return {form: counts.most_common(1)[0][0] for form, counts in kinds.items()}


def label_examples(examples: Counter[Example], usage: Usage, lexicon: StemLexicon) -> dict[Example, list[Analysis]]:
    """The readings that count as right for each example: one, several, or none where nothing is known."""
    labeller = _Labeller(examples, usage, lexicon)
    return {example: labeller.label(example) for example in examples}


def _is_unanalysed(words: Parts) -> bool:
    form, lemma, upos = words[0]
    return len(words) == 1 and upos == "X" and lemma in (form, "_")


class _Labeller:
    def __init__(self, examples: Counter[Example], usage: Usage, lexicon: StemLexicon) -> None:
        self._usage, self._lexicon = usage, lexicon
        self._forms, self._ordinary_forms = Counter[str](), Counter[str]()
        for (form, _), count in examples.items():
            self._forms[form] += count
        used = Counter(upos for _, words in examples for *_, upos in words)
        self._marks_names = used["PROPN"] > used["X"]
        self._analysed: dict[Example, Analysis] = {}
        for (form, words), count in examples.items():
            if not _is_unanalysed(words) and not any(upos in ("PUNCT", "SYM") for *_, upos in words):
                analysis, regular = from_words(form, words, self._has_article)
                # What no split explains is a contraction if it recurs, and otherwise a slip.
                if regular or (analysis.parts and count > 1):
                    self._analysed[form, words] = analysis
        self._tags: dict[str, Counter[int]] = defaultdict(Counter)
        self._stems_of_lemma: dict[str, Counter[str]] = defaultdict(Counter)
        for example, label in self._analysed.items():
            self._ordinary_forms[example[0]] += examples[example] * (label.tag != PROPN)
            self._tags[loosen(label.stem)][label.tag] += examples[example]
            self._stems_of_lemma[label.lemma][loosen(label.stem)] += examples[example]

    def label(self, example: Example) -> list[Analysis]:
        if _is_unanalysed(example[1]):
            return self._guess(example[0])
        label = self._analysed.get(example)
        if label is None:
            return []
        # The lemma shows that two words were left as one: والبرازيل with the lemma و, or the lemma برازيل.
        if len(label.lemma) == 1 and len(label.stem) > 3:
            return []
        if label.tag in (NOUN, PROPN, ADJ) and label.stem[0] in "وبل" and label.lemma[:1] not in ("", label.stem[0]):
            return [label] if label.parts else []
        if self._marks_names:
            return [label]
        if label.tag == NOUN and self._behaves_as_name(label):
            return [label._replace(tag=PROPN)]
        if label.tag == PROPN and self._inflects(label.stem) and not self._is_listed_name(label.stem):
            return [label._replace(tag=tag) for tag in (NOUN, ADJ, PROPN)]
        return [label]

    def _behaves_as_name(self, label: Analysis) -> bool:
        """PADT calls مصر and العراق nouns. A listed name that neither inflects nor varies in its article is one."""
        if label.suffix.pronoun or not self._is_listed_name(label.stem):
            return False
        bare, definite, possessed = self._frames(label.stem)
        spellings = self._stems_of_lemma[label.lemma]
        uninflected = spellings[loosen(label.stem)] > 0.9 * spellings.total()
        return uninflected and min(bare, definite) + 30 * possessed < 0.08 * max(bare, definite)

    def _guess(self, form: str) -> list[Analysis]:
        """A token left as X is a name, unless something shows it to be an ordinary word."""
        if 2 * self._ordinary_forms[form] >= self._forms[form]:
            return []
        splits = [split for split in splits_of(form) if len(split[2]) > 2 - split[0].definite or split[2] == form]
        if not self._is_listed_name(form) and any(self._is_ordinary(stem) for *_, stem in splits):
            return []
        prefix, stem = PREFIXES[0], form
        for other, suffix, remainder in splits[1:]:
            if not suffix.pronoun and self._is_better_cut(prefix, stem, other, remainder):
                prefix, stem = other, remainder
        labels = [Analysis(prefix, SUFFIXES[0], stem, PROPN, stem)]
        if not self._is_listed_name(stem) and (prefix.definite or stem.endswith(("ة", "ات")) or self._inflects(stem)):
            labels += [labels[0]._replace(tag=tag) for tag in (NOUN, ADJ)]
        if stem == form and form[0] == "و" and len(form) > 3 and not self._stands_alone(form):
            labels.append(Analysis(Prefix("و", "", None), SUFFIXES[0], form[1:], PROPN, form[1:]))
        return labels

    def _is_better_cut(self, prefix: Prefix, stem: str, other: Prefix, remainder: str) -> bool:
        if other.definite:
            return bool(other.article) and starts_with_article("ال" + remainder, "", self._has_article)
        if prefix.definite or other.particle == "س":
            return False
        if self._count(remainder) > self._count(stem) or remainder.startswith("ال"):
            return not self._stands_alone(stem)
        # A name that starts with a w goes on with a long vowel: وايت, ويلسون, وودز.
        return other.opening == "و" and remainder[0] not in "اوي" and not self._stands_alone(stem)

    def _stands_alone(self, stem: str) -> bool:
        return self._is_listed_name(stem) or (stem[0] == "و" and self._count("و" + stem) > 0)

    def _inflects(self, stem: str) -> bool:
        bare, definite, _ = self._frames(stem)
        return min(bare, definite) > 2 + 0.1 * max(bare, definite)

    def _has_article(self, word: str, _lemma: str) -> bool:
        """ل swallows the alef of an article, and of nothing else: لليابان, but لالتزام."""
        as_one_word = self._count("ل" + word) + self._count("ال" + word) + self._count("أ" + word[1:])
        return self._count("ل" + word[1:]) >= as_one_word

    def _is_ordinary(self, stem: str) -> bool:
        if tags := self._tags.get(loosen(stem)):
            return tags[PROPN] < tags.total() / 2
        if self._is_listed_name(stem):
            return False
        bare, definite, possessed = self._frames(stem)
        return (loosen(stem) in self._lexicon and bare + definite >= 5) or min(bare, definite, 3 * possessed) >= 3

    def _is_listed_name(self, stem: str) -> bool:
        return any(kind == NAME for kind, _ in self._lexicon.get(loosen(stem), ()))

    def _frames(self, stem: str) -> tuple[int, int, int]:
        bound = stem[:-1] + "ت" if stem.endswith("ة") else stem
        return self._count(stem), self._count("ال" + stem), self._count(bound + "ه") + self._count(bound + "ها")

    def _count(self, word: str) -> int:
        return self._usage.count(word) + self._forms[word]
