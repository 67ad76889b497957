"""The story model: how much each word says about its article's event, and when articles are one story or one text."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from msgspec import Struct, structs

from mustalah.columns import Floats
from mustalah.errors import ModelError
from mustalah.model_files import find_part, load_part, make_part, save_part

PART, FORMAT = "stories", 1

WORD_FEATURES = (
    "bias", "frequency", "title", "position", "length", "rarity", "burstiness", "lead", "topical", "unknown",
    "person", "organisation", "place", "other_name", "verb", "adjective", "number", "latin",
)  # fmt: skip
# The lists of weighted keys that a document keeps, with their lengths.
ASPECTS = {"words": 48, "lead": 14, "keyphrases": 10, "names": 10, "countries": 4}
# Stories leave out the keyphrases, which depend on what a corpus held when the document came.
COMPARED = ("words", "lead", "names", "countries", "meaning")
STORY_FEATURES = (
    *(f"mean {aspect}" for aspect in COMPARED), "centroid words", "centroid meaning", "who and what",
    "gap", "crowd", "smaller size", "larger size", "merge", "bias",
)  # fmt: skip
REPRINT_FEATURES = ("bias", "resemblance", "containment", "opening", "words", "same source", "gap")


class StoryDecisions(Struct):
    """The weights of the log-odds that two groups are one story, and that a document is a reprint."""

    story: Floats
    reprint: Floats


@dataclass(frozen=True)
class StoryModel:
    """The logarithm of a word's weight comes from its features, through one `hidden` layer."""

    hidden: Floats
    output: Floats
    decisions: StoryDecisions

    @classmethod
    def load(cls, folder: Path | None) -> "StoryModel":
        arrays = load_part(folder, PART, FORMAT).arrays
        width = np.size(arrays.get("output", ()))
        shapes = {
            "hidden": (len(WORD_FEATURES), width),
            "output": (width,),
            "story": (len(STORY_FEATURES),),
            "reprint": (len(REPRINT_FEATURES),),
        }
        # The kernel checks no bounds, and a model may come from anywhere.
        if {name: one.shape for name, one in arrays.items() if np.isfinite(one).all()} != shapes:
            raise ModelError("the model's stories part is damaged: its weights don't fit together")
        hidden, output, *decisions = (np.ascontiguousarray(arrays[name], np.float32) for name in shapes)
        return cls(hidden, output, StoryDecisions(*decisions))

    def save(self, folder: Path) -> None:
        arrays = {"hidden": self.hidden, "output": self.output, **structs.asdict(self.decisions)}
        save_part(folder, PART, make_part(arrays), FORMAT)

    def word_weights(self, features: Floats) -> Floats:
        """`features` has a row for each of `WORD_FEATURES`."""
        return np.asarray(np.exp((self.output @ np.maximum(self.hidden.T @ features, 0)).clip(-20, 20)))


def story_model(folder: Path | None = None) -> StoryModel:
    """The folder's model, or else the bundled one. It is read again only if the file has changed."""
    path = find_part(folder, PART)
    return _load_once(folder, path and path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load_once(folder: Path | None, _changed: int | None) -> StoryModel:
    return StoryModel.load(folder)
