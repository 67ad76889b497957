"""Questions about a corpus, and its stop list."""

import json
from collections.abc import Collection
from functools import partial
from typing import Any

from msgspec.structs import replace

from mustalah.answers import EncodedAnswer
from mustalah.corpus import stop_lists
from mustalah.corpus.explorer import Explorer
from mustalah.corpus.models import MODEL_FILES
from mustalah.corpus.questions import Question
from mustalah.terminology.stop_lists import StopList
from mustalah_services.pipeline.presence import alive
from mustalah_services.protocol.calls import terms as calls
from mustalah_services.protocol.calls.watchlists import Search
from mustalah_services.statistics.context import Context
from mustalah_services.statistics.operations.watchlists import query_of
from mustalah_services.statistics.registry import operation

PAGE_BYTES = 8 * 2**20


@operation
def ask(context: Context, call: calls.Ask) -> EncodedAnswer:
    explorer, question = explorer_for(context, call.corpus, call.question)
    return explorer.encode_answer(question)


def explorer_for(context: Context, corpus: str, question: Question[Any]) -> tuple[Explorer, Question[Any]]:
    """The corpus, and the question with its watchlist's query in it."""
    watchlists = context.watchlists.of(corpus).saved
    if question.watchlist:
        search = Search(question.query or None, question.watchlist, question.boilerplate)
        query, boilerplate = query_of(context, corpus, search)
        question = replace(question, query=query, boilerplate=boilerplate, match="query")
    topics = partial(_model_topics, context, corpus)
    explorer = Explorer(context.store, corpus, context.answers, topics, PAGE_BYTES, context.settings.model)
    explorer.watchlists = watchlists
    return explorer, question


def _model_topics(context: Context, corpus: str) -> Collection[str] | None:
    """The labels of the corpus's own model, or else those of the classification workers, if any is running."""
    if (own := context.store.derived(MODEL_FILES, corpus, _own_topics)) is not None:
        return own
    reported = [report.details["topics"] for report in alive(context.ledger) if "topics" in report.details]
    return {label for labels in reported for label in json.loads(labels)} or None


def _own_topics(files: dict[str, bytes]) -> list[str] | None:
    if "topics" not in files:
        return None
    from mustalah.analysis.analyzer import Analyzer
    from mustalah.analysis.own_model import load_own_model

    return Analyzer().adapted(load_own_model({"topics": files["topics"]}), None, ()).topic_labels


@operation
def get_stop_list(context: Context, call: calls.GetStopList) -> StopList:
    return Explorer(context.store, call.corpus).stop_list()


@operation
def set_stop_list(context: Context, call: calls.SetStopList) -> StopList:
    return stop_lists.set_stop_list(context.store, call.corpus, call.stop_list, call.topic)
