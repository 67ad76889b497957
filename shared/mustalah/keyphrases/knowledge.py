"""The ranker's stored statistics: how phrases behave in general, and which were chosen before."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from mustalah.columns import Array, Floats, Hashes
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
        self.version = self.version or self._part().version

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
