import subprocess
import sys

from tests.articles import ARTICLES, DAY, EXAMPLES
from tests.stack import PATIENCE


def test_the_demo_follows_every_example_article():
    command = [sys.executable, EXAMPLES / "demo.py", "0"]
    output = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8", timeout=PATIENCE, check=True).stdout
    assert all(article.title in output for article in DAY)
    assert f"The terms of all {len(ARTICLES) + len(DAY)} articles" in output
    stories, names = output.partition("The day's top stories:\n")[2].split("Its most mentioned names:\n")
    assert "ميناء المرجان" in stories.splitlines()[0]
    assert "ميناء المرجان" in names.splitlines()[0]
