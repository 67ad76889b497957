from mustalah.tagging.conllu import to_conllu
from mustalah.tagging.listing import Listing, list_tokens
from mustalah.text.documents import Document
from mustalah.training.tagger.treebank import read_treebank
from tests.articles import ARTICLES, ARTICLES_PATH
from tests.tagging.checks import AWKWARD, mustalah


def test_words_have_the_spans_of_their_letters(fast):
    text = "😀 اهتم وَبِالشَّرِكَاتِ و قيمتُها للبيت"
    (tokens,) = list_tokens(fast, [Document(text)])
    assert [[(word.form, text[word.start : word.end]) for word in token.words] for token in tokens[2:]] == [
        [("و", "وَ"), ("ب", "بِ"), ("الشركات", "الشَّرِكَاتِ")],
        [("و", "و")],
        [("قيمة", "قيمتُ"), ("ها", "ها")],
        [("ل", "ل"), ("البيت", "لبيت")],
    ]


def test_a_contraction_is_spelled_out(fast):
    (tokens,) = list_tokens(fast, [Document("وهذا أكثر مما توقعه الخبراء")])
    assert [(word.form, word.start, word.end) for word in tokens[2].words] == [("من", 10, 13), ("ما", 10, 13)]


def test_sentences_are_counted_in_each_document(fast):
    listed = list_tokens(fast, [Document("أول. ثان", "عنوان"), Document(""), Document("نص")])
    assert [[(token.field, token.sentence) for token in tokens] for tokens in listed] == [
        [("title", 0), ("text", 1), ("text", 1), ("text", 2)],
        [],
        [("text", 0)],
    ]


def test_conllu(fast):
    assert to_conllu(Listing(fast, [Document("قدم  قروضا للشركات.", id="a\n1")])).decode().split("\n") == [
        "# newdoc id = a\ufffd1",
        "# sent_id = a\ufffd1:1",
        "# field = text",
        "# text = قدم قروضا للشركات.",
        "1\tقدم\tقدم\tVERB\t_\t_\t_\t_\t_\tTokenRange=0:3",
        "2\tقروضا\tقرض\tNOUN\t_\t_\t_\t_\t_\tTokenRange=5:10",
        "3-4\tللشركات\t_\t_\t_\t_\t_\t_\t_\tSpaceAfter=No|TokenRange=11:18",
        "3\tل\tل\tADP\t_\t_\t_\t_\t_\t_",
        "4\tالشركات\tشركة\tNOUN\t_\t_\t_\t_\t_\t_",
        "5\t.\t.\tPUNCT\t_\t_\t_\t_\t_\tTokenRange=18:19",
        "",
        "",
    ]


def test_conllu_of_awkward_text_can_be_read_back(fast, tmp_path):
    documents = [*ARTICLES, *map(Document, [*AWKWARD, "{0} وَ  بالشركات}"])]
    listed = list_tokens(fast, documents)
    path = tmp_path / "tagged.conllu"
    path.write_bytes(to_conllu(Listing(fast, documents)))
    read = [[word.upos for word in token.words] for sentence in read_treebank([path]) for token in sentence]
    assert read == [[word.upos for word in token.words] for tokens in listed for token in tokens]


def test_the_command_prints_every_document():
    done = mustalah("tag", ARTICLES_PATH, "--format", "conllu")
    assert done.returncode == 0
    assert [line[14:] for line in done.stdout.split("\n") if line.startswith("# newdoc")] == [a.id for a in ARTICLES]


def test_the_table_survives_a_missing_file_and_shows_no_control_characters(tmp_path):
    done = mustalah("tag", tmp_path / "missing.txt", "-", stdin="اهتم بالشركات \x1b[2J")
    assert done.returncode == 1
    assert "missing.txt" in done.stderr
    assert "ADP+NOUN              ب + الشركات  (ب + شركة)" in done.stdout
    assert "\x1b" not in done.stdout


def test_conllu_keeps_characters_of_every_length(fast):
    text = "a é نص – € 😀"
    assert f"# text = {text}\n".encode() in to_conllu(Listing(fast, [Document(text)]))
