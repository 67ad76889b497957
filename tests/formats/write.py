"""Write a data folder and a model folder with the installed version, and record what that version answers.

    python -m tests.formats.write tests/formats/NUMBER /srv/news

The second path is a scratch folder that must not exist. It shows in the ids of submitted rows, so choose a neutral one.
"""

import csv
import io
import json
import random
import shutil
import signal
import subprocess
import sys
import tarfile
from datetime import UTC, datetime
from pathlib import Path
from urllib.parse import quote

import redis

from tests.articles import ARTICLES_PATH, EXAMPLES
from tests.formats.outside import HOST, SECRET, open_site, rss
from tests.stack import MUSTALAH, Stack, clean_environment, until

ARTICLES = {article["id"]: article for article in map(json.loads, ARTICLES_PATH.read_text().splitlines())}
NEWS, DESK = "/v1/corpora/news", "/v1/corpora/desk"


def pick(ids, *without):
    return [{name: value for name, value in ARTICLES[id].items() if name not in without} for id in ids.split()]


def remixed(count):
    """Short articles, each of one example's title and two of its sentences."""
    chooser = random.Random(0)
    for number, article in enumerate(chooser.choices(list(ARTICLES.values()), k=count)):
        text = ".".join(chooser.sample(article["text"].split(".")[:-1], 2)).strip()
        yield article | {"id": f"remix-{number}", "text": f"{text}. {number}"}


def table(ids, *columns):
    csv.writer(text := io.StringIO()).writerows([columns, *([row[name] for name in columns] for row in pick(ids))])
    return text.getvalue()


def mustalah(work, *arguments, **settings):
    command, environment = [*MUSTALAH, *map(str, arguments)], clean_environment(**settings)
    return subprocess.run(command, cwd=work, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def train(work):
    """`model` has every part. `desk-model` has those that a corpus may have, trained on the bundled tagger."""
    (work / "archive.jsonl").write_text("".join(json.dumps(article) + "\n" for article in remixed(210)))
    (work / "treebank.conllu").write_text(mustalah(work, "tag", ARTICLES_PATH, "--format", "conllu"))
    mustalah(work, "train", "tagger", "treebank.conllu", "--untagged", ARTICLES_PATH, "--out", "model")
    for out, renames in (("model", ()), ("desk-model", ("--rename", "economy=business"))):
        mustalah(work, "train", "background", "archive.jsonl", "--out", out)
        mustalah(work, "train", "keyphrases", ARTICLES_PATH, "--from-scratch", "--out", out)
        mustalah(work, "train", "topics", "archive.jsonl", *renames, "--out", out)
        mustalah(work, "train", "tags", "archive.jsonl", "--out", out)
    results = mustalah(work, "extract", ARTICLES_PATH, "--model", "model", "--format", "jsonl", "--top", 5)
    return list(map(json.loads, results.splitlines()))


class Recorder:
    def __init__(self, stack):
        self.stack = stack

    def call(self, method, path, **options):
        answer = self.stack.http.request(method, path, **options)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def finish(self, job):
        return until(lambda: (now := self.call("GET", f"/v1/jobs/{job['id']}?wait=5"))["status"] == "done" and now)

    def submit(self, corpus, documents, **options):
        return self.call("POST", "/v1/jobs", json={"corpus": corpus, "documents": documents}, **options)

    def add(self, corpus, documents):
        self.finish(self.submit(corpus, documents))


def fill_news(api, work):
    api.call("PATCH", f"{NEWS}/settings", json={"keep": ["طويل الأجل", "في المئة"], "never": ["غرفة التجارة"]})
    api.add("news", pick("economy-1 economy-2 economy-3 politics-1 politics-3 health-1 health-3 sport-1"))
    api.add("news", pick("technology-1 technology-2", "topic") + pick("culture-1", "topic", "published", "source"))
    api.add("news", [ARTICLES["politics-1"] | {"text": ARTICLES["politics-1"]["text"] + " وتحدث المصرف المركزي."}])
    api.call("DELETE", f"{NEWS}/documents/sport-1")
    files = {
        "export.csv": table("religion-1 religion-2", "title", "text", "published"),
        "upload.csv": table("culture-2 culture-3", "title", "text", "source"),
    }
    (work / "export.csv").write_text(files["export.csv"])
    mustalah(work, "submit", "export.csv", "--corpus", "news", "--wait", url=api.stack.url)
    api.finish(api.call("POST", "/v1/jobs?corpus=news", files={"files": ("upload.csv", files["upload.csv"])}))

    stop_list = {"add": ["رئيس"], "exempt": ["العام الماضي"], "topics": {"health": {"add": ["الكشف المبكر"]}}}
    api.call("PUT", f"{NEWS}/stop-list", json=stop_list)
    for decision in (
        {"action": "approve", "terms": ["الطاقة المتجددة"], "definition": "طاقة من مصادر لا تنفد"},
        {"action": "reject", "terms": ["وزارة الصحة"]},
        {"action": "merge", "terms": ["المصرف المركزي"], "into": "البنك المركزي"},
        {"action": "dismiss", "terms": ["ترمب"], "into": "ترامب"},
    ):
        api.call("POST", f"{NEWS}/glossary", json=decision)
    api.call("POST", f"{NEWS}/watchlists", json={"name": "banks", "query": '"المصرف المركزي" NOT topic:sport'})
    return files


def fill_others(api, work, site):
    api.call("PUT", f"{DESK}/vocabulary", files={"file": ("tags.csv", (EXAMPLES / "tags.csv").read_bytes())})
    mustalah(work, "model", "upload", "desk-model", "--corpus", "desk", url=api.stack.url)
    api.add("desk", pick("economy-1 sport-2", "topic"))
    api.call("POST", f"{DESK}/corrections", json={"id": "economy-1", "tags": ["energy", "وسم جديد"], "topic": "power"})
    api.call("POST", f"{DESK}/corrections", json={"id": "unstored", "text": "فاز الفريق بالكأس.", "tags": ["football"]})

    api.add("archive", list(remixed(500)))
    [snapshot] = until(lambda: api.call("GET", "/v1/corpora/archive/settings")["snapshots"], "a snapshot")
    api.call("PATCH", "/v1/corpora/archive/settings", json={"snapshot": snapshot})

    api.add("gone", pick("sport-3"))
    api.call("DELETE", "/v1/corpora/gone")

    entries = pick("health-2 politics-2")
    api.call("POST", "/v1/feeds", json={"url": site.put("/feed", rss(entries)), "corpus": "followed", "interval": 2})
    path = "/v1/corpora/followed/documents"
    until(lambda: len(api.stack.http.get(path).json().get("items", [])) == 2, "the feed's articles")
    # Only the feed's memory of this entry keeps it from coming back.
    api.call("DELETE", f"{path}/{api.call('GET', path)['items'][0]['id']}")
    return entries


def leave_a_match_waiting(api, site):
    """Returns the job that brought the match, and the `webhook-id` of the attempt to deliver it."""
    webhook = {"url": site.put("/hook", status=503), "secret": SECRET}
    watchlist = api.call("POST", f"{NEWS}/watchlists", json={"name": "5g", "query": "الاتصالات", "webhook": webhook})
    request = {"corpus": "news", "documents": [*pick("technology-3"), {"id": "unreadable"}]}
    job = api.finish(api.call("POST", "/v1/jobs", json=request, headers={"Idempotency-Key": "monday"}))
    until(lambda: api.call("GET", f"{NEWS}/watchlists/{watchlist['id']}")["webhook"]["failures"], "an attempt")
    return {"key": "monday", "request": request, "id": job["id"]}, site.visits_to("/hook")[0].headers["webhook-id"]


def record(api, job):
    paths = [f"/v1/jobs/{job}", f"/v1/jobs/{job}/results", "/v1/feeds", "/v1/corpora/archive/settings"]
    paths += [f"/v1/corpora/{name}" for name in ("news", "archive")] + ["/v1/corpora/followed/documents"]
    paths += [f"{NEWS}/{path}" for path in ("settings", "stop-list", "glossary", "watchlists", "facets", "terms")]
    paths += [f"{NEWS}/documents?limit=100", f"{NEWS}/concordance?term=البنك المركزي"]
    paths += [f"{NEWS}/documents?watchlist={one['id']}" for one in api.call("GET", f"{NEWS}/watchlists")["items"]]
    paths += [f"{NEWS}/documents/{quote(one['id'], safe='')}" for one in api.call("GET", f"{NEWS}/documents")["items"]]
    paths += [f"{DESK}/{path}" for path in ("vocabulary", "model", "corrections", "documents/economy-1")]
    return {path: api.call("GET", path) for path in paths}


def leave_jobs_in_redis(api):
    """One job waits for statistics, one for candidates and one for tagging."""
    stack, jobs = api.stack, []
    for stage, corpus, ids in (
        ("classification", "wire", "sport-1 sport-2"),
        ("candidates", "desk", "economy-2"),
        ("tagging", "wire", "religion-3"),
    ):
        stack.signal(stage, signal.SIGSTOP)
        jobs.append({"id": api.submit(corpus, pick(ids, "topic"))["id"], "corpus": corpus, "documents": ids.split()})
        until(lambda stage=stage: stack.metric("mustalah_queue_batches", stage=stage), stage)
    stack.signal("statistics", signal.SIGSTOP)
    stack.signal("classification", signal.SIGCONT)
    until(lambda: stack.metric("mustalah_queue_batches", stage="statistics"), "classification")
    for service in ("classification", "feeds", "gateway"):
        stack.signal(service, signal.SIGSTOP)
    with redis.Redis.from_url(stack.redis_url) as client:
        # These two name this machine's processes.
        client.delete("mustalah:processes", "mustalah:beats")
        # A rewrite also saves what the stages have made, as a Redis that runs through an upgrade would keep it.
        client.bgrewriteaof()
        until(lambda: not client.info("persistence")["aof_rewrite_in_progress"], "Redis's rewrite")
    return jobs


def pack(folder, archive):
    def anonymous(entry):
        is_private = Path(entry.name).name in ("redis.conf", "processes.json", "scratch")
        return None if is_private else entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(archive, "w:xz", preset=9) as file:
        file.add(folder, folder.name, filter=anonymous)


def write(out, work):
    expected = {"model": train(work)}
    with open_site() as site, Stack(work, feed_allow_hosts=HOST) as stack:
        api = Recorder(stack)
        expected["files"], expected["feed"] = fill_news(api, work), fill_others(api, work, site)
        # What follows a clean stop is only in the store's write-ahead log.
        stack.stop()
        stack.start()
        expected["job"], expected["delivery"] = leave_a_match_waiting(api, site)
        expected["answers"] = record(api, expected["job"]["id"])
        expected["unfinished"] = leave_jobs_in_redis(api)
        stack.kill_all()
    out.mkdir(exist_ok=True)
    expected["written"] = datetime.now(UTC).isoformat()
    (out / "expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
    pack(stack.data, out / "data.tar.xz")
    pack(work / "model", out / "model.tar.xz")


if __name__ == "__main__":
    out, work = (Path(argument).absolute() for argument in sys.argv[1:])
    work.mkdir(parents=True)
    try:
        write(out, work)
    finally:
        shutil.rmtree(work)
