"""What speaks for or against a run of words as the term of a cue. Each feature is a short text."""

import math
import re
import unicodedata
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from mustalah.lexicon.english import english_for
from mustalah.lexicon.languages import language_named
from mustalah.lexicon.stop_words import STOP_WORDS
from mustalah.lexicon.word_classes import EXPLAINING_CLASSES, TERM_CLASSES
from mustalah.tagging.protocol import ADJ, ARTICLE, CONJUNCTION, NOUN, PARTICLE, PRONOUN, PROPN, UPOS, VERB, X
from mustalah.termbase.cues import Cue, introduces_definition, is_abbreviation, opens_sentence
from mustalah.termbase.words import BatchWords
from mustalah.text.letters import ARABIC, DIGIT, LATIN
from mustalah.text.tokens import LINE_START, SENTENCE_START

_CLASS_OF = {word: name for name, words in {**TERM_CLASSES, "stop": STOP_WORDS}.items() for word in words}
_ROLE_OF = {word: name for name, words in EXPLAINING_CLASSES.items() for word in words}
_MARKS = str.maketrans("«»“”'[{]},–—|", '"""""(())،--:')
# Consonants that stand for each other in a transliteration.
_SOUNDS = str.maketrans(
    "بپفڤتطثدضذسصزظشچجغگقكخلمنر" "bpfvtdszcjgqklmnr", "bbfftttdddsssssskkkkkklmnr" "bbfftdsskkkkklmnr"
)  # fmt: skip
_DIGRAPHS = {"ph": "f", "sh": "s", "ch": "s", "x": "ks", "ce": "s", "ci": "s", "cy": "s", "tio": "s"}
_COMBINING = re.compile(
    "^(?:hyper|hypo|anti|micro|macro|poly|multi|inter|pre|non|bio|electro|photo|tele|cardio|neuro|osteo)(?=...)"
    "|(?:emia|itis|osis|ology|pathy|graphy|scopy|ectomy|therapy|uria|oma|gram|meter|ware)$"
)
_SMALL_WORDS = frozenset(["of", "the", "and", "for", "in", "on", "to", "de", "la", "a", "an"])


class ForeignTerm(NamedTuple):
    """A gloss as its terms are compared with it. `size` is how many words it has or stands for."""

    spellings: list[str]
    shape: str
    size: int
    learned: int
    letters: int
    sounds: str
    words: list[str]
    initials: str


class CueFeatures:
    """The features of a cue, and those of the start, the end and the whole of any of its terms."""

    def __init__(self, text: BatchWords, cue: Cue) -> None:
        self._text, self._cue, self._foreign = text, cue, _foreign_term(text, cue) if cue.glosses else None
        self._shape = self._foreign.shape if self._foreign else cue.name

    def shared(self) -> list[str]:
        text, cue, foreign = self._text, self._cue, self._foreign
        own = _of_gloss(text, cue, foreign.spellings, foreign.shape) if foreign else _of_definition(text, cue)
        return ["bias", f"cue {self._shape}", *own]

    def start(self, first: int) -> Iterator[str]:
        yield from _start(self._text, self._cue, first)
        if self._foreign:
            yield from _translated_start(self._text, self._cue, first, self._foreign)

    def end(self, last: int) -> Iterator[str]:
        return _end(self._text, self._cue, last, self._shape)

    def whole(self, first: int, last: int) -> Iterator[str]:
        text, cue, foreign = self._text, self._cue, self._foreign
        own = _agreement(text, first, last, foreign) if foreign else _defined(text, cue, first, last)
        return chain(_whole(text, cue, first, last), own)


def _foreign_term(text: BatchWords, cue: Cue) -> ForeignTerm:
    first, last = cue.glosses[0]
    spellings = [text.spelling(at) for at in range(first, last + 1) if text.kinds[at] in (LATIN, DIGIT)]
    parts = (part for word in spellings for part in re.split("(?<=[a-z])(?=[A-Z][a-z])", word))
    words = [part for part in parts if part.lower() not in _SMALL_WORDS or len(spellings) == 1] or spellings
    short = [word.removesuffix("s").lower() for word in words if is_abbreviation(word) and len(word) < 7]
    full = [word.lower() for word in words if not (is_abbreviation(word) and len(word) < 7)]
    # One learned word, such as hypoglycemia, may take several.
    learned, initials = sum(len(_COMBINING.findall(word)) for word in full), "".join(short)
    sizes = len(full) + len(initials), learned, len("".join(spellings))
    return ForeignTerm(spellings, _shape(spellings), *sizes, _sounds(" ".join(spellings)), full, initials)


def _word(text: BatchWords, cue: Cue, token: int) -> str:
    """An Arabic word's stem, a mark, or the kind of any other token."""
    if not cue.low <= token < cue.high:
        return "."
    if (kind := text.kinds[token]) == ARABIC:
        return text.stem(token)
    return "L" if kind == LATIN else "9" if kind == DIGIT else text.words[token].translate(_MARKS)


def _tag(text: BatchWords, cue: Cue, token: int) -> str:
    if cue.low <= token < cue.high and text.kinds[token] == ARABIC:
        return f"{UPOS[text.tags[token]]}{text.clitics[token] & (ARTICLE | PRONOUN)}"
    return _word(text, cue, token)


def _gap(text: BatchWords, cue: Cue, start: int, end: int) -> list[str]:
    """What stands between a term and its cue. A whole bracket counts as one mark, and a language's name as none."""
    words = [_word(text, cue, at) for at in range(start, end) if not language_named(text.words[at])]
    if len(words) < 2:
        return [word for word in words if word != '"']
    gap = re.sub(r"L( [-.L9/])*", "L", re.sub(r"\( [^()]* \)", "()", " ".join(words)))
    return [word for word in gap.replace("( لغه", "(").replace("( :", "(").split() if word != '"']


def _gap_features(gap: list[str], shape: str, side: str) -> Iterator[str]:
    pattern = "".join("w" if word > "\u0620" and word.isalpha() else word for word in gap)
    yield from (f"{side} gap {pattern}", f"{side} gap {pattern} {shape}", f"{side} gap words {pattern.count('w')}")
    yield from (f"{side} gap has {word}" for word in gap)


def _start(text: BatchWords, cue: Cue, first: int) -> Iterator[str]:
    is_opening, clitics = opens_sentence(text, first, cue.low), text.clitics[first] & (CONJUNCTION | PARTICLE)
    stem, tag = text.stem(first), _tag(text, cue, first)
    before = "^" if text.flags[first] & SENTENCE_START else _word(text, cue, first - 1)
    before_tag = "^" if before == "^" else _tag(text, cue, first - 1)
    yield from (f"first {stem}", f"first {tag}", f"first is {_CLASS_OF.get(stem)}", f"clitics {clitics}")
    yield from (f"after {before}", f"after {before_tag}", f"after {before_tag} {tag} {clitics > 0}")
    yield from (f"after a {_CLASS_OF.get(before)}", f"opens {is_opening} {cue.name}", f"first {stem} {tag}")
    yield from (f"first role {_ROLE_OF.get(stem)} {first > cue.last}", f"after role {_ROLE_OF.get(before)}")
    if text.flags[first] & LINE_START:
        yield f"opens line {cue.name}"
    if pair := text.phrases.get((first - 1, first)):
        yield f"splits {min(pair.mentions, 2)} {int(pair.documents).bit_length() // 2}"
    if first > cue.last:
        yield from _gap_features(_gap(text, cue, cue.last + 1, first), cue.name, "right")
        yield f"right {cue.name} {clitics & PARTICLE}"
    elif cue.kind == "definition":
        yield f"opens {is_opening} {text.words[cue.first][0] in 'وف'} {before in ('ان', '،')}"


def _end(text: BatchWords, cue: Cue, last: int, shape: str) -> Iterator[str]:
    stem, following = text.stem(last), _word(text, cue, last + 1)
    yield from (f"last {stem}", f"last {_tag(text, cue, last)}", f"last is {_CLASS_OF.get(stem)}")
    if last < cue.first:
        gap = _gap(text, cue, last + 1, cue.first)
        yield from _gap_features(gap, shape, "left")
        if "(" in text.words[last + 1 : last + 2] and LATIN in text.kinds[last + 1 : cue.first]:
            yield f"left glossed {cue.kind}"
        if gap:
            yield f"left before {_tag(text, cue, last + 1)} {_CLASS_OF.get(following)}"
        if cue.kind == "gloss":
            yield f"left {' '.join(gap[-1:])} {_tag(text, cue, last)}"
    else:
        yield from (f"before {following}", f"before {_tag(text, cue, last + 1)}", f"before {following} {cue.name}")
        yield from (f"before role {_ROLE_OF.get(following)}", f"last role {_ROLE_OF.get(stem)}")
        link = text.clitics[min(last + 1, cue.high - 1)] & (CONJUNCTION | PARTICLE)
        yield f"before {_tag(text, cue, last)} {_tag(text, cue, last + 1)} {link}"
        yield from (f"two before {_word(text, cue, last + 2)}", f"before phrase {text.phrase_flags(last, last + 1)}")
        yield f"before as {introduces_definition(text, last + 1, cue.high)} {cue.name}"


def _whole(text: BatchWords, cue: Cue, first: int, last: int) -> Iterator[str]:
    flags, inside = text.phrase_flags(first, last), range(first + 1, last + 1)
    around = _word(text, cue, first - 1) + _word(text, cue, last + 1)
    yield from (f"length {last - first}", f"phrase {flags if flags is None else flags & 3}", f"flags {flags}")
    if phrase := text.phrases.get((first, last)):
        yield f"mentions {min(phrase.mentions.bit_length(), 3)} {last > first}"
        yield f"known {int(phrase.documents).bit_length() // 2} {last > first}"
    yield (
        f"enclosed {around}"
        if around in ('""', "()")
        else f"quotes {sum(_word(text, cue, at) == chr(34) for at in inside)}"
    )
    yield f"links {sum(text.clitics[at] & (CONJUNCTION | PARTICLE) > 0 for at in inside)}"
    for at in inside:
        if text.tags[at] not in (NOUN, ADJ, PROPN, X) or text.clitics[at] & (CONJUNCTION | PRONOUN):
            yield f"inside {_tag(text, cue, at)} {text.clitics[at] & CONJUNCTION}"
        elif text.tags[at] != ADJ and text.tags[at] != text.tags[at - 1]:
            yield f"inside {_tag(text, cue, at - 1)} {UPOS[text.tags[at]]} {text.clitics[at] & PARTICLE}"


def _shape(foreign: list[str]) -> str:
    """Whether it is an abbreviation, a model's number, a name or common words."""
    joined = "".join(foreign)
    if any(map(str.isdigit, joined)):
        return "numbered"
    if len(foreign) == 1 and is_abbreviation(joined):
        return "abbreviation" if len(joined) < 7 else "capitals"
    case = "lower" if foreign[-1].islower() else "title" if foreign[-1].istitle() else "mixed"
    return case + "s" * (len(foreign) > 1)


def _of_gloss(text: BatchWords, cue: Cue, foreign: list[str], shape: str) -> Iterator[str]:
    before, after = _word(text, cue, cue.first - 1), _word(text, cue, cue.last + 1)
    around = "".join("w" if word.isalpha() else word for word in (before, after))
    yield from (f"around {around}", f"around {around} {shape}", f"words {min(len(foreign), 6)}")
    yield f"letters {min(len(foreign[0]), 6)} {shape}"
    if any(language_named(word) for word in text.words[max(cue.low, cue.first - 3) : cue.first] if len(word) > 2):
        yield "language named"
    yield from (f"foreign {word.lower()}" for word in foreign)
    yield f"glosses {len(cue.glosses)}"
    yield f"ending {foreign[-1][-3:]}"


def _translation(text: BatchWords, token: int, foreign: ForeignTerm) -> str:
    """Whether the gloss has a word's English, or its initial, as far as the list of common words can tell."""
    if text.kinds[token] != ARABIC or not (english := english_for(text.lemmas[token], text.stem(token))):
        return "unknown"
    if any(part in word if len(part) > 3 else word.startswith(part) for part in english for word in foreign.words):
        return "word"
    if not foreign.initials:
        return "absent"
    initials = {part[0] for part in english}
    return "ends" if foreign.initials[-1] in initials else "initial" if initials & {*foreign.initials} else "no initial"


def _translated_start(text: BatchWords, cue: Cue, first: int, foreign: ForeignTerm) -> Iterator[str]:
    """English puts its head last, and Arabic first."""
    earlier = [_translation(text, at, foreign) for at in range(first - 1, max(cue.low, first - 3) - 1, -1)]
    own, english = _translation(text, first, foreign), english_for(text.lemmas[first], text.stem(first))
    yield from (f"first translated {own}", f"after translated {earlier[:1]}", f"translated earlier {'word' in earlier}")
    yield f"first translated {own} {_CLASS_OF.get(text.stem(first))}"
    if own == "word":
        yield f"heads agree {any(part in foreign.words[-1] or part in foreign.words[0] for part in english)}"


def _agreement(text: BatchWords, first: int, last: int, foreign: ForeignTerm) -> Iterator[str]:
    """A translation has about as many words as its original has words or initials, and a transliteration its sounds."""
    words = [at for at in range(first, last + 1) if text.kinds[at] in (ARABIC, DIGIT)]
    stems, shape = [*map(text.stem, words)], foreign.shape
    size = sum(_CLASS_OF.get(stem) not in ("preposition", "stop") for stem in stems)
    excess, names = max(-3, min(size - foreign.size, 4)), sum(text.tags[at] in (PROPN, X) for at in words)
    likeness = _likeness(_sounds("".join(stems)), foreign.sounds)
    yield from (f"excess {excess}", f"excess {excess} {shape}", f"likeness {likeness}", f"size {min(size, 4)} {shape}")
    yield from (f"likeness {likeness} {excess == 0} {names > 0}", f"names {min(names, 2)} {names == size} {shape}")
    yield f"definite {text.clitics[last] & ARTICLE} {min(size, 2)} {shape}"
    yield f"learned {min(foreign.learned, 2)} {excess}"
    yield f"letters {max(-4, min(round(2 * math.log2(max(1, len(''.join(stems))) / foreign.letters)), 5))} {shape[:5]}"
    yield f"whole {text.phrase_flags(first, last) in (0, 4)} {excess} {text.clitics[first] & ARTICLE}"
    yield f"starts alike {_sounds(stems[0])[:1] == foreign.sounds[:1]} {likeness > 2}"
    yield from (f"translated {_translation(text, at, foreign)}" for at in words)


def _likeness(one: str, other: str) -> int:
    """From 0 to 5: how well two words' consonants agree."""
    if not other or not 0.5 <= len(one) / len(other) <= 2:
        return 0
    if 2 * sum(map(other.__contains__, one)) < 0.6 * (len(one) + len(other)):
        return 0
    ratio = SequenceMatcher(None, one, other).ratio()
    return 5 if ratio == 1 and len(one) > 1 else max(0, int(ratio * 10) - 5 - (len(one) < 3))


@lru_cache(maxsize=4096)
def _sounds(word: str) -> str:
    plain = re.sub("|".join(_DIGRAPHS), lambda found: _DIGRAPHS[found[0]], unicodedata.normalize("NFD", word.lower()))
    return re.sub(r"(.)\1", r"\1", re.sub("[^bftdsklmnr0-9]", "", plain.translate(_SOUNDS)))


def _of_definition(text: BatchWords, cue: Cue) -> Iterator[str]:
    head = cue.last + 1 + (text.words[cue.last + 1] in ("عن", "به", "بها"))
    if cue.name in ("meant", "defined"):
        yield f"said {text.words[cue.first]} {head - cue.last}"
        return
    end = text.sentence_end(cue.last + 1, min(cue.high, cue.last + 40))
    words, tags = ([part(text, cue, at) for at in range(head, head + 4)] for part in (_word, _tag))
    yield from (f"said {text.words[cue.first]}", f"said {' '.join(text.words[cue.first : head])}")
    yield from (f"genus {words[0]}", f"genus {tags[0]}", f"genus is {_CLASS_OF.get(words[0])}", f"then {words[1]}")
    yield from (f"genus {tags[0]} {tags[1]}", f"genus {words[0]} {tags[0]}", f"genus {tags[0]} {cue.name}")
    yield f"genus role {_ROLE_OF.get(words[0])} {tags[0][-1]} {cue.name}"
    yield f"genus starts {words[0][0]} {len(words[0])} {tags[0]}"
    yield from (f"size {(end - cue.last).bit_length()}", f"heading {cue.is_under_heading} {cue.name}")
    rest = range(head + 1, min(end, head + 9) + 1)
    verbs = [text.stem(at) for at in rest if text.tags[at] == VERB]
    yield f"verb {verbs[0][0] in 'يت' if verbs else None}"
    yield from {f"says {word}" for at in rest for word in (_word(text, cue, at), _CLASS_OF.get(text.stem(at)))}
    yield from {f"has {UPOS[text.tags[at]]}" for at in rest}


def _defined(text: BatchWords, cue: Cue, first: int, last: int) -> Iterator[str]:
    yield f"side {first > cue.last} {cue.name} {text.words[cue.last + 1] in ('به', 'بها', 'بهم', 'بذلك')}"
    if first < cue.first:
        opens = opens_sentence(text, first, cue.low) or text.words[first - 1] in ("اما", "واما", "ان", "بان")
        genus = _ROLE_OF.get(text.stem(cue.last + 1))
        yield f"subject {opens} {genus} {cue.name} {text.phrase_flags(first, last) in (0, 4)}"
    head, is_phrase = cue.last + 1 + (text.words[cue.last + 1] == "عن"), text.phrase_flags(first, last) in (0, 4)
    yield f"repeats genus {text.stem(head) == text.stem(first)} {_tag(text, cue, head)}"
    yield f"opens {opens_sentence(text, first, cue.low)} {is_phrase} {cue.name} {_tag(text, cue, head)}"
    yield f"definite {text.clitics[last] & ARTICLE} {min(last - first, 2)} {text.tags[last] in (PROPN, X)}"
    yield from {f"holds {_CLASS_OF.get(text.stem(at))}" for at in range(first, last + 1)}
    if first > cue.last and cue.name == "defined":
        reach = range(last + 1, min(cue.high, last + 9))
        yield f"as follows {any(introduces_definition(text, at, cue.high) for at in reach)}"
