"""The manual's examples run, and its links lead somewhere."""

import json
import os
import re
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from mustalah.store.store import Store
from tests.articles import ARTICLES
from tests.feeds.site import Site
from tests.mail import MailServer
from tests.stack import PATIENCE, Stack, clean_environment, until

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/**/*.md")),
    ROOT / "shared/mustalah/models/README.md",
]
# These guides have tests of their own, which also look at what they achieve.
CMS, MONITORING, PRODUCTION = (ROOT / f"docs/guides/{guide}.md" for guide in ("cms", "monitoring", "production"))
FOLLOWED = (CMS, MONITORING, PRODUCTION)
EXAMPLE = re.compile(r"^```(sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["bash", "-euc"], "python": [sys.executable, "-c"]}


def name(page):
    return str(page.relative_to(ROOT))


def examples(page):
    # `make test` is what runs this file.
    return [(language, code) for language, code in EXAMPLE.findall(page.read_text()) if not code.startswith("make ")]


@pytest.fixture(scope="module")
def own_stack(tmp_path_factory):
    """The examples use fixed corpus names."""
    with Stack(tmp_path_factory.mktemp("docs"), feed_allow_hosts="127.0.0.1") as stack:
        yield stack


@pytest.fixture
def run_example(tmp_path):
    """Runs code in a folder that has the examples, against a stack if one is given, and returns what it printed."""
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])

    def run(language, code, stack=None):
        url = stack.url if stack else ""
        environment = clean_environment(url=url) | {"PATH": path, "TMPDIR": str(tmp_path)}
        command = [*RUNNERS[language], code.replace("http://127.0.0.1:8000", url)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=PATIENCE)
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        return done.stdout

    return run


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page) and page not in FOLLOWED], ids=name)
def test_a_pages_examples_run_in_order(page, own_stack, run_example):
    for language, code in examples(page):
        run_example(language, code, own_stack)


def test_the_cms_guide_gives_house_tags_and_learns_from_a_correction(own_stack, run_example, tmp_path):
    steps = examples(CMS)
    printed = [run_example(*step, own_stack) for step in steps]
    assert {"energy", "private-sector"} <= {tag["id"] for tag in json.loads(printed[1])["tags"]}
    assert json.loads((tmp_path / "tagged.jsonl").read_text().splitlines()[0])["tags"]
    assert [correction.id for correction in own_stack.client.corrections("desk")] == ["post-17"]
    run_example(*steps[2], own_stack)


def test_the_monitoring_guide_gives_an_alert_and_mails_a_brief(own_stack, run_example):
    published = (datetime.now(UTC) - timedelta(hours=1)).isoformat()
    items = [
        {"id": one.id, "title": one.title, "content_text": one.text, "date_published": published} for one in ARTICLES
    ]
    with Site() as site, MailServer() as mail:
        site.put("/", '<html><link rel="alternate" type="application/feed+json" href="/feed.json"></html>')
        site.put(
            "/feed.json", json.dumps({"version": "https://jsonfeed.org/version/1.1", "title": "News", "items": items})
        )
        site.put("/energy")
        for language, shown in examples(MONITORING):
            code = re.sub(r"https://\w+\.example", site.url, shown).replace("smtp://mail.example", mail.url)
            run_example(language, code, own_stack)
            if "feeds add" in code:
                until(lambda: own_stack.client.corpus("monitor").documents == len(ARTICLES), "the feed's articles")
        alerts = until(lambda: site.visits_to("/energy"), "an alert")
    assert ARTICLES[0].title in [one["title"] for alert in alerts for one in json.loads(alert.body)["documents"]]
    [message] = mail.messages
    assert message["subject"] == "Morning brief"
    assert ARTICLES[0].title in message.get_body(["html"]).get_content()


def test_the_production_guide_gives_a_private_stack_and_a_backup_that_restores(run_example, tmp_path):
    choosing, *steps = examples(PRODUCTION)
    run_example(*choosing)
    lines = (tmp_path / "mustalah.env").read_text().splitlines()
    with Stack(tmp_path / "stack", environment=dict(line.split("=") for line in lines)) as stack:
        assert stack.http.get("/v1/corpora").status_code == 401
        run_example("sh", "".join(code for _, code in steps), stack)
    with Store(tmp_path / "rehearsal/store.duckdb") as store:
        assert store.corpus("news").documents == len(ARTICLES)


def test_the_readme_shows_real_output():
    command, shown = re.search(r"```console\n\$ mustalah (.*?)\n(.*?)```", PAGES[0].read_text(), re.DOTALL).groups()
    run = subprocess.run(
        [sys.executable, "-m", "mustalah_services.cli", *command.split()], cwd=ROOT, capture_output=True
    )
    assert run.stdout.decode().strip() == shown.strip()


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall("^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings], target
