"""The features' names, in the order of a row. Each is also an attribute of this module, whose value is its column."""

from mustalah.keyphrases.features.surroundings import SURROUNDINGS
from mustalah.keyphrases.knowledge import PHRASE_STATISTICS, WORD_STATISTICS, WORDING_MODELS
from mustalah.results import ENTITY_TYPES

# How many components of a phrase's vector are features in their own right.
MEANING_COMPONENTS = 12
NEIGHBOURS = ("longer_after", "longer_before", "shorter_after", "shorter_before")
PER_WORD = ("frequency", "tf_idf", "in_title", "is_name", "chosen_rate", "rarity", "burstiness", "topical")

SCREENING = (
    "long_text_frequency", "long_text_first_place", "long_text_heading", "term_frequency", "first_occurrence", "tf_idf",
    "first_place", "in_title", "opening_phrase", "is_heading", "first_quoted", "document_length", "length",
    "single_word", "whole_count", "starts_phrase", "ends_phrase", "compound", "apposition", "first_is_name",
    "last_is_name", "first_is_adjective", "first_word_frequency", "last_word_frequency",
    *(f"usual_{name}" for name in PHRASE_STATISTICS),
    "seen_before", "chosen_before", "assigned_before", "chosen_rate", "chosen_rate_prominent",
)  # fmt: skip
RELATIVE = ("term_frequency", "tf_idf", "whole_count")
AVERAGED = ("seen_before", "chosen_before", "usual_log_documents", "first_is_name")
_STANDING = (
    "screening_rank", "screening_gap", "frequency_is_one", "two_words", "usual_unknown",
    *(f"relative_{name}" for name in RELATIVE), *(f"document_{name}" for name in AVERAGED),
)  # fmt: skip
_OCCURRENCES = (
    *(f"share_{name}" for name in (*SURROUNDINGS, "quoted", "heading")),
    "sentence_count", "opening_count", "lead_count", "early_count", "heading_count", "short_line_count",
    "first_place_in_text", "first_in_text_before_pronoun", "first_in_text_before_gloss", "first_in_text_before_mark",
    "last_occurrence", "spread", "left_variety", "right_variety", "has_title",
)  # fmt: skip
_NESTING = (
    "c_value", "longer_phrases", "share_in_longer", "share_of_shorter", "longer_score", "shorter_score",
    *(f"{other}_{what}" for other in NEIGHBOURS for what in ("exists", "elsewhere", "here", "taken")),
)  # fmt: skip
_WORDS = (
    *(f"{how}_word_{name}" for how in ("mean", "least", "most") for name in PER_WORD),
    *(f"{edge}_word_usual_{name}" for edge in ("first", "last") for name in WORD_STATISTICS),
    "first_word_chosen_rate", "last_word_chosen_rate", "first_word_seen", "first_is_inflected", "last_is_adjective",
    "last_is_number", "latin", "topic_fit", *(f"meaning_{number}" for number in range(MEANING_COMPONENTS)),
)  # fmt: skip
_WORDING = tuple(f"{model}_{how}" for how in ("first", "mean", "most", "total") for model in WORDING_MODELS)
_NAMED = (
    *(f"named_{kind}" for kind in ENTITY_TYPES), *(f"named_tail_{kind}" for kind in ENTITY_TYPES[:3]),
    "named_head", "named_whole", "named_piece", "named_in_full", "named_salience", "named_mentions",
    "named_in_headline", "named_inner_mentions",
)  # fmt: skip
_RIVALS = (
    "reranker_score", "rival_rank", "document_chances", "rival_at_mean", "rival_at_least", "rival_at_most",
    "rival_of_head", "rival_of_tail", "rival_of_every_word", "rival_of_any_word", "rival_of_name",
)  # fmt: skip
NAMES = SCREENING + _STANDING + _OCCURRENCES + _NESTING + _WORDS + _WORDING + _NAMED + _RIVALS


def __getattr__(name: str) -> int:
    if name not in NAMES:
        raise AttributeError(f"no feature is called {name!r}")
    return NAMES.index(name)
