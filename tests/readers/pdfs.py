"""PDFs written instruction by instruction, as programs that can't be run here write them."""

import zlib

SIZE, WIDTH = 12, 6


def pdf(*pages, letters=(), page_entries=b"", count=None):
    """Each page is its instructions. Font /F has a glyph for each of `letters`, /U has no map, and /P is a picture."""

    def stream(data, entries=b""):
        packed = zlib.compress(data, 1)
        return b"<< /Length %d /Filter /FlateDecode %b >>\nstream\n%b\nendstream" % (len(packed), entries, packed)

    def font(entries):
        glyphs = b"<< /Subtype /CIDFontType2 /BaseFont /F /DW 500 >>"
        return b"<< /Type /Font /Subtype /Type0 /Encoding /Identity-H /DescendantFonts [%b] %b >>" % (glyphs, entries)

    pairs = "\n".join(f"<{code:04x}> <{text.encode('utf-16-be').hex()}>" for code, text in enumerate(letters))
    kids = b" ".join(b"%d 0 R" % (7 + 2 * number) for number in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%b] /Count %d /MediaBox [0 0 600 800] " % (kids, count or len(pages))
        + b"/Resources << /Font << /F 3 0 R /U 4 0 R /H << /Subtype /Type1 /BaseFont /Helvetica >> >> "
        + b"/XObject << /P 6 0 R >> >> >>",
        font(b"/ToUnicode 5 0 R"),
        font(b""),
        stream(f"begincmap {len(letters)} beginbfchar\n{pairs}\nendbfchar endcmap".encode()),
        stream(b"\x80", b"/Subtype /Image /Width 1 /Height 1 /ColorSpace /DeviceGray /BitsPerComponent 8"),
    ]
    for page in pages:
        objects.append(b"<< /Type /Page /Parent 2 0 R /Contents %d 0 R %b >>" % (len(objects) + 2, page_entries))
        objects.append(stream(page))
    data, table = bytearray(b"%PDF-1.7\n"), []
    for number, body in enumerate(objects, 1):
        table.append(b"%010d 00000 n \n" % len(data))
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    size = len(objects) + 1
    ending = b"trailer\n<< /Size %d /Root 1 0 R >>\nstartxref\n%d\n%%%%EOF\n" % (size, len(data))
    return bytes(data) + b"xref\n0 %d\n0000000000 65535 f \n%b%b" % (size, b"".join(table), ending)


class Typesetter:
    """Draws glyphs from right to left, in the order given, and remembers which it has used."""

    def __init__(self):
        self.letters = []

    def line(self, glyphs, y, right=550, font="F"):
        self.letters += [glyph for glyph in dict.fromkeys(glyphs) if glyph not in self.letters]
        codes = "".join(f"{self.letters.index(glyph):04x}" for glyph in reversed(glyphs))
        return f"BT /{font} {SIZE} Tf {right - WIDTH * len(glyphs)} {y} Td <{codes}> Tj ET\n".encode()

    def lines(self, texts, top=650, **options):
        return b"".join(self.line(text, top - 18 * number, **options) for number, text in enumerate(texts))

    def pdf(self, *pages, **options):
        return pdf(*pages, letters=self.letters, **options)
