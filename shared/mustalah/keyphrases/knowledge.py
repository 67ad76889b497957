"""The ranker's stored statistics: how phrases behave in general, and which were chosen before."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from mustalah.columns import Array, Floats, Hashes, lookup_table
from mustalah.errors import ModelError
from mustalah.key_index import KeyTable
from mustalah.model_files import PartArrays, load_part, make_part, save_part

BACKGROUND, BACKGROUND_FORMAT = "background", 1

# The columns of the background's tables. Each is a byte: a share of 255, or a logarithm in steps of 1/LOG_STEPS.
LOG_STEPS = 20
PHRASE_STATISTICS = (
    "log_documents",
    "burstiness",
    "lead",
    "topical",
    "quoted",
    "ends_phrase",
    "starts_phrase",
    "definite",
)
WORD_STATISTICS = ("log_documents", "burstiness", "lead", "topical", "quoted", "name", "definite", "heads_genitive")
VECTOR_STEP = 16

# The columns of the memory's tables, each a number of labelled documents.
PHRASE_COUNTS = ("seen", "chosen", "prominent", "chosen_prominent", "assigned")
WORD_COUNTS = ("seen", "chosen", "chosen_first", "chosen_last")

# The columns and rows of the weights of wording.
WORDING_MODELS, WORDING_SLOTS = ("wording", "boundary"), 2**18


@dataclass
class Background:
    """Statistics of unlabelled text: of phrases by key, and of words by lemma, with their latent semantic vectors."""

    documents: int
    phrases: KeyTable
    words: KeyTable
    vectors: KeyTable
    version: str = ""

    def __post_init__(self) -> None:
        _check_widths((self.phrases, PHRASE_STATISTICS), (self.words, WORD_STATISTICS))
        self.version = self.version or self._part().version

    @cached_property
    def padded_vectors(self) -> Array:
        """With zeros after each, up to a multiple of VECTOR_STEP."""
        values = self.vectors.padded_values
        missing = -values.shape[1] % VECTOR_STEP
        return np.pad(values, ((0, 0), (0, missing))) if missing else values

    @classmethod
    def load(cls, folder: Path | None) -> "Background":
        part = load_part(folder, BACKGROUND, BACKGROUND_FORMAT)
        phrases, words, vectors = (KeyTable.from_arrays(part.arrays, name) for name in ("phrases", "words", "vectors"))
        return cls(part.settings["documents"], phrases, words, vectors, part.version)

    def save(self, folder: Path) -> None:
        save_part(folder, BACKGROUND, self._part(), BACKGROUND_FORMAT)

    def _part(self) -> PartArrays:
        arrays = self.phrases.to_arrays("phrases") | self.words.to_arrays("words") | self.vectors.to_arrays("vectors")
        return make_part(arrays, documents=self.documents)


@dataclass(frozen=True)
class PhraseMemory:
    """How often each phrase, and each lemma, was seen and was chosen in labelled documents."""

    phrases: KeyTable
    words: KeyTable
    # A hash of each of those documents' text, so that none is learnt twice.
    documents: Hashes

    @cached_property
    def phrase_features(self) -> Floats:
        """For each padded row of `phrases`, the features from `seen_before` to `chosen_rate_prominent`."""
        _check_widths((self.phrases, PHRASE_COUNTS))
        seen, chosen, prominent, chosen_prominent, assigned = self.phrases.padded_values.T.astype(np.float32, order="C")
        rates = (chosen + 0.03) / (seen + 1), (chosen_prominent + 0.1) / (prominent + 1)
        return lookup_table(np.vstack([np.log1p([seen, chosen, assigned]), np.log(rates)]).T)

    @cached_property
    def word_features(self) -> Floats:
        """For each padded row of `words`, the logarithms of how often it was seen, and of each other count's rate."""
        _check_widths((self.words, WORD_COUNTS))
        counts = self.words.padded_values.astype(np.float32)
        return np.hstack([np.log1p(counts[:, :1]), np.log((counts[:, 1:] + 0.05) / (counts[:, :1] + 1))])


def _check_widths(*tables: tuple[KeyTable, tuple[str, ...]]) -> None:
    """Kernels check no bounds, and a model may come from anywhere."""
    if any(table.values.shape != (len(table.keys), len(columns)) for table, columns in tables):
        raise ModelError("the model's statistics of phrases are damaged")


def no_wording() -> Floats:
    return np.zeros((WORDING_SLOTS, len(WORDING_MODELS)), np.float32)


def background_documents(keys: Array) -> tuple[Array, int]:
    """In how many of the bundled background's documents each key occurs, and how many it has."""
    background = bundled_background()
    logs = background.phrases.look_up(keys.view(np.uint64))[:, PHRASE_STATISTICS.index("log_documents")]
    return np.minimum(np.expm1(logs / LOG_STEPS), background.documents), background.documents


@cache
def bundled_background() -> Background:
    return Background.load(None)
