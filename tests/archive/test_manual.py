"""The examples of docs/archive.md, which need the extras, and so are fenced for test_docs.py to leave."""

import os
import re
import subprocess
import sys
from pathlib import Path

from tests.articles import EXAMPLES
from tests.extras import require_modules
from tests.stack import PATIENCE, clean_environment

RUNNERS = {"bash": ["bash", "-euc"], "py": [sys.executable, "-c"]}


def test_the_examples_run_in_order(pytestconfig, opensearch, stack, pa, tmp_path):
    require_modules(pytestconfig, "pandas")
    (tmp_path / "examples").symlink_to(EXAMPLES)
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    options = {"cwd": tmp_path, "env": clean_environment(url=stack.url) | {"PATH": path, "no_proxy": "127.0.0.1"}}
    printed = ""
    for language, code in re.findall(
        r"^```(bash|py)\n(.*?)^```", (EXAMPLES.parent / "docs/archive.md").read_text(), re.M | re.S
    ):
        command = [*RUNNERS[language], code.replace("http://localhost:9200", opensearch.url)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE, **options)
        assert done.returncode == 0, f"{code}\n{done.stderr}"
        printed += done.stdout
    assert '{"key":"economy","doc_count":3}' in printed
