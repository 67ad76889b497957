"""Stream documents while services are killed at random, and compare the corpus with an undisturbed one.

CHAOS_DOCUMENTS, CHAOS_FAULTS and CHAOS_SEED make a longer or a different run.
"""

import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from mustalah.results import Result
from tests.services.documents import counts, make_documents
from tests.stack import Stack

DOCUMENTS = int(os.environ.get("CHAOS_DOCUMENTS", "2500"))
FAULTS = int(os.environ.get("CHAOS_FAULTS", "7"))
SEED = int(os.environ.get("CHAOS_SEED", "1"))
WORKERS = ["tagging", "candidates", "classification"]
VICTIMS = ["redis", "gateway", "statistics", *WORKERS, "pause"]


def plan_faults(chance):
    """Every kind of fault once, before any comes again."""
    rounds = [chance.sample(VICTIMS, len(VICTIMS)) for _ in range(0, FAULTS, len(VICTIMS))]
    return [victim for victims in rounds for victim in victims][:FAULTS]


def cut_into_jobs(documents, chance):
    jobs, start = [], 0
    while start < len(documents):
        size = chance.choice([1, 1, 1, 5, 40, 300])
        jobs.append(documents[start : start + size])
        start += size
    return jobs


def resume(pid):
    with suppress(ProcessLookupError):
        os.kill(pid, signal.SIGCONT)


def test_nothing_is_lost_or_counted_twice(tmp_path):
    print(f"CHAOS_SEED={SEED}")
    chance = random.Random(SEED)
    # Lines that one source repeats would have documents analysed again, which the metric counts.
    documents = [one | {"source": one["id"]} for one in make_documents(DOCUMENTS, sentences=8, seed=SEED)]
    faults = [*plan_faults(chance), "everything"]
    share = -(-DOCUMENTS // len(faults))
    sent, timers = [], []
    with Stack(tmp_path) as stack, ThreadPoolExecutor(6) as senders:
        for number, fault in enumerate(faults):
            jobs = cut_into_jobs(documents[number * share : (number + 1) * share], chance)
            sending = [(job, senders.submit(stack.client.submit_job, job, "disturbed")) for job in jobs]
            sent += sending
            # Each fault strikes once some of its share is in, so that it meets work in flight.
            sending[0][1].result()
            time.sleep(chance.uniform(0, 0.3))
            if fault == "pause":
                pid = stack.signal(chance.choice(WORKERS), signal.SIGSTOP)
                timers.append(threading.Timer(chance.uniform(1, 3 if len(VICTIMS) >= FAULTS else 20), resume, [pid]))
                timers[-1].start()
            elif fault == "everything":
                for timer in timers:
                    timer.cancel()
                stack.kill_all()
                stack.start()
            else:
                stack.signal(fault)
                if chance.random() < 0.6:
                    stack.wait_until_ready()

        for job, accepted in sent:
            results = list(stack.client.results(accepted.result()))
            assert [(type(result), result.id) for result in results] == [(Result, one["id"]) for one in job]
        events = [event.result.id for event in stack.client.events("disturbed", 0, follow=False)]
        assert sorted(events) == sorted(document["id"] for document in documents)
        told = [id for story in stack.client.stories("disturbed", top=0) for id in story.documents]
        assert sorted(told) == sorted(events)
        assert stack.metric("mustalah_documents_done_total") == DOCUMENTS
        assert stack.metric("mustalah_backlog_bytes") == 0
        stack.add(documents, "undisturbed")
        assert counts(stack, "disturbed") == counts(stack, "undisturbed")
