"""The brief's own words, in Arabic and English."""

from datetime import datetime

from mustalah.answers import Interval
from mustalah.brief.shapes import Language

_WORDS = {
    "title": ("الموجز الإعلامي", "Media brief"),
    "period": ("من {since} إلى {until}، {zone}", "From {since} to {until}, {zone}"),
    "whole day": ("اليوم كاملًا، {zone}", "The whole day, {zone}"),
    "whole days": ("أيام كاملة، {zone}", "Whole days, {zone}"),
    "days": ("من {since} إلى {until}", "{since} to {until}"),
    "utc": ("بتوقيت غرينتش", "GMT"),
    "offset": ("بتوقيت غرينتش\u00a0\u200e{offset}", "GMT{offset}"),
    "at": ("{day} الساعة {clock}", "{day} at {clock}"),
    "comma": ("، ", ", "),
    "filter.q": ("البحث", "Query"),
    "filter.watchlist": ("قائمة الرصد", "Watchlist"),
    "filter.topic": ("الموضوع", "Topic"),
    "filter.source": ("المصدر", "Outlet"),
    "filter.entity": ("الاسم", "Name"),
    "filter.story": ("القصة", "Story"),
    "empty": ("لا توجد مقالات في هذه الفترة.", "There are no articles in this period."),
    "latest": ("تاريخ آخر مقال قبلها: {time}.", "The latest before it is of {time}."),
    "partial": (
        "تجري إعادة فهرسة بعض المقالات، فقد تكون الأعداد ناقصة.",
        "Some articles are being reindexed, so the counts may be too low.",
    ),
    "articles": ("المقالات", "Articles"),
    "stories": ("القصص", "Stories"),
    "outlets": ("المصادر", "Outlets"),
    "reprints": ("المعاد نشره", "Reprints"),
    "previous": ("في الفترة السابقة: {n}", "Period before: {n}"),
    "volume.hour": ("عدد المقالات في كل ساعة، وأعلاه {n}", "Articles each hour, at most {n}"),
    "volume.day": ("عدد المقالات في كل يوم، وأعلاه {n}", "Articles each day, at most {n}"),
    "volume.week": ("عدد المقالات في كل أسبوع، وأعلاه {n}", "Articles each week, at most {n}"),
    "volume.month": ("عدد المقالات في كل شهر، وأعلاه {n}", "Articles each month, at most {n}"),
    "volume.year": ("عدد المقالات في كل سنة، وأعلاه {n}", "Articles each year, at most {n}"),
    "top": ("أبرز القصص", "Top stories"),
    "continuing": ("قصة مستمرة", "Continuing"),
    "carried": ("المصادر بترتيب النشر: ", "Outlets, in order of publication: "),
    "names": ("الأكثر ذكرًا", "Most mentioned"),
    "names.counts": ("عدد المقالات التي ورد فيها الاسم.", "Articles that name each."),
    "names.changes": (
        "عدد المقالات التي ورد فيها الاسم، والفرق عن الفترة السابقة.",
        "Articles that name each, and the change from the period before.",
    ),
    "people": ("الشخصيات", "People"),
    "organisations": ("الجهات", "Organisations"),
    "places": ("الأماكن", "Places"),
    "rising": ("عبارات صاعدة", "Rising"),
    "phrase": ("العبارة وقصتها", "Phrase and story"),
    "usual": ("المعتاد", "Usual"),
    "series": ("آخر 12 فترة", "Last 12 periods"),
    "division": ("توزيع التغطية", "Coverage"),
    "topics": ("الموضوعات", "Topics"),
    "other": ("أخرى", "Other"),
    "watchlists": ("قوائم الرصد", "Watchlists"),
    "matches": ("نتائج البحث", "Matches"),
    "quiet": ("لا نتائج في هذه الفترة: ", "No matches in this period: "),
    "watchlists.cut": ("يشمل الموجز أول {n} من {total}.", "The brief covers the first {n} of {total}."),
    "method": (
        "أُعدّ هذا الموجز آليًا. العناوين والمقتطفات منقولة بنصّها من مصادرها.",
        "This brief was compiled automatically. Headlines and extracts are quoted from their outlets.",
    ),
    "topic.conflict": ("نزاعات وحروب", "Conflict and war"),
    "topic.crime": ("جريمة وقضاء", "Crime and justice"),
    "topic.culture": ("ثقافة وفنون", "Culture"),
    "topic.disaster": ("كوارث وحوادث", "Disasters and accidents"),
    "topic.economy": ("اقتصاد", "Economy"),
    "topic.education": ("تربية وتعليم", "Education"),
    "topic.environment": ("بيئة", "Environment"),
    "topic.health": ("صحة", "Health"),
    "topic.human-interest": ("منوعات", "Human interest"),
    "topic.labour": ("عمل وعمال", "Labour"),
    "topic.lifestyle": ("حياة يومية وترفيه", "Lifestyle and leisure"),
    "topic.politics": ("سياسة", "Politics"),
    "topic.religion": ("دين", "Religion"),
    "topic.society": ("قضايا اجتماعية", "Society"),
    "topic.sport": ("رياضة", "Sport"),
    "topic.technology": ("علوم وتقنية", "Science and technology"),
    "topic.weather": ("طقس", "Weather"),
    "months": (
        "يناير فبراير مارس أبريل مايو يونيو يوليو أغسطس سبتمبر أكتوبر نوفمبر ديسمبر",
        "January February March April May June July August September October November December",
    ),
    "weekdays": (
        "الاثنين الثلاثاء الأربعاء الخميس الجمعة السبت الأحد",
        "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
    ),
}

# Arabic for 1, 2, 3 to 10, 11 to 99 and the rest; then English for 1 and the rest.
_COUNTS = {
    "articles": ("مقال واحد", "مقالان", "{n} مقالات", "{n} مقالًا", "{n} مقال", "1 article", "{n} articles"),
    "outlets": ("مصدر واحد", "مصدران", "{n} مصادر", "{n} مصدرًا", "{n} مصدر", "1 outlet", "{n} outlets"),
    "reprints": (*["المعاد نشره: {n}"] * 5, "1 reprint", "{n} reprints"),
    "more outlets": (
        " ومصدر آخر", " ومصدران آخران", " و{n} مصادر أخرى", " و{n} مصدرًا آخر", " و{n} مصدر آخر",
        " and 1 more", " and {n} more",
    ),
    "same story": (
        "ومقال آخر في القصة نفسها", "ومقالان آخران في القصة نفسها", "و{n} مقالات أخرى في القصة نفسها",
        "و{n} مقالًا آخر في القصة نفسها", "و{n} مقال آخر في القصة نفسها",
        "and 1 more on this story", "and {n} more on this story",
    ),
}  # fmt: skip


class Wording:
    def __init__(self, language: Language) -> None:
        self.is_english = language == "en"

    def __call__(self, key: str, **values: object) -> str:
        shown = {name: f"{value:,}" if isinstance(value, int) else value for name, value in values.items()}
        return _WORDS[key][self.is_english].format(**shown)

    def count(self, key: str, number: int) -> str:
        if self.is_english:
            form = 5 if number == 1 else 6
        else:
            form = number - 1 if number in (1, 2) else 2 if 3 <= number % 100 <= 10 else 3 if number % 100 > 10 else 4
        return _COUNTS[key][form].format(n=f"{number:,}")

    def topic(self, label: str) -> str:
        """A label of the user's own stays as it is."""
        return self(f"topic.{label}") if f"topic.{label}" in _WORDS else label

    def day(self, time: datetime, *, weekday: bool = False, year: bool = False) -> str:
        parts = [self("weekdays").split()[time.weekday()]] if weekday else []
        return " ".join([*parts, str(time.day), self._month(time), *([str(time.year)] if year else [])])

    def moment(self, time: datetime, *, year: bool = False) -> str:
        return self("at", day=self.day(time, year=year), clock=f"{time:%H:%M}")

    def zone(self, time: datetime) -> str:
        offset = f"{time:%z}"
        hours = f"{offset[0]}{int(offset[1:3])}:{offset[3:5]}".removesuffix(":00")
        return self("offset", offset=hours) if time.utcoffset() else self("utc")

    def tick(self, time: datetime, interval: Interval) -> str:
        """A label on a chart's axis."""
        labels = {"hour": f"{time:%H:%M}", "month": f"{self._month(time)} {time.year}", "year": str(time.year)}
        return labels.get(interval) or self.day(time)

    def _month(self, time: datetime) -> str:
        return self("months").split()[time.month - 1]
