"""What a source repeats under unrelated articles is left out, whatever the order of arrival."""

import pytest
from msgspec.structs import replace

from mustalah.corpus.api import explore
from tests.articles import ARTICLES
from tests.stack import until

# It reads as any sentence does, so only the corpus can tell.
LINE, TERM = "تعتمد مزارع الوادي الأخضر على الري بالرش في زراعة البرسيم الحجازي.", "البرسيم الحجازي"
UNRELATED = ARTICLES[::3]


def with_line(articles, source="صحيفة"):
    return [replace(one, text=f"{one.text}\n{LINE}", source=source) for one in articles]


def having(documents):
    with explore(documents) as corpus:
        return len(corpus.documents(TERM))


def test_it_takes_three_unrelated_articles_of_one_source():
    assert having(with_line(UNRELATED[:2])) == 2
    assert having(with_line(UNRELATED[:4])) == 0
    assert having(with_line(UNRELATED[:2]) + with_line(UNRELATED[2:4], "قناة")) == 4
    assert having(with_line(UNRELATED[:4]) + with_line(UNRELATED[4:5], "قناة")) == 1


def test_it_is_found_under_one_sentence_stories():
    assert having(with_line(replace(one, title="", text=one.text.split(".")[0] + ".") for one in UNRELATED[:4])) == 0


@pytest.mark.parametrize("edit", ["", " وقد تحدث المسؤول رقم {} عن ذلك."])
def test_versions_of_one_article_are_no_evidence(edit):
    versions = [replace(ARTICLES[0], id=str(n), text=ARTICLES[0].text + edit.format(n)) for n in range(6)]
    assert having(with_line(versions)) == 6


def test_a_stack_settles_on_the_same_counts_in_any_order_and_announces_nothing_twice(stack, corpus):
    def counts(terms):
        return {term.key: (term.frequency, term.documents) for term in terms}

    def settle(name, documents):
        with explore(documents) as local:
            expected = counts(local.terms(5000, measure="frequency"))
        until(lambda: counts(stack.client.terms(name, top=5000, measure="frequency")) == expected, "counts to settle")

    documents = with_line(UNRELATED[:5])
    for name, order in ((corpus, documents), (f"{corpus}-back", documents[::-1])):
        for document in order:
            stack.add([document], name)
        events = [event.number for event in stack.client.events(name, 0, follow=False)]
        settle(name, documents)
        assert [event.number for event in stack.client.events(name, 0, follow=False)] == events
    stored = stack.client.document(corpus, documents[0].id)
    assert [stored.text[start:end] for start, end in stored.result.boilerplate] == [LINE]
    assert TERM not in str(stack.client.extract(with_line(ARTICLES[1:2])[0], top=100, corpus=corpus).keyphrases)
    for document in documents[2:]:
        stack.client.delete_document(corpus, document.id)
    settle(corpus, documents[:2])
