"""Choosing the lemma of each stem: the treebank's where it has one, else the best of those that rules propose."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.preprocessing import normalize

from mustalah.columns import Array, Floats, owners
from mustalah.tagging.protocol import ADJ, AUX, NOUN, NUM, VERB
from mustalah.training.tagger.evidence import TAGS, TreebankCounts, usual_spelling
from mustalah.training.tagger.lemma_rules import FIRST_BROKEN_RULE, SAME, propose_lemmas
from mustalah.training.tagger.stem_lexicon import IMPERFECT, NAME, PERFECT, StemLexicon, loosen
from mustalah.training.tagger.usage import Usage

TaggedStem = tuple[str, int]

_INFLECTED = (NOUN, ADJ, NUM, VERB, AUX)
_LISTED_RULE = 200
_AFFIXES = (("", ""), ("ال", ""), ("", "ا"), ("ال", "ين"), ("ال", "ات"), ("ال", "ة"), ("ال", "ي"), ("", "ه"))
_CHUNK = 20_000


class Lemmatiser:
    def __init__(self, tag_counts: TreebankCounts, usage: Usage, lexicon: StemLexicon) -> None:
        self._tally, self._usage, self._lexicon = tag_counts, usage, lexicon
        self._seen: dict[TaggedStem, Counter[str]] = defaultdict(Counter)
        for (stem, tag), lemmas in tag_counts.lemmas_of.items():
            self._seen[loosen(stem), tag].update(lemmas)
        examples = [example for example in tag_counts.lemmas_of if example[1] in _INFLECTED]
        self._ranker = None
        if examples:
            features, lemmas_proposed, bounds = self._describe(examples)
            wanted = [loosen(self._recall(*example)) for example in examples]
            right = [loosen(lemma) == wanted[at] for lemma, at in zip(lemmas_proposed, owners(bounds), strict=True)]
            ranker = HistGradientBoostingClassifier(
                learning_rate=0.08, max_iter=200, l2_regularization=3, categorical_features=[0], early_stopping=False
            )
            self._ranker = ranker.fit(features, right) if len(set(right)) > 1 else None

    def lemmatise(self, stems: Sequence[TaggedStem]) -> list[str]:
        lemmas = [self._recall(stem, tag) for stem, tag in stems]
        unseen = [at for at, (_, tag) in enumerate(stems) if not lemmas[at] and tag in _INFLECTED]
        for start in range(0, len(unseen), _CHUNK):
            if self._ranker:
                chunk = unseen[start : start + _CHUNK]
                features, proposed, bounds = self._describe([stems[at] for at in chunk])
                best = np.lexsort((-self._ranker.decision_function(features), owners(bounds)))[bounds[:-1]]
                for at, choice in zip(chunk, best, strict=True):
                    lemmas[at] = proposed[choice]
        return [lemma or stem for lemma, (stem, _) in zip(lemmas, stems, strict=True)]

    def _recall(self, stem: str, tag: int) -> str:
        lemmas = self._tally.lemmas_of.get((stem, tag)) or self._seen.get((loosen(stem), tag))
        return lemmas.most_common(1)[0][0] if lemmas else ""

    def _propose(self, stem: str, tag: int) -> dict[str, tuple[int, int]]:
        """Each lemma with its rule, and its kind in the stem lexicon or -1."""
        verbal = tag in (VERB, AUX)
        listed = {
            lemma: kind
            for kind, lemma in self._lexicon.get(loosen(stem), ())
            if kind != NAME and (kind in (PERFECT, IMPERFECT)) == verbal
        }
        proposed: dict[str, tuple[int, int]] = {}
        for rule, lemma in propose_lemmas(stem, broken=not verbal):
            exists = (
                lemma in self._usage.rows or "ال" + lemma in self._usage.rows or loosen(lemma) in self._tally.lemmas
            )
            if lemma + "ا" == stem and not self._takes_accusative(lemma):
                continue
            if exists or rule < FIRST_BROKEN_RULE:
                proposed.setdefault(lemma, (rule, listed.get(lemma, -1)))
        return {lemma: (_LISTED_RULE, kind) for lemma, kind in listed.items()} | proposed

    def _takes_accusative(self, word: str) -> bool:
        """An alef is an ending only on a word that exists, and never with the article: تسلا and أوبرا keep theirs."""
        count = self._usage.count
        uses = count("ال" + word) + count(word + "ة") + count("ال" + word + "ة")
        exists = uses or loosen(word) in self._tally.lemmas or loosen(word) in self._lexicon
        return bool(exists) and 10 * count(f"ال{word}ا") <= uses

    def _describe(self, stems: Sequence[TaggedStem]) -> tuple[Floats, list[str], Array]:
        """Features for each proposed lemma. They leave out the stem's own occurrences, as an unseen stem has none."""
        usage = self._usage
        usual = [usual_spelling(stem, usage) for stem, _ in stems]
        lemmas: list[str] = []
        rows, sizes = [], []
        nothing = np.zeros(TAGS)
        for (_, tag), stem in zip(stems, usual, strict=True):
            proposed = self._propose(stem, tag)
            own = Counter[str]()
            for lemma, count in self._seen.get((loosen(stem), tag), own).items():
                own[loosen(lemma)] += count
            as_other = loosen(self._recall(stem, ADJ if tag == NOUN else NOUN))
            for lemma, (rule, kind) in proposed.items():
                loose = loosen(lemma)
                counts = self._tally.lemmas.get(loose, nothing)
                in_treebank = counts[tag] - own[loose], counts[NOUN] + counts[ADJ] - own[loose] * (tag in (NOUN, ADJ))
                rows.append((rule, kind, *in_treebank, as_other == loose, tag, len(stem), ord(stem[0]), ord(stem[-1])))
            lemmas += proposed
            sizes.append(len(proposed))
        bounds = np.cumsum([0, *sizes])
        owner = owners(bounds)
        basics = np.array(rows, np.float32)
        stem_counts, stem_subjects, stem_contexts = self._profile(usual)
        lemma_counts, lemma_subjects, lemma_contexts = self._profile(lemmas)
        closeness = np.einsum("ij,ij->i", stem_subjects[owner], lemma_subjects)
        likeness = np.einsum("ij,ij->i", stem_contexts[owner], lemma_contexts)
        strengths = np.column_stack([closeness, likeness, basics[:, 1:4], lemma_counts[:, :2]])
        rivals = np.maximum.reduceat(np.where(basics[:, :1] == SAME, -1, strengths), bounds[:-1])[owner]
        ratios = lemma_counts[:, :2] - stem_counts[owner, :2]
        columns = basics, strengths[:, :2], rivals, strengths - rivals, lemma_counts, ratios, stem_counts[owner]
        return np.hstack([*columns, stem_contexts[owner, -24:]], dtype=np.float32), lemmas, bounds

    def _profile(self, words: Sequence[str]) -> tuple[Floats, Floats, Floats]:
        """Counts with some affixes, the subjects that the words occur with, and their neighbours."""
        usage = self._usage
        bases = [word.removesuffix("ة").removesuffix("ات") for word in words]
        found = [usage.find(start + word + end for word in (bases if end else words)) for start, end in _AFFIXES]
        bare, definite = found[:2]
        neighbours = (usage.neighbours[bare] + usage.neighbours[definite]).reshape(len(words), -1)
        subjects = normalize(usage.subjects[bare] + usage.subjects[definite])
        return np.log1p(usage.counts[np.stack(found, axis=1)]), subjects, normalize(np.sqrt(neighbours))
