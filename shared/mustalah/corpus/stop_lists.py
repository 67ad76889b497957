"""A corpus's stop list."""

from mustalah.errors import InputError
from mustalah.store.collections import Collection
from mustalah.store.store import Store
from mustalah.terminology.stop_lists import Entries, StopList, StopRules

STOP_LIST = Collection("stop-list", StopList)


def read_stop_list(store: Store, corpus: str) -> StopList:
    store.corpus(corpus)
    return store.value(STOP_LIST, corpus)


def stop_rules(store: Store, corpus: str, topic: str | None) -> StopRules:
    return store.derived(STOP_LIST, corpus, StopRules, topic)


def set_stop_list(store: Store, corpus: str, stop_list: StopList, topic: str | None = None) -> StopList:
    """Replace the list, or one topic's entries, from the next question on. Returns the whole list."""
    with store.change(corpus) as change:
        if topic is not None:
            if stop_list.topics:
                raise InputError(f"the stop list of the topic {topic[:80]!r} can't have topics of its own")
            entries = Entries(stop_list.add, stop_list.exempt)
            stop_list = store.value(STOP_LIST, corpus)
            stop_list.topics[topic] = entries
            if entries == Entries():
                del stop_list.topics[topic]
        stop_list.check()
        change.put(STOP_LIST, stop_list)
    return stop_list
