import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.search.queries import And, Condition, Near, Not, Or, QueryError, conditions, keep_readable, parse

OIL, GAS, COAL = (Condition("term", word) for word in ("النفط", "الغاز", "الفحم"))


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("النفط", OIL),
        ("النفط الغاز", And((OIL, GAS))),
        ("النفط OR الغاز AND الفحم", Or((OIL, And((GAS, COAL))))),
        ("(النفط or الغاز)and الفحم", And((Or((OIL, GAS)), COAL))),
        ("النفط NOT الغاز OR الفحم", Or((And((OIL, Not(GAS))), COAL))),
        ("NOT NOT النفط", Not(Not(OIL))),
        ("النفط أو الغاز و ليس الفحم", Or((OIL, And((GAS, Not(COAL)))))),
        ("النفط \u200eOR\u200f\u00a0الغاز\n", Or((OIL, GAS))),
        ('"القطاع   الخاص"', Condition("term", "القطاع الخاص")),
        ("«القطاع الخاص»", Condition("term", "القطاع الخاص")),
        ("“OR”", Condition("term", "OR")),
        ("كوفيد-19", Condition("term", "كوفيد-19")),
        ("Topic: sport", Condition("topic", "sport")),
        ('مصدر:"وكالة (أ) OR ب"', Condition("source", "وكالة (أ) OR ب")),
        ("2030", Condition("term", "2030")),
        ("title:~النفط", Condition("title", "النفط", True)),
        (
            "عنوان:(النفط OR (~الغاز)) الفحم",
            And((Or((Condition("title", "النفط"), Condition("title", "الغاز", True))), COAL)),
        ),
        ("NOT النفط near/5 (الغاز OR الفحم)", Not(Near((OIL,), (GAS, COAL), 5))),
        ("النفط قرب/٢ الغاز NEAR/0 الفحم", And((Near((OIL,), (GAS,), 2), Near((GAS,), (COAL,), 0)))),
        ("source:https://news.example/a", Condition("source", "https://news.example/a")),
    ],
)
def test_a_query_is_read_as_people_type_it(text, tree):
    assert parse(text) == tree


@pytest.mark.parametrize(
    ("marked", "fault"),
    [
        ("▸", "a term is missing"),
        ("النفط AND▸", "a term is missing after AND"),
        ("النفط OR ▸OR الغاز", "a term is missing after OR"),
        ("▸AND النفط", "a term is missing before AND"),
        ("النفط (▸)", "a term is missing after ("),
        ("النفط ▸(الغاز OR (الفحم)", "never closed"),
        ("النفط▸) الغاز", "closes none"),
        ('😀نفط ▸"القطاع الخاص', "quote is never closed"),
        ('النفط "▸"', "a term is missing"),
        ("النفط topic:▸", "a topic is missing"),
        ("title:(النفط OR ▸place:تونس)", "one field"),
        ("النفط ▸author:الغاز", "the fields are"),
        ("اقت▸*اد", "only wildcard"),
        ("اقتصاد▸?", "only wildcard"),
        ("▸الم*", "at least 2 letters"),
        ("source:wi▸*", "named in full"),
        ("النفط▸~2", "write NEAR/5"),
        ('"النفط الغاز"▸~5', "write NEAR/5"),
        *((f"النفط ▸{word} الغاز", "the operators are") for word in ("NEAR", "NEAR/x", "ONEAR/3", "W/5", "XOR", "a^2")),
        ("النفط ▸BEFORE/3 الغاز", "the operators are"),
        ("النفط ▸NEAR/101 الغاز", "at most 100 words"),
        ("النفط NEAR/5▸", "a term is missing after NEAR"),
        ("النفط ▸NEAR/5 (الغاز الفحم)", "each side of NEAR"),
        ("النفط ▸NEAR/5 topic:sport", "each side of NEAR"),
        ("النفط ▸-الغاز", "write NOT"),
        ("النفط▸، الغاز", "write OR"),
        ("النفط ▸&& الغاز", "write AND"),
        ("▸'القطاع الخاص'", "quotes are double"),
        ("رؤية ▸%", "a word or a number"),
        ('"▸' + "كلمة " * 201 + '"', "at most 1,000 characters"),
        ("(" * 16 + "▸" + "(" * 2000 + "النفط", "at most 16 deep"),
        ("NOT " * 16 + "▸NOT النفط", "at most 16 deep"),
        ("نفط " * 200 + "▸غاز", "at most 200 terms"),
        (" " * 4000 + "▸" + "(" * 10**6, "at most 4,000 characters"),
    ],
    ids=lambda value: value[:20],
)
def test_a_malformed_query_is_refused_at_the_place(marked, fault):
    with pytest.raises(QueryError) as refusal:
        parse(marked.replace("▸", ""))
    assert refusal.value.offset == marked.index("▸")
    assert f"at character {marked.index('▸') + 1}: " in str(refusal.value)
    assert fault in str(refusal.value)
    assert len(str(refusal.value)) < 200


@given(
    st.lists(
        st.sampled_from([*'()"«: -*~\u200f\ud800\0', "NEAR/1", "AND", "OR", "NOT", "نفط", "topic", "7"])
        | st.text(max_size=2)
    )
)
def test_any_text_is_a_query_or_is_refused_inside_it(pieces):
    text = "".join(pieces)
    try:
        found, offset = list(conditions(parse(text))), 0
    except QueryError as error:
        found, offset = None, error.offset
    assert found != []
    assert 0 <= offset <= len(text)


@pytest.mark.parametrize(
    ("saved", "read"),
    [
        ("النفط OR XOR", 'النفط OR "XOR"'),
        ("term:W/5 OR NEAR/5", 'term:"W/5" OR "NEAR/5"'),
        ("النفط NEAR/5 الغاز", "النفط NEAR/5 الغاز"),
    ],
)
def test_a_query_saved_before_the_operators_still_parses(saved, read):
    assert keep_readable(saved) == read
    assert parse(read)
