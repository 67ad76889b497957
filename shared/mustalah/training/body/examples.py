"""Labelled texts: real ones, and ones composed of written boilerplate and real bodies."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from mustalah.body.model import BODY, CREDIT, NOTICE, TEASER
from mustalah.errors import InputError

LABEL_OF_KIND = {
    "body": BODY, "dateline": CREDIT, "byline": CREDIT, "credit": CREDIT, "teaser": TEASER,
    "caption": NOTICE, "follow": NOTICE, "footer": NOTICE,
}  # fmt: skip

# How often each place in a composed text gets something written, and how many things at most.
_PLACES = {"title": (0.2, 1), "above": (0.15, 2), "opening": (0.55, 1), "middle": (0.35, 2), "closing": (0.5, 3)}
_FLATTENED, _LONGEST_BODY = 0.45, 7
_SLOT, _CHOICE = re.compile(r"\{([\w ]+)\}"), re.compile(r"<([^<>]*)>")
_SENTENCE_END = re.compile(r"\s*\n\s*|(?<=\w\w[.؟]) +|(?<=\w\w \.) +(?=\D)")


class LabelledText(NamedTuple):
    """A text, and the start, end and label of each span of it that is boilerplate."""

    text: str
    spans: list[tuple[int, int, int]]

    def body(self) -> str:
        edges = [0, *(edge for start, end, _ in sorted(self.spans) for edge in (start, end)), len(self.text)]
        return "\n".join(self.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)).strip()


class Grammar:
    """Written examples in sections. `{name}` stands for a line of that section, `<a|b>` for a choice, ¶ for a break.

    A section such as `[opening dateline]` gives a place and a kind. `drawn` has sections taken from real documents.
    """

    def __init__(self, lines: Iterable[str], drawn: Mapping[str, Sequence[str]], random: Random) -> None:
        self._sections, self._random = defaultdict(list, {name: list(found) for name, found in drawn.items()}), random
        self._placed: dict[str, list[tuple[str, int]]] = defaultdict(list)
        self._drawn, name = set(drawn), ""
        for line in map(str.strip, lines):
            if line.startswith("[") and line.endswith("]") and line.isascii():
                name = line[1:-1]
            elif line and not line.startswith("//"):
                *places, kind = name.split() or [""]
                for place in places if kind in LABEL_OF_KIND else ():
                    self._placed[place].append((line, LABEL_OF_KIND[kind]))
                self._sections[name] += line.split(" ; ")

    def compose(self, bodies: Sequence[str], count: int) -> Iterator[LabelledText]:
        """Texts of a few real sentences each, with written parts around and among them."""
        random = self._random
        for _ in range(count):
            opening = self._written("opening")
            parts = self._real(bodies, random.randint(1, _LONGEST_BODY), bool(opening))
            for part in self._written("middle"):
                parts.insert(random.randint(1, max(len(parts) - 1, 1)), part)
            yield self._join([*self._written("above"), *opening, *parts, *self._written("closing")])

    def openings(self, bodies: Sequence[str], count: int) -> Iterator[LabelledText]:
        """Texts with nothing written after their start, where a mistake matters most and styles vary most."""
        for _ in range(count):
            written = self._written("opening")
            yield self._join([*self._written("title"), *written, *self._real(bodies, 2, bool(written))])

    def alone(self, count: int) -> Iterator[LabelledText]:
        """Short texts that are all body, such as a headline or a list of terms."""
        for line, _ in self._random.choices(self._placed["alone"], k=count) if self._placed["alone"] else ():
            yield LabelledText(self._expand(line).replace("¶", "\n"), [])

    def listed_words(self, section: str) -> str:
        """The section's entries that are one word."""
        return " ".join(entry for entry in self._sections[section] if entry.isalpha())

    def _real(self, bodies: Sequence[str], count: int, is_lead: bool) -> list[tuple[str, int]]:
        """Some sentences of a body. Later ones open in more ways than leads do, unless they continue the one before."""
        sentences = _SENTENCE_END.split(self._random.choice(bodies))
        start = 0 if self._random.random() < (0.95 if is_lead else 0.3) else self._random.randrange(len(sentences))
        start *= not sentences[start].startswith("و")
        return [(text, BODY) for text in sentences[start : start + count]]

    def _written(self, place: str) -> list[tuple[str, int]]:
        chance, most = _PLACES[place]
        if not self._placed[place] or self._random.random() > chance:
            return []
        count = min(self._random.randint(1, most), self._random.randint(1, most))
        return [(self._expand(line), label) for line, label in self._random.choices(self._placed[place], k=count)]

    def _join(self, parts: list[tuple[str, int]]) -> LabelledText:
        """A part that ends in ~ runs on into the next. Others end their line, unless the text has lost its breaks."""
        line_break = " " if self._random.random() < _FLATTENED else "\n"
        text, spans = "", []
        for part, label in parts:
            written = part.removesuffix("~").replace("¶", line_break)
            if label != BODY:
                spans.append((len(text), len(text) + len(written), label))
            text += written + (" " if part.endswith("~") else line_break)
        return LabelledText(text.rstrip(), spans)

    def _expand(self, line: str) -> str:
        while _CHOICE.search(line):
            line = _CHOICE.sub(lambda choice: self._random.choice(choice[1].split("|")), line)
        return _SLOT.sub(self._fill, line)

    def _fill(self, slot: re.Match[str]) -> str:
        if not (lines := self._sections[slot[1]]):
            raise InputError(f"the examples use {slot[0]}, but neither they nor the documents have any")
        line = self._random.choice(lines)
        return line if slot[1] in self._drawn else self._expand(line)
