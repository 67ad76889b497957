"""A brief as headings, paragraphs, tables and charts."""

from collections.abc import Iterator, Sequence
from datetime import datetime, time, timedelta
from itertools import pairwise
from typing import TypeVar

from mustalah.answers import CountedEntity, Trend
from mustalah.brief.blocks import Bar, Block, ColumnChart, Inline, Paragraph, ParagraphStyle, Run, RunStyle, Table
from mustalah.brief.shapes import Brief, BriefArticle, BriefHit, BriefStory, BriefWatchlist
from mustalah.brief.wording import Wording

Item = TypeVar("Item")

_UNBROKEN_CHARACTERS = 40
_TICKS, _LISTED_SOURCES, _LISTED_SHARES, _LISTED_PHRASES = 7, 8, 12, 3
# Fewer articles make no chart.
_LEAST_CHARTED = 5
_DAY = timedelta(days=1)
_DOT, _GAP = Run(" · ", "muted"), Run("\u00a0\u00a0 ")


class BriefLayout:
    def __init__(self, brief: Brief) -> None:
        self._brief, self._say = brief, Wording(brief.lang)
        self._title, self._date = brief.title or self._say("title"), self._describe_date()
        self.caption = Run(f"{self._title} – {self._date}" if self._date else self._title).text

    def blocks(self) -> Iterator[Block]:
        brief, say = self._brief, self._say
        yield from self._masthead()
        if brief.partial:
            yield self._own("notice", say("partial"))
        if not brief.documents:
            latest = f" {say('latest', time=say.day(brief.latest, year=True))}" if brief.latest else ""
            yield self._own("notice", say("empty") + latest)
            return
        yield from self._figures()
        yield self._own("section", say("top"))
        for number, story in enumerate(brief.stories, 1):
            yield from self._story(number, story)
        yield from self._watchlists()
        yield from self._names()
        yield from self._trends()
        yield from self._division()
        yield self._own("notice", Run(say("method"), "muted"))

    def _own(self, style: ParagraphStyle, *parts: Inline | str, keep: bool = False) -> Paragraph:
        """A paragraph in the brief's own language."""
        runs = [Run(part) if isinstance(part, str) else part for part in parts]
        return Paragraph(style, runs, "ltr" if self._say.is_english else "rtl", keep)

    def _in_reading_order(self, series: Sequence[Item]) -> Sequence[Item]:
        """Time runs in the direction of the headings' language."""
        return series[::-1] if self._say.is_english else series

    def _describe_date(self) -> str:
        since, until, say = self._brief.since, self._brief.until, self._say
        if since is None or until is None:
            return ""
        if until - since <= _DAY + timedelta(hours=1):
            return say.day(until, weekday=True, year=True)
        return say("days", since=say.day(since, year=since.year != until.year), until=say.day(until, year=True))

    def _describe_period(self, since: datetime, until: datetime) -> str:
        say = self._say
        if since.time() == time() and until.time() == time.max:
            return say("whole day" if since.date() == until.date() else "whole days", zone=say.zone(until))
        return say("period", since=say.moment(since), until=say.moment(until), zone=say.zone(until))

    def _masthead(self) -> Iterator[Block]:
        brief, say = self._brief, self._say
        yield _quoted("title", Run(self._title))
        if brief.since and brief.until:
            yield self._own("subtitle", self._date)
            yield self._own("note", self._describe_period(brief.since, brief.until))
        for name, value in brief.filters.items():
            shown = say.topic(value) if name == "topic" else value
            yield self._own("note", f"{say(f'filter.{name}')}: ", Run(shown, "strong"))

    def _figures(self) -> Iterator[Block]:
        brief, say = self._brief, self._say
        counts = {"articles": brief.documents, "stories": brief.total_stories, "outlets": brief.total_sources}
        cells = [
            [self._own("figure", f"{count:,}"), self._own("label", say(name))]
            for name, count in (counts | {"reprints": brief.reprints}).items()
            if count
        ]
        if brief.previous is not None:
            cells[0].append(self._own("note", say("previous", n=brief.previous)))
        yield Table("figures", [100 / len(cells)] * len(cells), [cells])
        if _is_charted(brief.series):
            caption, size = say(f"volume.{brief.interval}", n=max(brief.series)), len(brief.series)
            yield self._own("note", caption, keep=True)
            yield Paragraph("cell", [ColumnChart(self._in_reading_order(brief.series), caption, 36)], keep=True)
            step = -(-size // _TICKS)
            # A last label with too little room is left out.
            starts = range(0, size - step + 1, step)
            widths = [100 * (end - start) / size for start, end in pairwise([*starts, size])]
            periods = self._in_reading_order(brief.periods)
            ticks = [[self._own("note", say.tick(periods[start], brief.interval))] for start in starts]
            yield Table("axis", widths, [ticks])

    def _story(self, number: int, story: BriefStory) -> Iterator[Block]:
        say, (main, *others) = self._say, story.articles
        headline = Run(story.title, link=main.url)
        yield Paragraph("headline", [Run(f"{number}. ", "accent"), headline])
        facts: list[Inline] = [Run(say.count("articles", story.documents), "strong")] if story.documents > 1 else []
        facts += [Run(say.count("outlets", len(story.sources)))] if len(story.sources) > 1 else []
        facts += [Run(say.count("reprints", story.reprints))] if story.reprints else []
        facts += [Run(say("continuing"))] if story.earlier else []
        facts += [Run(say.topic(story.topic))] if story.topic else []
        facts = _joined(facts)
        if _is_charted(story.series):
            caption = say(f"volume.{self._brief.interval}", n=max(story.series))
            chart = ColumnChart(self._in_reading_order(story.series), caption, 10, 72)
            facts = [chart, _GAP, *facts] if say.is_english else [*facts, _GAP, chart]
        if facts:
            yield self._own("note", *facts, keep=True)
        if story.lead:
            yield _quoted("text", Run(story.lead), Run(" "), *self._origin(main), keep=bool(others))
        else:
            yield _quoted("text", *self._origin(main), keep=bool(others))
        for article in others:
            yield Paragraph("item", [Run(article.title, link=article.url), Run(" "), *self._origin(article)], keep=True)
        if len(story.sources) > 1:
            names = _joined([Run(name) for name in story.sources[:_LISTED_SOURCES]], Run(say("comma")))
            more = len(story.sources) - _LISTED_SOURCES
            yield self._own("note", say("carried"), *names, say.count("more outlets", more) if more > 0 else "")

    def _origin(self, article: BriefArticle) -> list[Inline]:
        source = article.source or ""
        source = _unbroken(source) if source.isascii() and len(source) <= _UNBROKEN_CHARACTERS else source
        names = [Run(source, "muted")] if source else []
        named = _joined([*names, Run(_unbroken(self._time(article.time)), "muted")], Run("\u00a0·\u00a0", "muted"))
        return [Run("—\u00a0", "muted"), *named]

    def _time(self, moment: datetime) -> str:
        """A date that came with no time shows none."""
        since, until = self._brief.since, self._brief.until
        if moment.time() == time() or moment.utctimetuple()[3:6] == (0, 0, 0):
            return self._say.day(moment)
        return f"{moment:%H:%M}" if since and until and since.date() == until.date() else self._say.moment(moment)

    def _watchlists(self) -> Iterator[Block]:
        brief, say = self._brief, self._say
        if not brief.watchlists:
            return
        yield self._own("section", say("watchlists" if brief.watchlists[0].id else "matches"))
        for watchlist in brief.watchlists:
            yield from self._watchlist(watchlist) if watchlist.hits else ()
        if quiet := [Run(one.name, "strong") for one in brief.watchlists if not one.hits]:
            yield self._own("notice", say("quiet"), *_joined(quiet, Run(say("comma"))))
        if brief.total_watchlists > len(brief.watchlists):
            yield self._own("note", say("watchlists.cut", n=len(brief.watchlists), total=brief.total_watchlists))

    def _watchlist(self, watchlist: BriefWatchlist) -> Iterator[Block]:
        count = Run(self._say.count("articles", watchlist.documents), "muted")
        yield Paragraph("subhead", [Run(watchlist.name or watchlist.query), _DOT, count])
        for hit in watchlist.hits:
            more = _unbroken(self._say.count("same story", hit.others))
            others = [_DOT, Run(more, "muted")] if hit.others else []
            is_title = hit.snippet == hit.title
            title = _marked(hit, "strong", hit.url) if is_title else [Run(hit.title, "strong", hit.url)]
            yield Paragraph("item", [*title, Run(" "), *self._origin(hit), *others], keep=not is_title)
            if not is_title:
                yield _quoted("extract", *_marked(hit))

    def _names(self) -> Iterator[Block]:
        brief, say = self._brief, self._say
        lists = {"people": brief.people, "organisations": brief.organisations, "places": brief.places}
        if tables := [[self._name_list(say(name), names)] for name, names in lists.items() if names]:
            yield self._own("section", say("names"))
            yield self._own("note", say("names.counts" if brief.previous is None else "names.changes"), keep=True)
            yield Table("columns", [100 / len(tables)] * len(tables), [tables])

    def _name_list(self, heading: str, names: Sequence[CountedEntity]) -> Table:
        rows = [[[_quoted("cell", Run(one.text))], _number(f"{one.documents:,}", "strong")] for one in names]
        if self._brief.previous is None:
            return Table("list", (82, 18), [[[self._own("label", heading)], []], *rows])
        rows = [[*row, _change(one.change or 0)] for row, one in zip(rows, names, strict=True)]
        return Table("list", (57, 18, 25), [[[self._own("label", heading)], [], []], *rows])

    def _trends(self) -> Iterator[Block]:
        say, trends = self._say, self._brief.trends
        if not trends:
            return
        yield self._own("section", say("rising"))
        # With no past to compare with, there is nothing usual, and no series.
        names, widths = ("phrase", "articles", "usual", "series"), (53, 15, 14, 18)
        shown = 2 if self._brief.previous is None else 4
        rows = [[[self._own("label", say(name))] for name in names], *map(self._trend, trends)]
        yield Table("list", widths if shown == 4 else (85, 15), [row[:shown] for row in rows])

    def _trend(self, trend: Trend) -> list[list[Paragraph]]:
        texts = [trend.text]
        # Those of a trend with no story may be about anything.
        for text in trend.related if trend.story else ():
            texts += [text] if set(text.split()).isdisjoint(" ".join(texts).split()) else []
        phrases = [Run(trend.text, "strong"), *map(Run, texts[1:_LISTED_PHRASES])]
        described = [Paragraph("cell", _joined(phrases, Run("، ")))]
        described += [_quoted("note", Run(trend.headline))] if trend.headline else []
        series = self._in_reading_order([point.documents for point in trend.series])
        chart = ColumnChart(series, self._say("series"), 16, 60, 0 if self._say.is_english else len(series) - 1)
        usual = round(trend.expected * trend.documents / max(trend.originals, 1))
        return [
            described,
            _number(f"{trend.documents:,}", "strong"),
            _number(f"{usual:,}"),
            [Paragraph("cell", [chart])],
        ]

    def _division(self) -> Iterator[Block]:
        brief, say = self._brief, self._say
        topics = [(say.topic(label), count) for label, count in brief.topics.items()]
        lists = {"outlets": list(brief.sources.items()), "topics": topics}
        if tables := [[self._shares(say(name), counts)] for name, counts in lists.items() if counts]:
            yield self._own("section", say("division"))
            yield Table("columns", [100 / len(tables)] * len(tables), [tables])

    def _shares(self, heading: str, counts: list[tuple[str, int]]) -> Table:
        total, listed, highest = self._brief.documents, counts[:_LISTED_SHARES], counts[0][1]
        if rest := total - sum(count for _, count in listed):
            listed.append((self._say("other"), rest))
        rows = [
            [
                [_quoted("cell", Run(name))],
                [Paragraph("cell", [Bar(0.9 * count / highest)])] if place < len(counts[:_LISTED_SHARES]) else [],
                _number(f"{count:,}", "strong"),
                _number(f"{count / total:.0%}" if 200 * count > total else "<1%", "muted"),
            ]
            for place, (name, count) in enumerate(listed)
        ]
        return Table("list", (44, 27, 15, 14), [[[self._own("label", heading)], [], [], []], *rows])


def _quoted(style: ParagraphStyle, *runs: Inline, keep: bool = False) -> Paragraph:
    """A paragraph of a user's text, which is Arabic unless it has only other letters."""
    directions = {run.direction for run in runs if isinstance(run, Run) and run.style != "muted"}
    return Paragraph(style, runs, "ltr" if directions - {None} == {"ltr"} else "rtl", keep)


def _number(text: str, style: RunStyle = "plain") -> list[Paragraph]:
    return [Paragraph("cell", [Run(text, style)], "ltr")]


def _change(change: int) -> list[Paragraph]:
    return _number(
        f"{abs(change):,}\u00a0{'▲' if change > 0 else '▼'}" if change else "–", "accent" if change > 0 else "muted"
    )


def _marked(hit: BriefHit, style: RunStyle = "plain", link: str = "") -> list[Run]:
    bounds = [0, *(offset for span in hit.matches for offset in span), len(hit.snippet)]
    return [
        Run(hit.snippet[start:end], "mark" if place % 2 else style, link)
        for place, (start, end) in enumerate(pairwise(bounds))
        if start < end
    ]


def _unbroken(text: str) -> str:
    """Broken over two lines, English would read out of order among the Arabic."""
    return text.replace(" ", "\u00a0")


def _joined(parts: Sequence[Inline], separator: Run = _DOT) -> list[Inline]:
    return [one for part in parts for one in (separator, part)][1:]


def _is_charted(series: Sequence[int]) -> bool:
    return sum(series) >= _LEAST_CHARTED and sum(map(bool, series)) > 1
