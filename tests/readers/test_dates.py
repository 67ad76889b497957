from datetime import UTC, date, datetime, timedelta, timezone
from email.utils import format_datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mustalah.readers.dates import parse_date
from tests.readers.files import read

MONTHS = [
    "يناير,فبراير,مارس,أبريل,مايو,يونيو,يوليو,أغسطس,سبتمبر,أكتوبر,نوفمبر,ديسمبر",
    "كانون الثاني,شباط,آذار,نيسان,أيار,حزيران,تموز,آب,أيلول,تشرين الأول,تشرين الثاني,كانون الأول",
    "جانفي,فيفري,مارس,أفريل,ماي,جوان,جويلية,أوت,سبتمبر,أكتوبر,نوفمبر,ديسمبر",
    "يناير,فبراير,مارس,إبريل,ماي,يونيه,يوليوز,غشت,شتنبر,أكتوبر,نونبر,دجنبر",
    "janvier,février,mars,avril,mai,juin,juillet,août,septembre,octobre,novembre,décembre",
]
ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("2026-11-18T13:00:00+03:00", "18 10:00"),
        ("2026-11-18 13:00:00 +0300", "18 10:00"),
        ("2026-11-18 13:00:00 UTC", "18 13:00"),
        ("2026-11-18t13:00:00z", "18 13:00"),
        ("20261118T130000Z", "18 13:00"),
        ("2026-11-18", "18 00:00"),
        ("2026/11/18", "18 00:00"),
        ("2026 نوفمبر 18", "18 00:00"),
        ("05/11/2026", "05 00:00"),
        ("5.11.2026 13:05", "05 13:05"),
        ("13:05 - 05-11-2026", "05 13:05"),
        ("13:05 -05-11-2026", "05 13:05"),
        ("\u200f٠٥\u200f/١١\u200f/٢٠٢٦ ١٢:١٥ ص", "05 00:15"),
        ("الأربعاء، 18 نوفمبر 2026 01:00 م", "18 13:00"),
        ("الأربعاء، 18 نوفمبر 2026 - 12:30 مساءً", "18 12:30"),
        ("الأربعاء, 18 Nov 2026 13:00:00 +0200", "18 11:00"),
        ("18 نوفمبر/ تشرين الثاني 2026", "18 00:00"),
        ("18 تشرين الثاني (نوفمبر) 2026م", "18 00:00"),
        ("نوفمبر 18, 2026 1:00 م", "18 13:00"),
        ("الأربعاء 8 جمادى الآخرة 1448 هـ - 18 نوفمبر 2026 م", "18 00:00"),
        ("1448/06/08 الموافق 2026/11/18", "18 00:00"),
        ("18 نوفمبر 2026 01:00 بتوقيت مكة المكرمة", "17 22:00"),
        ("Wed, 18 Nov 2026 13:00:00 AST", "18 10:00"),
        ("Wed, 18 Nov 2026 13:00:00 EET", "18 11:00"),
        ("Wed, 18 Nov 2026 13:00:00 GST", "18 09:00"),
        ("Wed, 18 Nov 2026 13:00:00 GMT+3", "18 10:00"),
        ("Wed, 18 Nov 2026 01:00:00 PM", "18 13:00"),
        ("Wed, 18 Nov 26 13:00 -0500", "18 18:00"),
        ("Wed Nov 18 13:00:00 +0000 2026", "18 13:00"),
        ("Thu, 11/05/2026 - 13:00", "05 13:00"),
        ("الخميس 05/11/2026", "05 00:00"),
        ("2026-11-18 13:00 Asia/Riyadh", "18 10:00"),
        ("November 18th, 2026", "18 00:00"),
        (1795006800, "18 13:00"),
        ("1795006800000", "18 13:00"),
        (46344.5, "18 12:00"),
        (20261118, "18 00:00"),
        (date(2026, 11, 18), "18 00:00"),
    ],
)
def test_spellings(written, expected):
    assert parse_date(written) == datetime.fromisoformat(f"2026-11-{expected}Z")


@pytest.mark.parametrize(
    "written",
    [
        *("", "أمس", "منذ ساعتين", "نوفمبر 2026", "18 نوفمبر", "2026", "13:00", "11/18/2026", "31/11/2026", "05/11/26"),
        *("1448/06/08", "1448-06-08", "0001-01-01T00:00:00Z", "18 Nov 2026 13:00 XYZ", "18 Nov 2026 25:00"),
        *(
            "18 تشرين 2026",
            "2026-W47",
            "الأحد 05/11/2026",
            "202611181300",
            None,
            True,
            0,
            float("nan"),
            10**400,
            ["2026-11-18"],
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_nothing_is_guessed(written):
    assert parse_date(written) is None


@given(st.dates(date(1900, 1, 1), date(2100, 1, 1)), st.sampled_from(MONTHS), st.booleans())
def test_every_month_name(day, months, arabic_digits):
    written = f"{day.day} {months.split(',')[day.month - 1]} {day.year}"
    assert parse_date(written.translate(ARABIC_DIGITS) if arabic_digits else written).date() == day


@given(st.integers(0, 4_000_000_000), st.integers(-48, 56))
def test_rfc_822(seconds, quarter_hours):
    moment = datetime.fromtimestamp(seconds, timezone(timedelta(minutes=15 * quarter_hours)))
    assert parse_date(format_datetime(moment)) == moment


@given(st.text("0123456789 /-:+.TZمص") | st.text())
def test_any_text_gives_a_zoned_moment_or_none(text):
    moment = parse_date(text)
    assert moment is None or moment.astimezone(UTC)


def test_an_unreadable_date_keeps_its_document_and_is_reported(caplog):
    documents = read("text,date\n" + "نص,31/11/2026\n" * 10, "a.csv")
    assert [(document.text, document.published) for document in documents] == [("نص", None)] * 10
    assert len(caplog.messages) == 4
    assert caplog.messages[0].startswith("a.csv, row 2: can't read the date '31/11/2026'")
