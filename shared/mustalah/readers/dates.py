"""Dates as Arabic publishers write them. Nothing is guessed: what lacks a day, a month or a year is no date."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from mustalah.errors import InputError

# Earlier years are Hijri, or a program's way to say "unknown".
YEARS = range(1800, 2201)

# Egyptian and Gulf, Levantine, Maghrebi, English and French names, without hamza seats or accents.
_MONTH_NAMES = (
    "يناير|كانون الثاني|كانون ثاني|جانفي|january|jan|janvier|janv",
    "فبراير|شباط|فيفري|february|feb|fevrier|fevr|fev",
    "مارس|اذار|march|mar|mars",
    "ابريل|نيسان|افريل|april|apr|avril|avr",
    "مايو|ايار|ماي|may|mai",
    "يونيو|يونيه|حزيران|جوان|june|jun|juin",
    "يوليو|يوليه|تموز|يوليوز|جويليه|جويليا|july|jul|juillet|juil",
    "اغسطس|اب|غشت|اوت|august|aug|aout",
    "سبتمبر|ايلول|شتنبر|شتمبر|september|sept|sep|septembre",
    "اكتوبر|تشرين الاول|تشرين اول|october|oct|octobre",
    "نوفمبر|تشرين الثاني|تشرين ثاني|نونبر|november|nov|novembre",
    "ديسمبر|كانون الاول|كانون اول|دجنبر|دجمبر|december|dec|decembre",
)
_MONTHS = {name: number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split("|")}
_WEEKDAY_NAMES = "mon اثنين", "tue ثلاثاء", "wed اربعاء", "thu خميس", "fri جمعه", "sat سبت", "sun احد"
_WEEKDAYS = {name: number for number, names in enumerate(_WEEKDAY_NAMES) for name in names.split()}
_WEEKDAY = rf"\b(?:ال)?({'|'.join(_WEEKDAYS)})"
# AST is Arabia's and GST the Gulf's here.
_ZONE_NAMES = {
    0: "z ut utc gmt wet غرينتش غرينيتش جرينتش",
    1: "cet west bst wat",
    2: "eet cest cat",
    3: "ast ksa eest eat msk trt",
    4: "gst uae",
    -4: "edt",
    -5: "est cdt",
    -6: "cst mdt",
    -7: "mst pdt",
    -8: "pst",
}
_ZONE_HOURS = {name: hours for hours, names in _ZONE_NAMES.items() for name in names.split()}
_ZONE_PLACES = {
    "Asia/Riyadh": "مكه|السعوديه|الرياض|الدوحه|قطر|الكويت|البحرين|بغداد|صنعاء",
    "Asia/Dubai": "الامارات|ابوظبي|ابو ظبي|دبي|مسقط",
    "Africa/Cairo": "القاهره|مصر",
    "Asia/Beirut": "بيروت|لبنان",
    "Asia/Hebron": "القدس|فلسطين",
    "Asia/Damascus": "دمشق",
    "Asia/Amman": "الاردن",
    "Africa/Tunis": "تونس|الجزائر",
    "Africa/Casablanca": "المغرب|الرباط",
}
_FOLDS = str.maketrans("ىیةک٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹−–", "ييهك" + "0123456789" * 2 + "--", "ـ")

_NAME = rf"(?<![^\W\d])(?:{'|'.join(sorted(_MONTHS, key=len, reverse=True))})(?![^\W\d])"
_MONTH = rf"(?P<month>{_NAME})(?:[ /(-]+{_NAME}\)?)?"  # Often under two names: نوفمبر/تشرين الثاني.
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er)?"
_GAP = r"[ ,،./-]*"
_DATES = (
    r"(?P<year>\d{4}) ?[/.-] ?(?P<month>\d\d?) ?[/.-] ?(?P<day>\d\d?)",
    r"(?P<day>\d\d?) ?[/.-] ?(?P<month>\d\d?) ?[/.-] ?(?P<year>\d{4})",
    rf"{_DAY}{_GAP}(?:من |of )?{_MONTH}{_GAP}(?:عام |سنه )?(?P<year>\d{{4}})",
    rf"{_MONTH}{_GAP}{_DAY}[ ,،./-]+(?P<year>\d{{4}})",
    rf"(?P<year>\d{{4}}){_GAP}{_MONTH}{_GAP}{_DAY}",
    rf"^[a-z]{{3}},? {_DAY} {_MONTH} (?P<year>\d\d)",  # RFC 822 allows a short year.
)
_TIME = (
    r"(?<![\d:+])t?(?P<hour>\d\d?)[:h](?P<minute>\d\d?)(?::(?P<second>\d\d?)(?:[.,]\d+)?)?(?!\d) ?"
    r"(?:(?P<half>[ap]\.?m\.?|ص|م|صباحا?|مساءا?|ظهرا|عصرا|ليلا|فجرا)(?!\w))?"
    r"(?: ?\(?(?:gmt|utc)? ?(?P<sign>[+-])(?P<hours>[01]?\d):?(?P<minutes>[0-5]\d)?(?![\d/.-]| ?[^\W\d_a-z]))?"
)
_EXCEL_EPOCH = datetime(1899, 12, 30, tzinfo=UTC)


def parse_date(value: object, *, month_first: bool = False, zone: tzinfo = UTC) -> datetime | None:
    """The moment that `value` names, or None. A time that names no zone is in `zone`."""
    try:
        if isinstance(value, str):
            moment = _from_text(value.strip(), month_first, zone)
        elif isinstance(value, datetime):
            moment = value
        elif isinstance(value, date):
            moment = datetime(value.year, value.month, value.day, tzinfo=zone)
        else:
            moment = _from_text(str(value)) if isinstance(value, int | float) else None
    except (ValueError, OverflowError, ZoneInfoNotFoundError):
        return None
    if moment is None or moment.year not in YEARS:
        return None
    offset = moment.utcoffset()
    if offset is None:
        return moment.replace(tzinfo=zone)
    return moment.astimezone(UTC) if offset.seconds % 60 or offset.microseconds else moment


def time_zone(name: str | None) -> tzinfo:
    """A zone by its IANA name or its offset. With none, UTC."""
    if not name:
        return UTC
    # In a URL, an unescaped + arrives as a space.
    if offset := re.fullmatch(r"([ +-])([01]\d):?([0-5]\d)?", name):
        return timezone(timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * (-1 if offset[1] == "-" else 1))
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(f"tz: {name[:80]!r} is not a time zone; write it like Asia/Riyadh or +03:00") from None


def _from_text(text: str, month_first: bool = False, zone: tzinfo = UTC) -> datetime | None:
    # Python takes any character between date and time, so it would read the zone of 2026-11-18+03:00 as a time.
    if text[4:5] == text[7:8] == "-" and text[10:11] in "T ":
        try:
            return datetime.fromisoformat(text)
        except ValueError:
            pass
    if not 0 < len(text) <= 200:
        return None
    letters = unicodedata.normalize("NFKD", text).casefold().translate(_FOLDS)
    text = " ".join("".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).split())
    if re.fullmatch(r"\d{8}(t\d{4,6}(z|[+-][\d:]+)?)?", text):
        return datetime.fromisoformat(text.upper())
    if re.fullmatch(r"\d+(\.\d+)?", text):
        return _from_number(float(text))
    return _from_words(text, month_first, zone)


def _from_number(number: float) -> datetime | None:
    """A spreadsheet's day number, or Unix time in seconds or milliseconds. Their ranges don't overlap."""
    if 25_569 < number < 73_051:
        return _EXCEL_EPOCH + timedelta(seconds=round(number * 86_400))
    seconds = number / 1000 if number > 1e11 else number
    # 202611181300 is a date and time without separators, not a moment of 1976 in milliseconds.
    return datetime.fromtimestamp(seconds, UTC) if 3e8 < seconds < 4e9 else None


def _from_words(text: str, month_first: bool, default: tzinfo) -> datetime | None:
    clock = re.search(_TIME, text)
    rest = f"{text[: clock.start()]} {text[clock.end() :]}" if clock else text
    day = _find_day(rest, month_first)
    if day is None:
        return None
    if clock is None:
        return datetime(*day, tzinfo=default)
    zone = _zone(clock, text[clock.end() :], default)
    if zone is None:
        return None
    hour, half = int(clock["hour"]), clock["half"]
    if half and hour <= 12:
        morning = half[0] in "aصف" or (half == "ليلا" and hour % 12 < 6) or (half == "ظهرا" and hour == 11)
        hour = hour % 12 + (0 if morning else 12)
    return datetime(*day, hour, int(clock["minute"]), int(clock["second"] or 0), tzinfo=zone)


def _find_day(text: str, month_first: bool) -> tuple[int, int, int] | None:
    """The first Gregorian date, since a Hijri one often stands beside it."""
    matches = (match for pattern in _DATES for match in re.finditer(rf"(?<!\d){pattern}(?!\d)", text))
    for match in matches:
        year = int(match["year"])
        if len(match["year"]) == 2:
            year += 2000 if year < 70 else 1900
        if year in YEARS:
            month, day = _MONTHS.get(match["month"]) or int(match["month"]), int(match["day"])
            if match["month"].isdigit() and match.start("day") == match.start():
                month, day = (day, month) if month_first else (month, day)
                if weekday := re.search(_WEEKDAY, text[: match.start()]):
                    return _date_on_weekday(_WEEKDAYS[weekday[1]], year, month, day)
            return year, month, day
    return None


def _date_on_weekday(weekday: int, year: int, month: int, day: int) -> tuple[int, int, int] | None:
    """A weekday settles whether the day or the month comes first."""
    for reading in ((year, month, day), (year, day, month)):
        with suppress(ValueError):
            if date(*reading).weekday() == weekday:
                return reading
    return None


def _zone(clock: re.Match[str], after: str, default: tzinfo) -> tzinfo | None:
    """None for a zone that is named but unknown."""
    if clock["sign"]:
        offset = timedelta(hours=int(clock["hours"]), minutes=int(clock["minutes"] or 0))
        return timezone(offset if clock["sign"] == "+" else -offset)
    if named := re.search(r"\b(africa|america|asia|europe)/[a-z_]+", after):
        return ZoneInfo(named[0].title())
    words = re.findall(r"[^\W\d]+", after)
    for word in words:
        if word in _ZONE_HOURS:
            return timezone(timedelta(hours=_ZONE_HOURS[word]))
    for zone, places in _ZONE_PLACES.items():
        if re.search(rf"\b({places})\b", after):
            return ZoneInfo(zone)
    return None if re.fullmatch(r"[ (]*[a-z/_]+\)?", after) else default
