"""The lemmas that a stem could have: by its regular endings, and by the patterns of broken plurals."""

import re
from collections import defaultdict
from collections.abc import Iterator

_ENDINGS = (
    ("ة", ""), ("ات", ""), ("ات", "ة"), ("ون", ""), ("ين", ""), ("ان", ""), ("تين", "ة"), ("تان", "ة"), ("تين", ""),
    ("تان", ""), ("ا", ""), ("ي", ""), ("و", ""), ("تي", "ة"), ("تا", "ة"), ("يات", "ى"), ("وات", "ة"), ("ين", "ي"),
    ("ون", "ي"), ("", "ي"), ("ه", "ة"), ("ه", ""), ("اة", "ى"), ("ت", ""), ("ت", "ى"), ("وا", ""), ("نا", ""),
)  # fmt: skip
SAME, IMPERFECT_PREFIX = range(2)
FIRST_BROKEN_RULE = len(_ENDINGS) + 2
# Digits are the root's letters. Hamzas on alef are left off, as in the stems that these are matched with.
_PLURALS = {
    "ا12ا3": "123 123ة 1ا23 12ي3",
    "ا1وا3": "1ا3",
    "ا1يا3": "1ي3",
    "ا12اء": "12و 12ي 12ى",
    "ا123اء": "12ي3",
    "ا12ياء": "12ي",
    "ا123ة": "12ا3 12ي3 12و3",
    "ا12ية": "12اء 1ا2ي",
    "ا123": "123 12ا3",
    "12و3": "123 1ا23 123ة",
    "12و2": "12",
    "12ا3": "123 123ة 12ي3 1ا23",
    "12ا2": "12 12ة",
    "123اء": "12ي3 1ا23",
    "123": "123ة 12ا3 12ي3 12ي3ة 12و3 123ي",
    "122": "12ة",
    "12ي": "12ية 12ة",
    "123ي": "12ي3",
    "123ة": "1ا23",
    "12اة": "1ا2ي",
    "123ان": "123 12ي3 1ا23 12ا3",
    "1ي3ان": "1ا3",
    "12ائ3": "12ي3ة 12ا3ة 12و3 12ي3",
    "12ايا": "12ية",
    "1وا23": "1ا23 1ا23ة",
    "1وا2ي3": "1ا2و3 1ا2و3ة",
    "12ا34": "1234 1234ة 123ى 123ا4 123ي4",
    "12ا3ي4": "123و4 123ا4 123ي4 123و4ة 123ي4ة 123ا4ة",
    "12ا34ة": "1234ي 123ا4 1234",
}


def _match_letter(plural: str, at: int) -> str:
    letter = plural[at]
    if not letter.isdigit():
        return letter
    return rf"\{letter}" if letter in plural[:at] else "([^اة])" if at else "(.)"


def _compile_plurals() -> dict[int, list[tuple[re.Pattern[str], list[tuple[int, str]]]]]:
    by_length = defaultdict(list)
    rule = FIRST_BROKEN_RULE
    for plural, singulars in _PLURALS.items():
        pattern = "".join(_match_letter(plural, at) for at in range(len(plural)))
        # Groups are numbered as they come, which a hollow root's digits aren't.
        digits = list(dict.fromkeys(filter(str.isdigit, plural)))
        templates = ["".join(f"{{{digits.index(c)}}}" if c in digits else c for c in s) for s in singulars.split()]
        by_length[len(plural)].append((re.compile(pattern), list(enumerate(templates, rule))))
        rule += len(templates)
    return by_length


_PLURALS_BY_LENGTH = _compile_plurals()


def propose_lemmas(stem: str, broken: bool) -> Iterator[tuple[int, str]]:
    """Each possible lemma, after the number of the rule that gives it."""
    yield SAME, stem
    if stem[0] in "يتن" and len(stem) > 3:
        yield IMPERFECT_PREFIX, stem[1:].removesuffix("ون").removesuffix("وا")
    for rule, (ending, replacement) in enumerate(_ENDINGS, 2):
        if stem.endswith(ending) and len(stem) - len(ending) > 1:
            yield rule, stem.removesuffix(ending) + replacement
    if broken:
        plural = "ا" + stem[1:] if stem[0] in "أإ" else "اء" + stem[1:] if stem[0] == "آ" else stem
        plural = plural[:-1] + "ي" if plural[-1] == "ى" else plural
        # The accusative adds an alef: وفودا.
        for form in (plural, plural[:-1]) if plural[-1] == "ا" else (plural,):
            for pattern, templates in _PLURALS_BY_LENGTH.get(len(form), ()):
                if found := pattern.fullmatch(form):
                    for rule, template in templates:
                        lemma = template.format(*found.groups())
                        yield rule, "أ" + lemma[1:] if lemma[0] in "ءا" else lemma
