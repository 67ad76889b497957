"""What the classes of a phrase's words say about its being a term."""

from typing import NamedTuple

from mustalah.lexicon import word_classes as classes

NEVER, SELDOM, DOUBTFUL = 0.0, 0.1, 0.3

_DATE_WORDS = classes.TIME_UNITS | classes.CALENDAR | classes.NUMERALS


class Wording(NamedTuple):
    """A phrase's stems, in which a word that the user has exempted is blank, and what the tagger made of it."""

    words: tuple[str, ...]
    text: str
    has_name: bool
    starts_with_name: bool
    ends_in_adjective: bool

    def weight(self) -> float:
        if self._is_a_date_or_ordinal() or self._is_discourse() or self._is_malformed():
            return NEVER
        needs_more = self.words[-1] in classes.DEPENDENT_PARTICIPLES and self._agrees()
        if needs_more or self._is_a_quantity() or self._is_a_partial_or_titled_name():
            return SELDOM
        return DOUBTFUL if len(self.words) > 1 and self._is_a_free_combination() else 1

    def _is_a_date_or_ordinal(self) -> bool:
        """العام الماضي, يوم الأحد, الجولة الثالثة."""
        return (
            all(word in _DATE_WORDS or word[:1].isdigit() for word in self.words)
            or not classes.DEICTICS.isdisjoint(self.words[1:])
            or (self.words[-1] in classes.NUMERALS and len(self.words) == 2 and not self.has_name)
        )

    def _is_discourse(self) -> bool:
        """من جهة أخرى, بشكل عام, نجاح كبير."""
        is_light = self.words[0] in classes.LIGHT_HEADS and not self.text.startswith("ال")
        is_judged = self.ends_in_adjective and self.words[-1] in classes.EVALUATIVES
        return not self.starts_with_name and (is_light or (is_judged and not self.has_name))

    def _is_malformed(self) -> bool:
        """محمد بن, سمو الشيخ, برشلونة الإسباني, and a clause that was taken for a noun phrase."""
        head, last = self.words[0], self.words[-1]
        is_clause = self.ends_in_adjective and self._first.startswith("ال") and not self._last.startswith("ال")
        is_named = self.starts_with_name or (len(self.words) == 2 and not self._agrees())
        return (
            last in classes.NAME_LINKS
            or head in classes.HONORIFICS
            or (head in classes.NEVER_HEADS and len(self.words) > 1)
            or (last in classes.NATIONALITIES and self.ends_in_adjective and is_named)
            or (is_clause and bool(last) and "-" not in self.text)
        )

    def _is_a_quantity(self) -> bool:
        """أسهم 11 شركة, متر مربع, نهاية العام."""
        head, last = self.words[0], self.words[-1]
        has_number = any(word[:1].isdigit() for word in self.words[:-1]) and "-" not in self.text
        return (
            (has_number and last not in classes.CALENDAR)
            or (last in classes.TIME_UNITS and not self.ends_in_adjective)
            or (head in classes.UNITS and not self._first.startswith("ال"))
            or (last in classes.UNITS and not self._last.startswith("ال"))
        )

    def _is_a_partial_or_titled_name(self) -> bool:
        """عبد العزيز, الدكتور طه, نادي برشلونة الإسباني."""
        return (
            (self.words[0] in classes.NAME_PARTS and len(self.words) == 2)
            or (self.has_name and self.words[0] in classes.TITLES and self._first.startswith("ال"))
            or (self.has_name and len(self.words) > 2 and self.words[-1] in classes.NATIONALITIES)
        )

    def _is_a_free_combination(self) -> bool:
        """مجال الطاقة, تحقيق الفوز, إدارة الشركة, المادة 12."""
        head, last = self.words[0], self.words[-1]
        return (
            ((head in classes.CONTAINERS or head in classes.SUPPORT_NOUNS) and not self._first.startswith("ال"))
            or (last in classes.ANAPHORS and self._last.startswith("ال"))
            or (last[:1].isdigit() and "-" not in self.text)
            or (self.ends_in_adjective and last in classes.EVALUATIVES)
        )

    def _agrees(self) -> bool:
        """Whether its last word can describe its first: both have the article, or neither."""
        return len(self.words) > 1 and self._first.startswith("ال") == self._last.startswith("ال")

    @property
    def _first(self) -> str:
        return self.words[0] and self.text.partition(" ")[0]

    @property
    def _last(self) -> str:
        return self.words[-1] and self.text.rpartition(" ")[2]
