"""Training a tagger from a treebank, with any untagged text and stem lexicon."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from mustalah.errors import InputError
from mustalah.model_files import PartArrays
from mustalah.text.documents import Document
from mustalah.training.tagger.export import export
from mustalah.training.tagger.fit import LEAST_USES, fit
from mustalah.training.tagger.labels import label_examples, usual_kinds
from mustalah.training.tagger.lattice import align
from mustalah.training.tagger.stem_lexicon import NAME, StemLexicon
from mustalah.training.tagger.treebank import Sentence
from mustalah.training.tagger.usage import measure_usage

LEAST_WORDS = 100
_ENOUGH_TEXT = 5_000_000  # Words.


def train_tagger(
    sentences: Sequence[Sentence],
    untagged: Iterable[Document] = (),
    lexicon: StemLexicon | None = None,
    report: Callable[[str], None] = lambda step: None,
) -> PartArrays:
    """`report` is told each step as it starts."""
    lexicon = lexicon or {}
    tokens, examples = align(sentences)
    counts = Counter(filter(None, examples))
    if counts.total() < LEAST_WORDS:
        raise InputError(f"the treebank has {counts.total()} Arabic words, and a tagger needs at least {LEAST_WORDS}")
    report("Counting words")
    usage = measure_usage(untagged, usual_kinds(filter(None, examples)))
    labelled = label_examples(counts, usage, lexicon)
    labels = [labelled[example] if example else [] for example in examples]
    if len({label.tag for options in labels if len(options) == 1 for label in options}) < 2:
        raise InputError("the treebank's Arabic words all have one part of speech, so there is nothing to learn")
    report(f"Learning from {counts.total():,} tagged words")
    fitted = fit(tokens, labels, usage, lexicon)
    report("Building the lexicon")
    forms = Counter({word: count for word in usage.rows if (count := usage.count(word)) >= LEAST_USES})
    forms.update(form for form, _ in filter(None, examples))
    forms.update(lemma for listed in lexicon.values() for kind, lemma in listed if kind == NAME)
    # Enough text shows which of the lexicon's many inflected forms are in use. Without it, all are kept.
    if usage.counts.sum() < _ENOUGH_TEXT:
        forms.update(dict.fromkeys(lexicon, 0))
    return export(fitted, labels, forms, usage, lexicon)
