"""A table of stems in the layout of CAMeL Morph, inflected into the stems that the tagger meets."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from mustalah.errors import InputError
from mustalah.readers import open_file, read_lines
from mustalah.tagging.words import strip_marks

KINDS = (
    "noun_prop", "adj", "adj_plural", "adj_comp", "perfect", "imperfect", "noun", "noun_num", "adj_num", "noun_quant",
    "adv", "pron", "pron_dem", "pron_rel", "prep", "conj", "conj_sub", "part", "abbrev",
)  # fmt: skip
NAME, ADJECTIVE, PLURAL_ADJECTIVE, COMPARATIVE, PERFECT, IMPERFECT = range(6)

# Each inflected stem, loosely spelled, with its kinds and lemmas.
StemLexicon = dict[str, list[tuple[int, str]]]

_WORD = re.compile("[ء-غف-ي]{1,20}")
_LOOSE = str.maketrans("أإآى", "اااي")
_ADJECTIVE_ENDINGS = ("", "ة", "ا", "ات", "ون", "ين", "ان", "تان", "تين", "و")
# The endings of a stem, by the condition that names its weak last letter.
_PERFECT_ENDINGS = {
    "": ("", "ت", "ا", "تا", "وا", "و", "نا", "تم", "ن"),
    "c-suff": ("ت", "نا", "تم", "ن"),
    "v-suff": ("", "ت", "ا", "تا", "وا", "و"),
    "#-ay": ("ى", "ت", "تا", "يا", "يت", "ينا", "وا", "و"),
    "#-aw": ("ا", "ت", "تا", "وت", "ونا", "وا", "و"),
    "#-iy": ("ي", "يت", "يا", "ينا", "وا"),
    "#-a>": ("أ", "أت", "أنا", "أوا", "ؤوا"),
    "#-A'": ("ء", "ءت", "ءوا", "ؤوا"),
    "#->ay": ("أى", "أت", "أيت", "أينا", "أوا"),
}
_IMPERFECT_ENDINGS = {
    "": ("", "ون", "وا", "و", "ان", "ا", "ن"),
    "c-suff": ("", "ن"),
    "#-iy": ("ي", "", "ون", "وا", "يان"),
    "#-aY": ("ى", "", "ون", "وا", "يان"),
    "#-uw": ("و", "", "ون", "وا", "وان"),
    "#-a>": ("أ", "أون", "ؤون", "أوا"),
    "#-}iy": ("ئ", "ئون"),
    "#-iy'": ("ء", "ئون"),
}
_NOMINAL_ENDINGS = {
    "#iy": ("", "ي", "ية", "يا", "يات", "يين", "ين", "ون", "يان"),
    "#A'": ("ء",),
    "#A'-w": ("ء", "وات"),
    "#aY-Ap-y": ("ى", "اة", "يات"),
    "#aA-Ap-y": ("ا",),
}


def loosen(text: str) -> str:
    """Merge the spellings that writers use for one another, but keep ة apart from the pronoun ه."""
    return text.translate(_LOOSE)


def read_stem_lexicon(path: Path) -> StemLexicon:
    with open_file(path) as file:
        lines = [line for _, line in read_lines(file, str(path))]
    rows = csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
    if missing := {"stem", "lemma", "pos"} - set(rows.fieldnames or ()):
        raise InputError(f"{path} is not a stem lexicon: its header lacks {', '.join(sorted(missing))}")
    lexicon: StemLexicon = defaultdict(list)
    for row in rows:
        row["stem"], row["lemma"] = strip_marks(row["stem"]), strip_marks(row["lemma"])
        for kind, stem in _inflect(row) if _WORD.fullmatch(row["stem"]) and _WORD.fullmatch(row["lemma"]) else ():
            if (kind, row["lemma"]) not in (found := lexicon[loosen(stem)]):
                found.append((kind, row["lemma"]))
    return dict(lexicon)


def _inflect(row: dict[str, str]) -> Iterator[tuple[int, str]]:
    stem, pos, sheet = row["stem"], row["pos"], row.get("sheet", "")
    conditions = f"{row.get('cond_s', '')} {row.get('cond_t', '')}".split()

    def endings(table: dict[str, tuple[str, ...]], usual: tuple[str, ...]) -> tuple[str, ...]:
        return next((table[condition] for condition in conditions if condition in table), usual)

    if pos == "noun_prop":
        yield NAME, row["lemma"]
    elif pos == "verb" and sheet.endswith("IV"):
        for ending in endings(_IMPERFECT_ENDINGS, _IMPERFECT_ENDINGS[""]):
            yield from ((IMPERFECT, person + "أ" * (">-#" in conditions) + stem + ending) for person in "يتنأ")
    elif pos == "verb" and not sheet.endswith("CV"):
        yield from ((PERFECT, stem + ending) for ending in endings(_PERFECT_ENDINGS, _PERFECT_ENDINGS[""]))
    elif pos == "adj" and "MS" in conditions and stem != row["lemma"]:
        yield from ((PLURAL_ADJECTIVE, stem + ending) for ending in endings(_NOMINAL_ENDINGS, ("",)))
    elif pos == "adj":
        yield from ((ADJECTIVE, stem + ending) for ending in endings(_NOMINAL_ENDINGS, _ADJECTIVE_ENDINGS))
    elif pos == "adj_comp":
        yield from ((COMPARATIVE, stem + ending) for ending in endings(_NOMINAL_ENDINGS, ("",)))
    elif pos in ("noun_num", "adj_num"):
        yield from ((KINDS.index(pos), stem + ending) for ending in ("", "ة", "ون", "ين"))
    elif kind := next((kind for kind in (pos, pos.partition("_")[0]) if kind in KINDS), None):
        yield KINDS.index(kind), stem
