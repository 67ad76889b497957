import io
import random
import textwrap
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import printing
from benchmarks.printing import PrintLayout, found_pairs
from mustalah.errors import InputError
from mustalah.readers.pdf import processes
from mustalah.readers.pdf.text import MAX_PAGES, pdf_text
from mustalah.results import Failure
from tests.articles import ARTICLES
from tests.readers.files import read
from tests.readers.pdfs import Typesetter, pdf

TITLE = "تقرير الاقتصاد والطاقة لعام 2024"
HARD = [
    "لا يجوز الإخلال بالآجال، والله أعلم، لأن المجلة صدرت في المملكة.",
    "بلغ النمو 3.5% في 2023/10/15، ثم ١٢٫٥٪ عام ٢٠٢٤ (أي 1,250 وحدة) بين 2010-2015.",
    "أطلقت شركة Microsoft نظام Windows 11 Pro (النسخة الجديدة) [انظر ISO 9001] و«غيره» على www.example.org أمس.",
    "قَالَ المُعَلِّمُ: إِنَّ العِلْمَ نُورٌ، وَلَا يَضِيعُ أَجْرٌ أبداً.",
]
PARAGRAPHS = HARD + [line for article in ARTICLES[:8] for line in article.text.splitlines()]
ENGLISH = [
    "The glossary (third edition) gives الطاقة المتجددة for renewable energy, and 1,250 other terms that the office"
    " first defined between 2010 and 2015, each with a field, a source and a short definition."
] * 12
TERMS = ["الطاقة المتجددة", "سعر الفائدة", "الناتج المحلي الإجمالي", "ميزان المدفوعات", "التضخم", "الدين العام"]
CELLS = [
    [term, "Term", f"تعريف طويل لمصطلح {term} يمتد على أكثر من سطر في خلية الجدول لأنه لا يتسع له سطر واحد"]
    for term in TERMS
]
NOTE = "انظر التقرير السنوي للوزارة."
LAYOUTS = [
    PrintLayout(),
    PrintLayout("Noto Naskh Arabic", 2, justified=True),
    PrintLayout("Amiri", 2, justified=True, spacing=0, indent=1.5),
    PrintLayout("Noto Sans Arabic", 3),
]
PROGRAMS = ["chromium", "libreoffice"]
SCAN = b"q 600 0 0 800 0 0 cm /P Do Q "
PROSE = ARTICLES[0].text.replace("\n", " ").translate(dict.fromkeys(range(48, 58), "س"))


def table(row, cell):
    return "".join(row.format("".join(map(cell.format, cells))) for cells in CELLS)


@pytest.fixture(scope="module")
def printers(pytestconfig):
    if pytestconfig.getoption("quick"):
        pytest.skip("it needs Chromium or LibreOffice")


@pytest.fixture(scope="module")
def printed(printers):
    """Each program's PDFs, by name."""
    works = {layout: (PARAGRAPHS, layout) for layout in LAYOUTS}
    works |= {"english": (ENGLISH, PrintLayout("Amiri", 2, rtl=False)), "list": (TERMS, PrintLayout(spacing=0))}
    pages = {name: printing.html(TITLE, *work) for name, work in works.items()}
    pages["table"] = printing.html(TITLE, [f"<table>{table('<tr>{}</tr>', '<td>{}</td>')}</table>"], PrintLayout())
    documents = {name: printing.odt(TITLE, *work) for name, work in works.items()}
    cell = '<table:table-cell><text:p text:style-name="Body">{}</text:p></table:table-cell>'
    rows = table("<table:table-row>{}</table:table-row>", cell)
    columns = '<table:table-column table:number-columns-repeated="3"/>'
    documents["table"] = printing.odt(TITLE, [f"<table:table>{columns}{rows}</table:table>"], PrintLayout())
    note = f"""<text:note text:note-class="footnote"><text:note-citation>1</text:note-citation><text:note-body>
        <text:p text:style-name="Footnote">{NOTE}</text:p></text:note-body></text:note>"""
    long = f'<text:p text:style-name="Body">قال الوزير{note} {"إن الحكومة ترفع حصة الطاقة المتجددة " * 150}</text:p>'
    documents["footnote"] = printing.odt(TITLE, [long], PrintLayout())
    return {
        "chromium": dict(zip(pages, printing.print_with_chromium(list(pages.values())), strict=True)),
        "libreoffice": dict(zip(documents, printing.print_with_libreoffice(list(documents.values())), strict=True)),
    }


def text_of(data):
    return pdf_text(io.BytesIO(data)).text


def refusal(data):
    with pytest.raises(InputError) as caught:
        pdf_text(io.BytesIO(data))
    return caught.value


@pytest.mark.parametrize("program", PROGRAMS)
@pytest.mark.parametrize("layout", LAYOUTS, ids=lambda layout: f"{layout.font}-{layout.columns}")
def test_printed_articles_come_back_as_written(printed, program, layout):
    (document,) = read(printed[program][layout], "report.pdf")
    assert found_pairs("\n".join(PARAGRAPHS), document.text) >= 0.97
    assert document.title == TITLE
    assert document.text.split() == " ".join(PARAGRAPHS).split()
    # Where a sentence ends with its column, nothing shows whether its paragraph does.
    assert len(set(PARAGRAPHS) - set(document.text.splitlines())) <= 2
    assert all(line[-1] in '."' for line in document.text.splitlines())
    starts = document.metadata["pages"]
    assert starts[0] == 0 < starts[1] < starts[-1] < len(document.text)


@pytest.mark.parametrize("program", PROGRAMS)
def test_english_columns_run_from_the_left(printed, program):
    assert text_of(printed[program]["english"]).splitlines() == ENGLISH


@pytest.mark.parametrize("program", PROGRAMS)
def test_each_item_of_a_list_and_each_cell_is_a_paragraph(printed, program):
    assert text_of(printed[program]["list"]).splitlines() == TERMS
    assert text_of(printed[program]["table"]).splitlines() == [cell for cells in CELLS for cell in cells]


def test_a_footnote_follows_the_paragraph_that_it_interrupts(printed):
    paragraph, *note = text_of(printed["libreoffice"]["footnote"]).splitlines()
    assert paragraph == "قال الوزير 1" + " إن الحكومة ترفع حصة الطاقة المتجددة" * 150
    assert note == [f"1{NOTE}"]


def test_each_page_starts_at_its_offset_and_scans_are_named():
    setter, warnings = Typesetter(), []
    stamp = b"BT /H 8 Tf 20 20 Td (Scanned by a phone) Tj ET"
    data = setter.pdf(setter.line("الصفحة الأولى.", 600), SCAN + stamp, b"", setter.line("الصفحة الأخيرة.", 500))
    (document,) = read(data, "a.pdf", on_warning=warnings.append)
    assert (document.text, document.metadata) == ("الصفحة الأولى.\nالصفحة الأخيرة.", {"pages": [0, 15, 15, 15]})
    (warning,) = warnings
    assert warning.startswith("a.pdf: page 2 is left out: it is a scan")


@pytest.mark.parametrize(
    ("glyphs", "expected"),
    [
        ("ﺍﻟﺴﻼﻡ ﻓﻲ ﺍﻹﻗﻠﻴﻢ ﷲ", "السلام في الإقليم الله"),
        (["ا", "لم", "ت", "ح", "د", "ة", " ", "في", " ", "ا", "لإ", "ع", "لا", "م"], "المتحدة في الإعلام"),
        (["ا", "مل", "ت", "ح", "د", "ة", " ", "يف", " ", "ا", "إل", "ع", "ال", "م"], "المتحدة في الإعلام"),
        ("الحریة علی وجھھا", "الحرية على وجهها"),
        ("پژوهش زبان فارسی", "پژوهش زبان فارسی"),
        ("الحـــقوق سنة ١ هـ", "الحقوق سنة ١ هـ"),
        ("مجلس (النواب) هنا", "مجلس (النواب) هنا"),
        ("مجلس )النواب( هنا", "مجلس (النواب) هنا"),
    ],
)
def test_other_programs_glyphs_become_plain_letters(glyphs, expected):
    setter = Typesetter()
    assert text_of(setter.pdf(setter.line(glyphs, 600))) == expected


@pytest.mark.parametrize("order", ["by rows", "left first", "upwards"])
def test_columns_are_read_by_their_places_whatever_the_order_of_drawing(order):
    setter, lines = Typesetter(), textwrap.wrap(PROSE.replace(".", "،"), 38)[:12]
    right = [setter.line(text, 600 - 18 * row) for row, text in enumerate(lines[:6])]
    left = [setter.line(text, 600 - 18 * row, right=290) for row, text in enumerate(lines[6:])]
    drawn = {
        "by rows": [line for row in zip(left, right, strict=True) for line in row],
        "left first": left + right,
        "upwards": (right + left)[::-1],
    }
    assert text_of(setter.pdf(b"".join(drawn[order]))) == " ".join(lines)


def test_turned_pages_are_read_but_not_watermarks_tagged_heads_or_doubled_letters():
    setter = Typesetter()
    body = setter.line("نص الوثيقة", 300) + setter.line("نص الوثيقة", 300, right=550.3)
    watermark = b"q .7 .7 -.7 .7 300 0 cm %b Q " % setter.line("مسودة", 100, right=200)
    head = b"/Artifact <</Type /Pagination /Subtype /Header>> BDC %b EMC " % setter.line("الفصل الأول", 400)
    assert text_of(setter.pdf(watermark + head + body)) == "نص الوثيقة"
    assert text_of(setter.pdf(b"0 1 -1 0 600 0 cm " + body, page_entries=b"/Rotate 90")) == "نص الوثيقة"


def test_cells_that_nearly_touch_stay_apart():
    setter = Typesetter()
    row = setter.line("سعر صرف العملة", 600) + setter.line("ثمن عملة بأخرى", 600, right=550 - 14 * 6 - 4)
    assert text_of(setter.pdf(row)) == "سعر صرف العملة\nثمن عملة بأخرى"


def test_the_hidden_text_that_ocr_lays_over_a_scan_is_read():
    setter, layer = Typesetter(), b"3 Tr "
    lines = textwrap.wrap(PROSE.replace(".", "،"), 60)[:3]
    for row, (text, size) in enumerate(zip(lines, (12, 15, 11), strict=True)):
        # Mirrored, with the letters in reading order.
        drawn = setter.line(text[::-1], 600 - 20 * row, right=6 * len(text)).replace(b"12 Tf", b"%d Tf" % size)
        layer += b"q -1 0 0 1 550 0 cm %d Tz %b Q " % (1200 // size, drawn)
    assert text_of(setter.pdf(SCAN + layer)) == " ".join(lines)


def test_every_way_to_show_text():
    page = rb"""BT /H 10 Tf 12 TL 50 700 Td [(A \(sm\141ll\))-300(t)20(est.)] TJ % Tj
        (Two (nested) words.) ' 1 0 (Third line.) " ET BI /W 1 /H 1 ID (Tj EI BT 50 600 TD (End.) Tj ET"""
    assert text_of(pdf(page)).replace("\n", " ") == "A (small) test. Two (nested) words. Third line. End."


def test_numbered_headings_at_the_tops_of_pages_stay():
    setter = Typesetter()
    pages = [setter.lines([f"المادة {number}", text], top=720) for number, text in ((1, "أولها."), (4, "ثانيها."))]
    assert text_of(setter.pdf(*pages)).split() == ["المادة", "1", "أولها.", "المادة", "4", "ثانيها."]


@pytest.mark.parametrize("page", [SCAN, b"0 0 m 1 1 2 2 3 3 c f " * 3000], ids=["picture", "outlines"])
def test_a_scan_is_refused(page):
    error = refusal(pdf(page, page))
    assert (error.code, "OCR" in str(error)) == ("scanned_pdf", True)


@pytest.mark.parametrize(
    "alphabet",
    [None, range(0xE000, 0xE040), range(0xC0, 0x100), range(0x21, 0x61), range(0x3C0, 0x400), range(0x621, 0x64B)],
    ids=["no map", "private use", "Latin-1", "ASCII", "glyph numbers", "other Arabic letters"],
)
def test_a_font_with_no_map_or_a_wrong_one_is_refused(alphabet):
    setter = Typesetter()
    page = setter.lines(textwrap.wrap(PROSE, 70), font="F" if alphabet else "U")
    if alphabet:
        wrong = random.Random(1).sample(alphabet, len(setter.letters))
        setter.letters = [" " if old == " " else chr(new) for old, new in zip(setter.letters, wrong, strict=True)]
    error = refusal(setter.pdf(page))
    assert (error.code, "OCR" in str(error)) == ("unmappable_font", True)


def test_only_a_password_to_open_stops_reading(printers):
    def locked(setting, value):
        options = (
            f'{{"{setting}": {{"type": "boolean", "value": "true"}}, "{value}": {{"type": "string", "value": "x"}}}}'
        )
        return printing.print_with_libreoffice([printing.odt(TITLE, HARD[:1], PrintLayout())], options)[0]

    assert refusal(locked("EncryptFile", "DocumentOpenPassword")).code == "encrypted_pdf"
    restricted = locked("RestrictPermissions", "PermissionPassword")
    assert b"/Encrypt" in restricted
    assert text_of(restricted) == HARD[0]


def test_damage_gives_text_or_a_clear_error(printed):
    data, chance = printed["libreoffice"]["list"], random.Random(1)
    assert refusal(data[: len(data) // 3]).code == "damaged_file"
    for _ in range(100):
        at = chance.randrange(len(data))
        try:
            assert text_of(data[:at] + chance.randbytes(4) + data[at + 4 :])
        except InputError:
            continue


def test_limits_refuse_one_file_and_not_the_next(monkeypatch):
    def outcome(data):
        (item,) = read(data, "a.pdf")
        return item.error if isinstance(item, Failure) else item.text

    assert f"{MAX_PAGES:,} pages" in outcome(pdf(b"", count=MAX_PAGES + 1))
    assert "MiB of memory" in outcome(pdf(bytes(420 << 20)))
    with monkeypatch.context() as patch:
        patch.setattr(processes, "MAX_SECONDS", 0.2)
        assert "seconds" in outcome(pdf(b"q Q " * 10_000_000))
    assert outcome(pdf(b"BT /H 10 Tf 50 500 Td (Fine.) Tj ET")) == "Fine."


def test_threads_read_at_once():
    files = [pdf(b"BT /H 10 Tf 50 500 Td (File %d.) Tj ET" % number) for number in range(12)]
    with ThreadPoolExecutor(6) as pool:
        texts = list(pool.map(lambda data: read(data, "a.pdf")[0].text, files))
    assert texts == [f"File {number}." for number in range(12)]
