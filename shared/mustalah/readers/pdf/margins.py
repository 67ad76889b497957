"""Finds running heads and page numbers."""

import re

from mustalah.readers.pdf.lines import PrintedLine, PrintedPage

_NUMBER = re.compile(r"\d{1,9}")
# In a line's order on the page, so صفحة 3 من 9 is backwards.
_PAGE_NUMBER = re.compile(r"\W*(?:(?:page|p|of|ةحفصلا|ةحفص|ص|نم)\b\W*|\d{1,4}\b\W*){1,4}|\W*[ivx]{1,6}\W*", re.I)
# As shares of the page's height: where repeated lines are looked for, and where nothing but heads and feet stands.
_MARGIN, _BARE_TOP, _BARE_BOTTOM = 0.17, 0.09, 0.065
_MOST_ROWS = 4
_NEARBY_PAGES = (-2, -1, 1, 2)


def without_margins(pages: list[PrintedPage], body_size: float) -> list[PrintedPage]:
    """The pages without the rows at their tops and bottoms that aren't part of the text."""
    ends = [(_outer_rows(page, at_top=True), _outer_rows(page, at_top=False)) for page in pages]
    cleaned = []
    for number, page in enumerate(pages):
        dropped: set[int] = set()
        for end, bare in enumerate((_BARE_TOP, _BARE_BOTTOM)):
            nearby = [(step, ends[number + step][end]) for step in _NEARBY_PAGES if 0 <= number + step < len(pages)]
            for depth, row in enumerate(ends[number][end]):
                is_small = max(line.size for line in row) < 0.92 * body_size
                if not (
                    any(_recurs(row, other, step) for step, rows in nearby for other in rows)
                    or (len(row) == 1 and _PAGE_NUMBER.fullmatch(row[0].text) and _stands_apart(row, page))
                    or (not depth and is_small and _from_edge(row[0], page) < bare and _stands_apart(row, page))
                ):
                    break
                dropped.update(map(id, row))
        cleaned.append(PrintedPage([line for line in page.lines if id(line) not in dropped], page.width, page.height))
    return cleaned


def _outer_rows(page: PrintedPage, at_top: bool) -> list[list[PrintedLine]]:
    """The rows nearest to one edge, from the outside in."""
    near = [line for line in page.lines if (line.y > page.height / 2) == at_top and _from_edge(line, page) < _MARGIN]
    rows: list[list[PrintedLine]] = []
    for line in sorted(near, key=lambda line: line.y, reverse=at_top):
        if not rows or abs(rows[-1][0].y - line.y) > line.size / 2:
            rows.append([])
        rows[-1].append(line)
    return rows[:_MOST_ROWS]


def _from_edge(line: PrintedLine, page: PrintedPage) -> float:
    return min(line.y, page.height - line.y) / page.height


def _stands_apart(row: list[PrintedLine], page: PrintedPage) -> bool:
    return not any(0.5 < abs(line.y - row[0].y) / row[0].size < 1.9 for line in page.lines)


def _recurs(row: list[PrintedLine], other: list[PrintedLine], pages_on: int) -> bool:
    """Whether two rows say the same at the same height, but for a number that counts the pages."""
    if abs(row[0].y - other[0].y) > 2:
        return False
    texts = [" ".join(sorted(line.text for line in lines)) for lines in (row, other)]
    words = [sorted(_NUMBER.sub("0", text).split()) for text in texts]
    numbers = [{int(number) for number in _NUMBER.findall(text)} for text in texts]
    return words[0] == words[1] and all({number, number + pages_on} & numbers[1] for number in numbers[0])
