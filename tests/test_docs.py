"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.stack import PATIENCE, Stack, clean_environment

ROOT = Path(__file__).parents[1]
PAGES = [
    ROOT / "README.md",
    ROOT / "CONTRIBUTING.md",
    *sorted(ROOT.glob("docs/*.md")),
    ROOT / "shared/mustalah/models/README.md",
]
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
    with Stack(tmp_path_factory.mktemp("docs")) as stack:
        yield stack


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name)
def test_a_pages_examples_run_in_order(page, own_stack, tmp_path):
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = clean_environment(url=own_stack.url) | {"PATH": path, "TMPDIR": str(tmp_path)}
    for language, code in examples(page):
        command = [*RUNNERS[language], code.replace("http://127.0.0.1:8000", own_stack.url)]
        run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=PATIENCE)
        assert run.returncode == 0, f"{code}\n{run.stderr}"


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
