"""The record in Redis of the work in flight. Its steps are in `ledger.lua`, and each may safely be repeated."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from importlib.metadata import version
from importlib.resources import files
from typing import Any, NamedTuple, get_args

import msgspec
from msgspec import Struct

from mustalah.columns import pack, unpack
from mustalah.store.commits import Effect, JobRecord, Slot
from mustalah_services.pipeline.batches import STAGES, STATISTICS, TAGGING, Batch, Lane, Manifest, Submission, cut
from mustalah_services.pipeline.handover import StageInput
from mustalah_services.protocol.problems import (
    BacklogFullError,
)
from mustalah_services.runtime.connections import PREFIX, Redis
from mustalah_services.runtime.settings import Settings

Counts = Mapping[str, float]

COMMITS_CHANNEL = PREFIX + "commits"
_INPUTS = dict(zip(STAGES, ("documents", "tagged", "candidates", "results"), strict=True))
_SCRIPT = files(__package__).joinpath("ledger.lua").read_text()
_SMALL_LANE_SHARE = 4
# What a stage has made is used only by the release that made it.
_RELEASE = version("mustalah")
_EFFECTS = get_args(Effect)
# Documents go to Redis ahead of the step that adds their batch, which would copy them and hold Redis up meanwhile.
_UNCLAIMED_SECONDS = 600


class Claim(Struct):
    """A batch that `holder` is working on. `attempts` counts the tries at this stage that started and failed."""

    id: str
    stage: str
    holder: str
    manifest: Manifest
    first_version: int
    accepted: datetime
    attempts: int
    fingerprint: str
    words: int
    lane: Lane

    @property
    def slots(self) -> list[Slot]:
        places = enumerate(self.manifest.places, self.first_version)
        return [Slot(one.job, one.position, one.version or number, bool(one.version)) for number, one in places]

    @property
    def log_fields(self) -> dict[str, object]:
        return {"jobs": self.manifest.job_ids, "batch": self.id, "stage": self.stage, "corpus": self.manifest.corpus}


class Held(NamedTuple):
    id: str
    stage: str
    holder: str
    seconds: float


class PipelineSurvey(NamedTuple):
    """The ledger at one moment. `active` has the stage, lane and seconds there of each batch in the pipeline."""

    active: list[tuple[str, str, float]]
    waiting: int
    oldest_seconds: float


def job_key(job_id: str) -> str:
    return f"{PREFIX}job:{job_id}"


def read_job_hash(job_id: str, fields: Mapping[bytes, bytes]) -> tuple[JobRecord, bool]:
    """A job in the ledger, and whether work on it has started."""
    added, replaced, unchanged, failed = (int(fields.get(effect.encode(), 0)) for effect in _EFFECTS)
    heading = job_id, int(fields[b"total"]), fields[b"digest"].decode(), fields[b"corpus"].decode()
    warnings = msgspec.json.decode(fields.get(b"warnings", b"[]"))
    return JobRecord(*heading, added, replaced, unchanged, failed, warnings=warnings), fields[b"started"] == b"1"


class Ledger:
    def __init__(self, redis: Redis, settings: Settings) -> None:
        self.redis = redis
        self._settings = settings
        self._script = redis.register_script(_SCRIPT)

    def step(self, name: str, *values: bytes, **options: Any) -> Any:
        return self._script(args=[name, msgspec.json.encode(options), *values])

    def accept(self, submissions: Sequence[Submission], version_floor: int) -> set[str]:
        """Save jobs of one corpus and lane, all or none. Returns the ids of those that were there already."""
        lane = submissions[0].lane
        limit = self.backlog_limit(lane)
        refusal = BacklogFullError(f"the backlog of {lane} jobs has reached its limit of {limit:,} bytes")
        known: set[str] = set()
        while fresh := [submission for submission in submissions if submission.id not in known]:
            # Asked first too, so that a large job that is refused is not written to Redis's log.
            if lane == "bulk" and self.backlog()[lane] >= limit:
                known |= {job.id for job in fresh if self.redis.exists(job_key(job.id))}
                if all(job.id in known for job in fresh):
                    break
                raise refusal
            verdict, ids = self._add_batches(
                "accept",
                cut(fresh),
                corpus=fresh[0].corpus,
                jobs=[_describe_job(job) for job in fresh],
                lane=lane,
                backlog=limit,
                window=self._settings.window,
                floor=str(version_floor),
                counts={"jobs": len(fresh), "accepted": sum(len(job.items) for job in fresh)},
            )
            if verdict == b"accepted":
                break
            if verdict == b"full":
                raise refusal
            known.update(job_id.decode() for job_id in ids)
        return known

    def backlog_limit(self, lane: Lane) -> int:
        return max(1, self._settings.max_backlog // (_SMALL_LANE_SHARE if lane == "small" else 1))

    def backlog(self) -> dict[Lane, int]:
        """The bytes in each lane."""
        sizes = self.redis.hgetall(PREFIX + "backlog")
        return {lane: int(sizes.get(lane.encode(), 0)) for lane in get_args(Lane)}

    def has_work_for(self, corpus: str) -> bool:
        return bool(self.redis.hexists(PREFIX + "unfinished", corpus))

    def is_in_flight(self, job_id: str) -> bool:
        # Only a finished job has an expiry.
        return bool(self.redis.ttl(job_key(job_id)) == -1)

    def forget_finished_jobs(self) -> None:
        """Leave them to the store, which after a restore doesn't have their documents."""
        for key in self.redis.scan_iter(job_key("*"), 1000):
            self.step("forget_if_finished", key=key.decode())

    def take_version(self, floor: int) -> int:
        """A version above that of every document accepted so far."""
        return int(self.step("take_version", floor=str(floor)))

    def claim(self, batch_id: str, stage: str, holder: str, limit: int = 1) -> list[Claim]:
        """Take a batch and, up to `limit`, others at its stage. Nothing, if it has moved on or another holds it."""
        rows = self.step("claim", id=batch_id, stage=stage, holder=holder, limit=limit)
        return [_claim(row[0].decode(), stage, holder, row[1:]) for row in rows]

    def inspect(self, held: Held) -> Claim | None:
        """The claim that a worker holds, as that worker saw it."""
        fields = "manifest", "version", "accepted", "attempts", "fingerprint", "words", "lane"
        row = self.redis.hmget(f"{PREFIX}batch:{held.id}", fields)
        return _claim(held.id, held.stage, held.holder, row) if row[0] else None

    def input(self, claim: Claim) -> StageInput | None:
        """What the stage works on. Only the documents survive a restart of Redis."""
        if claim.manifest.failed or claim.stage == TAGGING:
            documents = self.documents(claim)
            return None if documents is None else StageInput(documents)
        is_ours = self.redis.hget(f"{PREFIX}batch:{claim.id}", "release") == _RELEASE.encode()
        made = self._read(claim, _INPUTS[claim.stage]) if is_ours else None
        documents = b"" if claim.stage == STATISTICS else self.documents(claim)
        return None if made is None or documents is None else StageInput(documents, made)

    def documents(self, claim: Claim) -> bytes | None:
        return self._read(claim, _INPUTS[TAGGING])

    def advance(self, claim: Claim, output: bytes, counts: Counts) -> None:
        """Hand a stage's output to the next stage."""
        following = STAGES[STAGES.index(claim.stage) + 1]
        spent = [] if claim.stage == TAGGING else [_INPUTS[claim.stage]]
        options = {
            "next": following,
            "output": _INPUTS[following],
            "spent": spent,
            "counts": counts,
            "release": _RELEASE,
        }
        self.step("advance", output, **_holding(claim), fingerprint=claim.fingerprint, words=claim.words, **options)

    def resend(self, claim: Claim, stage: str, attempts: int, counts: Counts) -> None:
        self.step("resend", **_holding(claim), next=stage, attempts=attempts, counts=counts)

    def replace(self, claim: Claim, batches: Sequence[Batch], counts: Counts) -> None:
        """Put other batches in a batch's place: a single one, or one for each document."""
        self._add_batches("replace", batches, **_holding(claim), lane=claim.lane, counts=counts)

    def settle(self, claims: Sequence[Claim], counts: Sequence[Counts], jobs: Sequence[JobRecord]) -> list[str]:
        """Forget committed batches, copy their jobs' progress from the store, and wake whoever waits for them.

        Returns the jobs that are now done.
        """
        described = [
            {"id": claim.id, "jobs": Counter(place.job for place in claim.manifest.places), "counts": counted}
            for claim, counted in zip(claims, counts, strict=True)
        ]
        progress = {job.id: {name: getattr(job, name) for name in (*_EFFECTS, "succeeded")} for job in jobs}
        corpora = sorted({claim.manifest.corpus for claim in claims})
        return [job.decode() for job in self.step("settle", batches=described, progress=progress, corpora=corpora)]

    def sweep(self, patience: float) -> list[Held]:
        """Resend messages that went missing over `patience` seconds ago, and list the batches that workers hold."""
        rows = self.step("sweep", patience=patience)
        return [Held(batch.decode(), stage.decode(), holder.decode(), float(age)) for batch, stage, holder, age in rows]

    def survey(self) -> PipelineSurvey:
        active, waiting, oldest = self.step("survey")
        return PipelineSurvey(
            [(stage.decode(), lane.decode(), float(age)) for stage, lane, age in active], waiting, float(oldest)
        )

    def counters(self) -> dict[str, float]:
        return {name.decode(): float(value) for name, value in self.redis.hgetall(PREFIX + "counters").items()}

    def _add_batches(self, step: str, batches: Iterable[Batch], **options: Any) -> Any:
        """Send the batches' documents, and then run a step that keeps or drops them."""
        described, manifests = [], []
        with self.redis.pipeline(transaction=False) as pipeline:
            for batch in batches:
                pipeline.set(f"{PREFIX}batch:{batch.id}:documents", batch.documents, nx=True, ex=_UNCLAIMED_SECONDS)
                manifest = batch.manifest
                details = {"stage": STATISTICS if manifest.failed else TAGGING, "count": len(manifest.places)}
                described.append({"id": batch.id, "size": batch.size, "jobs": manifest.job_ids, **details})
                manifests.append(pack(manifest))
            self._script(
                args=[step, msgspec.json.encode({**options, "batches": described}), *manifests], client=pipeline
            )
            return pipeline.execute()[-1]

    def _read(self, claim: Claim, output: str) -> bytes | None:
        data: bytes | None = self.redis.get(f"{PREFIX}batch:{claim.id}:{output}")
        return data


def _holding(claim: Claim) -> dict[str, Any]:
    return {"id": claim.id, "stage": claim.stage, "holder": claim.holder}


def _claim(batch_id: str, stage: str, holder: str, row: Sequence[Any]) -> Claim:
    manifest, first_version, accepted, attempts, fingerprint, words, lane = row
    moment = datetime.fromtimestamp(float(accepted), UTC)
    details = int(first_version), moment, int(attempts), fingerprint.decode(), int(words), lane.decode()
    return Claim(batch_id, stage, holder, unpack(manifest, Manifest), *details)


def _describe_job(job: Submission) -> dict[str, str]:
    warnings = msgspec.json.encode(job.warnings).decode()
    return {"id": job.id, "total": str(len(job.items)), "digest": job.digest, "warnings": warnings}
