"""Questions about a corpus, and its stop list."""

from typing import Union

from mustalah.answers import EncodedAnswer
from mustalah.corpus.questions import QUESTIONS
from mustalah.terminology.stop_lists import StopList
from mustalah_services.protocol.calls import Call, ChangeCall, QuickCall


class Ask(Call[EncodedAnswer]):
    corpus: str
    question: Union[tuple(QUESTIONS)]  # type: ignore[valid-type]  # noqa: UP007


class GetStopList(QuickCall[StopList]):
    corpus: str


class SetStopList(ChangeCall[StopList]):
    """Replace the whole list, or, with `topic`, that topic's entries."""

    corpus: str
    stop_list: StopList
    topic: str | None
