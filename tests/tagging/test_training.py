"""The treebank here is the example articles as the bundled tagger reads them."""

import lzma
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.errors import InputError
from mustalah.model_files import load_part
from mustalah.tagging import load_tagger
from mustalah.tagging.affixes import splits_of
from mustalah.tagging.conllu import to_conllu
from mustalah.tagging.fast import FORMAT, PART_NAME, FastTagger
from mustalah.tagging.listing import Listing
from mustalah.tagging.protocol import PROPN
from mustalah.text.documents import Document
from mustalah.text.hashing import hash_words
from mustalah.training.tagger.evaluation import evaluate_tagger
from mustalah.training.tagger.labels import label_examples
from mustalah.training.tagger.lattice import split_words
from mustalah.training.tagger.lemma_rules import propose_lemmas
from mustalah.training.tagger.stem_lexicon import read_stem_lexicon
from mustalah.training.tagger.training import train_tagger
from mustalah.training.tagger.treebank import read_treebank
from mustalah.training.tagger.usage import measure_usage
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.tagging.checks import AWKWARD, check_protocol, mustalah

STEMS = """stem\tlemma\tpos\tsheet\tcond_t\tcond_s
قول\tقال\tverb\tVerb-LEX-IV\tv-suff\ta-# trans
رم\tرمى\tverb\tVerb-LEX-PV\t\t#-ay trans
سوري\tسوريا\tnoun_prop
كبار\tكَبِير\tadj\tAdj-LEX\tMS\t_
"""


def row(number, form, lemma="_", upos="_"):
    return f"{number}\t{form}\t{lemma}\t{upos}" + "\t_" * 6 + "\n"


def save(path, text):
    path.write_text(text, encoding="utf-8")
    return path


@pytest.fixture(scope="module")
def treebanks(fast, tmp_path_factory):
    folder = tmp_path_factory.mktemp("treebanks")
    texts = [to_conllu(Listing(fast, [article])).decode() for article in ARTICLES]
    return save(folder / "train.conllu", "".join(texts[3:])), save(folder / "held-out.conllu", "".join(texts[:3]))


def accuracies(tagger, path):
    return {name: right / total for name, right, total in evaluate_tagger(tagger, read_treebank([path]))}


def test_a_treebank_alone_is_enough(treebanks):
    training, held_out = treebanks
    tagger = FastTagger(train_tagger(read_treebank([training])))
    check_protocol(tagger, [*ARTICLES, *map(Document, AWKWARD)])
    assert min(accuracies(tagger, training).values()) > 0.85
    assert min(accuracies(tagger, held_out).values()) > 0.6


def test_the_commands_train_and_evaluate(treebanks, tmp_path, fast):
    training, held_out = treebanks
    stems, model = save(tmp_path / "stems.tsv", STEMS), tmp_path / "model"
    done = mustalah("train", "tagger", training, "--untagged", ARTICLES_PATH, "--stems", stems, "--out", model)
    assert done.returncode == 0, done.stderr
    tagger = load_tagger(model=model)
    assert tagger.version != fast.version
    assert hash_words(["تقولون"])[0] in load_part(model, PART_NAME, FORMAT).arrays["keys"], "only the lexicon has it"
    scores = accuracies(tagger, held_out)
    assert min(scores.values()) > 0.6
    assert f"{scores['UPOS']:.3f}" in mustalah("evaluate", "tagger", held_out, "--model", model).stdout


def test_a_treebank_of_one_repeated_sentence_trains(tmp_path):
    path = save(tmp_path / "t.conllu", (row(1, "كتب", upos="VERB") + row(2, "الطالب", upos="NOUN") + "\n") * 60)
    tagger = FastTagger(train_tagger(read_treebank([path]), [Document("no Arabic")]))
    assert accuracies(tagger, path) == {"split": 1, "UPOS": 1}


def test_evaluation_counts_mistakes(fast, tmp_path):
    right = row(1, "زار", "زَار", "VERB") + row(2, "الوزير", "وَزِير", "NOUN") + row(3, "فرنسا", "_", "X")
    wrong = row(4, "بالطائرة", "بطر", "ADJ")
    path = save(tmp_path / "t.conllu", right + wrong + row(5, ".", ".", "PUNCT"))
    assert evaluate_tagger(fast, read_treebank([path])) == [("split", 3, 4), ("UPOS", 3, 4), ("lemma", 1, 2)]


def test_a_treebank_reads_the_same_however_it_was_saved(treebanks, tmp_path):
    text = treebanks[1].read_text(encoding="utf-8")
    (tmp_path / "t.conllu.xz").write_bytes(lzma.compress(text.rstrip().replace("\n", "\r\n").encode("utf-8-sig")))
    assert read_treebank([tmp_path]) == read_treebank([treebanks[1]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# only a comment\n", "no sentences"),
        ("نص عادي\n", "line 1: not CoNLL-U"),
        (row(1, "كتاب", upos="NOUN") + row(2, "جديد"), "line 2: '_' is not a universal part of speech"),
        (row(1, "book", upos="NOUN") * 200, "has 0 Arabic words"),
        (row(1, "كتاب", upos="NOUN") * 200, "one part of speech"),
    ],
)
def test_unusable_treebanks_are_explained(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        train_tagger(read_treebank([save(tmp_path / "t.conllu", text)]))


def test_the_stem_lexicon_is_inflected(tmp_path):
    lexicon = read_stem_lexicon(save(tmp_path / "stems.tsv", STEMS))
    assert [lexicon[stem][0][1] for stem in ("يقولون", "رمت", "سوريا", "كبار")] == ["قال", "رمى", "سوريا", "كبير"]
    with pytest.raises(InputError, match="lacks lemma, pos"):
        read_stem_lexicon(save(tmp_path / "words.tsv", "stem\nكتاب\n"))


def test_words_left_as_x_do_not_teach_stuck_clitics():
    name, ordinary = (("وجيرار", (("وجيرار", "وجيرار", "X"),)), ("ذلك", (("ذلك", "ذلك", "X"),)))
    examples = Counter({name: 1, ordinary: 1, ("ذلك", (("ذلك", "ذَلِكَ", "DET"),)): 9})
    labels = label_examples(examples, measure_usage([Document("جيرار جيرار")], {}), {})
    assert [(label.prefix.conjunction, label.stem, label.tag) for label in labels[name]] == [("و", "جيرار", PROPN)]
    assert labels[ordinary] == []


@pytest.mark.parametrize(
    ("plural", "singular"),
    [("أقلام", "قلم"), ("خنادق", "خندق"), ("صواريخ", "صاروخ"), ("حقائب", "حقيبة"), ("سدود", "سد"), ("أبواب", "باب")],
)
def test_broken_plurals_propose_their_singular(plural, singular):
    assert singular in [lemma for _, lemma in propose_lemmas(plural, broken=True)]


@given(st.text("وفبلكساهتمنيئؤة", min_size=1, max_size=9))
def test_training_and_tagging_agree_on_stems(word):
    splits, _, stems = split_words([word])
    assert splits["key"].tolist() == hash_words(stems).tolist()
    assert stems == [stem for prefix, suffix, stem in splits_of(word) if prefix.tags & suffix.tags]
