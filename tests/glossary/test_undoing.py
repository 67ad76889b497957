"""No decision is lost, and every change can be undone exactly."""

from copy import deepcopy
from dataclasses import dataclass, field

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mustalah.corpus.explorer import Explorer
from mustalah.glossary import editing
from mustalah.glossary.changes import GlossaryChange, UndoConflictError
from mustalah.glossary.decisions import Glossary
from mustalah.glossary.editing import ChangeNotFoundError, MergeIntoRejectedError, MergeIntoUnknownError, read_glossary
from mustalah.glossary.editor import GlossaryEditor
from mustalah.glossary.shapes import Decision, GlossaryEntry
from mustalah.text.documents import Document
from tests.corpus.building import commit
from tests.glossary.deciding import decide
from tests.glossary.test_counting import fill

LONG, SHORT = "الولايات المتحدة الأمريكية", "الولايات المتحدة"
NAMES = ["نفط", "زيت", "غاز", "ذهب", "حديد"]


@dataclass
class ModelEntry:
    names: set
    approved: bool = False
    hidden: bool = False
    definition: str = ""
    english: set = field(default_factory=set)

    def shown(self):
        status = "rejected" if self.hidden else "approved" if self.approved else "undecided"
        return self.names, status, self.definition, self.english


class Model:
    """Entries by preferred spelling, as a user thinks of them."""

    def __init__(self):
        self.entries, self.apart = {name: ModelEntry({name}) for name in NAMES}, set()

    def head(self, name):
        return next(head for head, entry in self.entries.items() if name in entry.names)

    def decide(self, action, name, other, text):
        entry = self.entries[self.head(name)]
        if action == "approve":
            entry.approved, entry.hidden = True, False
        elif action in ("reject", "restore"):
            entry.hidden = action == "reject"
        elif action == "reset":
            entry.approved = entry.hidden = False
        elif action == "describe":
            entry.definition, entry.english = text, {text} - {""}
        elif action == "dismiss":
            self.apart.add((min(name, other), max(name, other)))
        elif other in entry.names:
            self.entries[other] = self.entries.pop(name)
        else:
            target = self.entries[self.head(other)]
            target.names |= self.entries.pop(name).names
            target.approved |= entry.approved
            target.definition = target.definition or entry.definition
            target.english |= entry.english

    def shown(self):
        return {head: entry.shown() for head, entry in self.entries.items()}


def shown(glossary):
    found = {name: ModelEntry({name}).shown() for name in NAMES if name not in glossary.spellings}
    for one in glossary.entries():
        found[one.text] = {one.text, *one.aliases}, one.status, one.definition, {*one.equivalents.get("en", ())}
    return found


def edited(glossary, edit):
    """A changed copy of a glossary, which has been through its stored form, and the record of the change."""
    editor = GlossaryEditor(
        msgspec.msgpack.decode(msgspec.msgpack.encode(glossary), type=Glossary), {n: n for n in NAMES}
    )
    edit(editor)
    editor.finish()
    return editor.glossary, GlossaryChange.between(glossary, editor.glossary)


ACTIONS = ["approve", "reject", "restore", "reset", "describe", "dismiss", "merge", "merge", "merge", "split"]
STEPS = st.tuples(
    st.sampled_from([*ACTIONS, "undo", "undo earlier"]), st.permutations(NAMES), st.sampled_from(["", "a", "b\nc", "d"])
)


@settings(max_examples=200, suppress_health_check=list(HealthCheck))
@given(st.lists(STEPS, min_size=8, max_size=30))
def test_random_decisions_and_undos_follow_a_simple_model(steps):
    glossary, model, history = Glossary(), Model(), []
    for action, (name, other, *_), text in steps:
        if action == "undo" and history:
            change, before, model = history.pop()
            glossary, _ = edited(glossary, lambda editor: editor.undo(change))  # noqa: B023
            assert (glossary, glossary.entries()) == (before, before.entries())
        elif action == "undo earlier" and history:
            check_undoing_out_of_order(glossary, *history[NAMES.index(name) % len(history)][:2])
        elif action in ACTIONS:
            name = model.head(name) if action == "merge" else name
            if name == other and action in ("merge", "dismiss"):
                continue
            more = {"into": other} if action in ("merge", "dismiss") else {}
            more |= {"definition": text, "equivalents": {"en": [text]}} if action == "describe" else {}
            decision, before = Decision(action, [name], **more), glossary
            glossary, change = edited(before, lambda editor: editor.decide(decision))  # noqa: B023
            history.append((change, before, deepcopy(model)))
            if action == "split":
                take_over_split(model, name, glossary)
            else:
                model.decide(action, name, other, text)
        assert (shown(glossary), glossary.apart) == (model.shown(), model.apart)


def take_over_split(model, name, glossary):
    """The model doesn't know what each part had before it was merged, so it reads the parts, and only those."""
    head = model.head(name)
    whole = model.entries.pop(head)
    parts = {part: one for part, one in shown(glossary).items() if part in whole.names}
    assert {name, head} <= parts.keys()
    assert set().union(*(names for names, *_ in parts.values())) == whole.names
    for part, (names, status, definition, english) in parts.items():
        approved = part in glossary.spellings and glossary.is_approved(part)
        model.entries[part] = ModelEntry(names, approved, status == "rejected", definition, english)


def check_undoing_out_of_order(glossary, change, before):
    """Either it is refused, or its entries are as before it and all others as they are now."""
    own = {*change.before, *change.after}
    try:
        undone, _ = edited(glossary, lambda editor: editor.undo(change))
    except UndoConflictError:
        assert any(glossary.spellings.get(key) != change.after.get(key) for key in own) or any(
            one.into in own and key not in own for key, one in glossary.spellings.items()
        )
        return
    expected = {head: one for head, one in shown(glossary).items() if head not in own}
    assert shown(undone) == expected | {head: one for head, one in shown(before).items() if head in own}


def entries(store):
    return read_glossary(store, "news").entries()


def change(store, action, term, **more):
    return editing.decide(store, "news", Decision(action, [term], **more)).change


def test_a_merged_term_has_its_aliases_approval_and_details_until_they_are_split(store):
    decide(store, "approve", LONG, definition="دولة", equivalents={"en": ["USA"]}, context="جملة", source="ص 3")
    decide(store, "describe", SHORT, equivalents={"en": ["US"]})
    before = entries(store)
    [merged] = decide(store, "merge", LONG, into=SHORT)
    assert merged == GlossaryEntry(SHORT, merged.key, "approved", [LONG], "دولة", {"en": ["US", "USA"]}, "جملة", "ص 3")
    decide(store, "split", LONG)
    assert entries(store) == before


def test_a_phrase_keeps_its_entry_when_one_of_its_words_is_merged(store):
    corpus = fill(store, ["إدارة ترمب. إدارة ترامب"])
    decide(store, "approve", "إدارة ترمب", definition="حكومته")
    decide(store, "merge", "ترمب", into="ترامب")
    [row] = corpus.terms(search="إدارة")
    assert [one.key for one in entries(store) if one.status == "approved"] == [row.key]
    found = corpus.term("إدارة ترامب")
    assert (found.status, found.definition, found.frequency) == ("approved", "حكومته", 2)
    assert [one.definition for one in decide(store, "reject", "إدارة ترامب")] == ["حكومته"]


def test_an_undo_leaves_later_changes_alone_or_is_refused(store):
    first, second = change(store, "approve", "النفط"), change(store, "approve", "الغاز")
    assert change(store, "approve", "الغاز") is None
    change(store, "describe", "الغاز", note="من زميل")
    with pytest.raises(UndoConflictError, match="الغاز"):
        editing.undo(store, "news", second)
    undone = editing.undo(store, "news", first)
    assert [(one.text, one.note) for one in entries(store)] == [("الغاز", "من زميل")]
    assert editing.undo(store, "news", first).change is None
    editing.undo(store, "news", undone.change)
    assert [one.status for one in entries(store)] == ["approved", "approved"]
    with pytest.raises(ChangeNotFoundError):
        editing.undo(store, "other", first)
    assert not store.has("other")


def test_an_import_is_undone_as_one_step(store):
    decide(store, "approve", "غوغل", definition="شركة")
    before = entries(store)
    given = [GlossaryEntry("جوجل", aliases=["غوغل"], definition="محرك بحث"), GlossaryEntry("النفط", status="rejected")]
    added = editing.add_entries(store, "news", given)
    assert editing.add_entries(store, "news", given).change is None
    editing.undo(store, "news", added.change)
    assert entries(store) == before


def test_a_cautious_merge_is_refused_if_the_target_is_hidden_or_nowhere(store):
    fill(store, ["النفط. الغاز. الذهب"])
    decide(store, "reject", "الغاز")
    for into, error in (("للغاز", MergeIntoRejectedError), ("الذهيب", MergeIntoUnknownError)):
        with pytest.raises(error):
            decide(store, "merge", "النفط", into=into, cautious=True)
    assert decide(store, "merge", "النفط", into="الذهب", cautious=True)[0].aliases == ["النفط"]


def test_any_written_form_finds_a_term_as_the_table_has_it(store):
    # A look-up reads names from the results, which only the real analyzer writes.
    text = "كأس العالم. كاس العالم. بطولة العالم. كأس العالم. أسعار النفط"
    store.commit([commit([Document(text, id="1")], [1], analyzer=None)])
    corpus = Explorer(store, "news")
    [row] = corpus.terms(search="لكأس العالم")
    assert [one.text for one in corpus.terms(search="العال", measure="frequency")] == ["كأس العالم", "بطولة العالم"]
    decide(store, "approve", "كأس العالم")
    found = corpus.term("لكأس العالم")
    assert (found.status, found.frequency) == ("approved", 3)
    assert (found.text, found.key, found.variants, found.related) == (row.text, row.key, row.variants, row.related)
    decide(store, "reject", "أسعار النفط")
    assert (corpus.term("وأسعار النفط").status, corpus.term("أسعار النفط").frequency) == ("rejected", 1)
    assert (corpus.term("سوق الذهب").status, corpus.term("سوق الذهب").frequency) == ("undecided", 0)
