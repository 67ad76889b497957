import subprocess
import sys

from tests.articles import ARTICLES, EXAMPLES
from tests.stack import PATIENCE


def test_the_demo_follows_every_example_article():
    command = [sys.executable, EXAMPLES / "demo.py", "0"]
    output = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", timeout=PATIENCE, check=True).stdout
    assert all(article.title in output for article in ARTICLES)
    assert f"The terms of all {len(ARTICLES)} articles" in output
