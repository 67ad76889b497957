"""What the ranker knows before it sees a document: how phrases behave in general, and which were chosen before."""

from dataclasses import dataclass
from pathlib import Path

from mustalah.key_index import KeyTable
from mustalah.model_files import Part, load_part, make_part, save_part

BACKGROUND, BACKGROUND_FORMAT = "background", 1
_TABLES = ("phrases", "words", "vectors")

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


class Background:
    """Statistics of unlabelled text: of phrases by key, and of words by lemma, with their latent semantic vectors."""

    def __init__(self, part: Part) -> None:
        self._part, self.version = part, part.version
        self.documents: int = part.settings["documents"]
        self.phrases, self.words, self.vectors = (KeyTable.from_arrays(part.arrays, name) for name in _TABLES)

    @classmethod
    def of(cls, documents: int, *tables: KeyTable) -> "Background":
        named = (table.to_arrays(name) for name, table in zip(_TABLES, tables, strict=True))
        return cls(make_part({key: array for arrays in named for key, array in arrays.items()}, documents=documents))

    @classmethod
    def load(cls, folder: Path | None) -> "Background":
        return cls(load_part(folder, BACKGROUND, BACKGROUND_FORMAT))

    def save(self, folder: Path) -> None:
        save_part(folder, BACKGROUND, self._part, BACKGROUND_FORMAT)


@dataclass(frozen=True)
class Memory:
    """How often each phrase, and each lemma, was seen and was chosen in labelled documents."""

    phrases: KeyTable
    words: KeyTable
