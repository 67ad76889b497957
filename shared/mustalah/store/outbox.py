"""What webhooks still have to announce. A match is written in its document's own transaction, so neither is alone."""

import secrets
from collections.abc import Collection, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgspec
import numpy as np
from msgspec import Struct

from mustalah.columns import Array
from mustalah.store.announced import drop_announced, forget_ended_stories, note_announced
from mustalah.store.change import Change
from mustalah.store.database import Database, Transaction, among, objects
from mustalah.store.times import MICROSECOND, from_micros, to_micros

MATCHES_PER_DELIVERY = 50
MAX_PENDING, MAX_AGE = 20_000, timedelta(days=3)


class Rise(Struct):
    """A term's documents in the day that ends at `until`, reprints aside, and how many the time before predicts."""

    term: str
    documents: int
    expected: float
    until: datetime


class Delivery(NamedTuple):
    """Some matches, or one trend. Once made it never grows, so its `id` stands for the same news at every attempt."""

    id: int
    watchlist: int
    created: datetime
    events: list[int]
    rise: Rise | None


class Attempt(NamedTuple):
    """`announced` leaves out the documents that were gone by then. `stories` are those not to announce again."""

    delivery: Delivery
    announced: int
    error: str | None
    stories: Sequence[str] = ()


class Receiver(Struct):
    """How a watchlist's webhook has fared. `trending` says when each of its terms was last seen to rise."""

    delivered: int = 0
    dropped: int = 0
    failures: int = 0
    last_error: str | None = None
    last_delivery: datetime | None = None
    trending: dict[str, datetime] = {}


class Outbox:
    """Watchlists go by their numbers."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def add_matches(self, change: Change, watchlists: Array, events: Array) -> None:
        sql = f"INSERT INTO outbox SELECT watchlist, event, {_now()}, 0, NULL FROM matches"
        change.sql.rows(sql, matches={"watchlist": watchlists, "event": events})

    def add_rises(self, rises: Mapping[int, Sequence[Rise]], quiet: timedelta) -> None:
        """Announce each term that has not risen for that long, and note that it does now."""
        with self._database.write() as writer:
            receivers = _read(writer, rises)
            news = []
            for watchlist, own in rises.items():
                seen = receivers[watchlist].trending
                for rise in own:
                    if rise.term not in seen or rise.until - seen[rise.term] > quiet:
                        news.append((watchlist, _new_id(), msgspec.json.encode(rise)))
                    seen[rise.term] = max(rise.until, seen.get(rise.term, rise.until))
            if news:
                watchlists, ids, values = zip(*news, strict=True)
                given = {"watchlist": np.array(watchlists), "id": np.array(ids), "rise": objects(values)}
                writer.rows(f"INSERT INTO outbox SELECT watchlist, 0, {_now()}, id, rise FROM given", given=given)
            _write(writer, receivers)

    def claim(self, watchlists: Collection[int], by_story: Collection[int] = ()) -> list[Delivery]:
        """The next delivery of each that has one: the oldest that is made already, or else a new one.

        A new delivery of those `by_story` has only the first match of each story that they have not announced.
        """
        own = f"watchlist IN {among(watchlists)}"
        with self._database.write() as writer:
            unfiltered = f"{own} AND watchlist NOT IN {among(by_story)}" if by_story else own
            if by_story:
                _deliver_new_stories(writer, by_story)
            writer.rows(f"""
                UPDATE outbox SET delivery = {_delivery_id()} FROM (
                    SELECT watchlist, list_max(min(event, {MATCHES_PER_DELIVERY})) AS last FROM outbox
                    WHERE {unfiltered} GROUP BY watchlist HAVING max(delivery) = 0
                ) AS ready WHERE outbox.watchlist = ready.watchlist AND event <= last""")
            found = writer.rows(f"""
                SELECT delivery, watchlist, max(created) AS made, list(event ORDER BY event), any_value(rise)
                FROM outbox WHERE delivery != 0 AND {own} GROUP BY delivery, watchlist
                QUALIFY row_number() OVER (PARTITION BY watchlist ORDER BY made, delivery) = 1""")
        return [
            Delivery(id, watchlist, from_micros(made), [] if rise else events, rise and _decode_rise(rise))
            for id, watchlist, made, events, rise in found
        ]

    def settle(self, attempts: Sequence[Attempt]) -> dict[int, Receiver]:
        """Record some attempts. What was delivered leaves the outbox."""
        with self._database.write() as writer:
            receivers = _read(writer, [attempt.delivery.watchlist for attempt in attempts])
            for delivery, announced, error, _ in attempts:
                receiver = receivers[delivery.watchlist]
                if error is not None:
                    receiver.failures, receiver.last_error = receiver.failures + 1, error
                elif announced:
                    receiver.delivered, receiver.last_delivery = receiver.delivered + announced, datetime.now(UTC)
                    receiver.failures, receiver.last_error = 0, None
            if done := [attempt.delivery.id for attempt in attempts if attempt.error is None]:
                writer.rows(f"DELETE FROM outbox WHERE delivery IN {among(done)}")
            sent = (one for one in attempts if one.error is None)
            note_announced(writer, [(one.delivery.watchlist, story) for one in sent for story in one.stories])
            _write(writer, receivers)
        return receivers

    def trim(self, now: datetime) -> dict[int, int]:
        """Drop what is too old, and each watchlist's oldest matches beyond its limit. Returns how many of each."""
        with self._database.read() as reader:
            crowded = f"SELECT watchlist FROM outbox GROUP BY watchlist HAVING count(*) > {MAX_PENDING}"
            cuts = reader.columns(f"""SELECT watchlist, list_min(max(event, {MAX_PENDING})) AS first_kept FROM outbox
                WHERE watchlist IN ({crowded}) GROUP BY watchlist""")
            old = f"created < {to_micros(now) - MAX_AGE // MICROSECOND}"
            if not len(cuts["watchlist"]) and not reader.value(f"SELECT count(*) FROM outbox WHERE {old}"):
                return {}
        # A delivery that has been attempted is kept whole: its id must go on meaning the same.
        excess = "delivery = 0 AND event < (SELECT first_kept FROM cuts WHERE cuts.watchlist = outbox.watchlist)"
        with self._database.write() as writer:
            sql = f"""DELETE FROM outbox WHERE ({old} AND delivery = 0) OR ({excess}) OR delivery IN (
                SELECT delivery FROM outbox WHERE delivery != 0 GROUP BY delivery HAVING bool_and({old})
            ) RETURNING watchlist"""
            watchlists, counts = np.unique(writer.columns(sql, cuts=cuts)["watchlist"], return_counts=True)
            dropped: dict[int, int] = dict(zip(watchlists.tolist(), counts.tolist(), strict=True))
            receivers = _read(writer, dropped)
            for watchlist, count in dropped.items():
                receivers[watchlist].dropped += count
            _write(writer, receivers)
        return dropped

    def forget_ended_stories(self, now: datetime) -> None:
        with self._database.write() as writer:
            forget_ended_stories(writer, now - MAX_AGE)

    def forget(self, watchlists: Collection[int]) -> None:
        if watchlists:
            with self._database.write() as writer:
                _forget(writer, watchlists)

    def pending(self) -> dict[int, int]:
        """How many matches and trends wait, for every watchlist that the outbox knows."""
        with self._database.read() as reader:
            rows = "SELECT watchlist, 1 AS waits FROM outbox UNION ALL SELECT watchlist, 0 FROM receivers"
            return dict(reader.rows(f"SELECT watchlist, sum(waits) FROM ({rows}) GROUP BY watchlist"))

    def receivers(self, watchlists: Collection[int]) -> dict[int, Receiver]:
        with self._database.read() as reader:
            return _read(reader, watchlists)


def forget_watchlist(change: Change, watchlist: int) -> None:
    _forget(change.sql, [watchlist])


def _forget(writer: Transaction, watchlists: Collection[int]) -> None:
    for table in ("outbox", "receivers", "announced"):
        writer.rows(f"DELETE FROM {table} WHERE watchlist IN {among(watchlists)}")


def _deliver_new_stories(writer: Transaction, watchlists: Collection[int]) -> None:
    """A story's later matches wait until its first is delivered, since that one may be deleted meanwhile."""
    sql = f"SELECT watchlist FROM outbox WHERE watchlist IN {among(watchlists)} GROUP BY 1 HAVING max(delivery) = 0"
    if firsts := drop_announced(writer, writer.columns(sql)["watchlist"], MATCHES_PER_DELIVERY):
        sql = f"""UPDATE outbox SET delivery = {_delivery_id()} FROM ready
            WHERE outbox.watchlist = ready.watchlist AND outbox.event = ready.event"""
        writer.rows(sql, ready=firsts)


def _read(transaction: Transaction, watchlists: Collection[int]) -> dict[int, Receiver]:
    found = dict(transaction.rows(f"SELECT watchlist, state FROM receivers WHERE watchlist IN {among(watchlists)}"))
    return {watchlist: msgspec.json.decode(found.get(watchlist, b"{}"), type=Receiver) for watchlist in watchlists}


def _write(writer: Transaction, receivers: Mapping[int, Receiver]) -> None:
    writer.rows(f"DELETE FROM receivers WHERE watchlist IN {among(receivers)}")
    states = objects([msgspec.json.encode(receiver) for receiver in receivers.values()])
    writer.append("receivers", {"watchlist": np.array(list(receivers), np.int64), "state": states})


def _now() -> int:
    return to_micros(datetime.now(UTC))


def _delivery_id() -> str:
    """SQL for a new id for each `ready.watchlist`."""
    return f"(hash(ready.watchlist, {_new_id()}) >> 1)::BIGINT | 1"


def _new_id() -> int:
    """Random, as a restored store numbers its events anew, and a receiver would take them for repeats."""
    return secrets.randbits(63) | 1


_decode_rise = msgspec.json.Decoder(Rise).decode
