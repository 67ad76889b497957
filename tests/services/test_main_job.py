"""What a stack is for, from end to end. `make test-lowest` runs this without the `dev` extra."""

import json

from tests.articles import ARTICLES, ARTICLES_PATH, EXAMPLES
from tests.stack import Stack


def test_submit_results_terms_backup_and_restore(tmp_path):
    def succeed(*arguments):
        run = stack.run(*arguments, cwd=tmp_path)
        assert run.returncode == 0, run.stderr
        return run.stdout

    with Stack(tmp_path, api_key="the-key") as stack:
        printed = succeed("submit", ARTICLES_PATH, "--corpus", "news", "--wait", "--format", "jsonl")
        assert [bool(json.loads(line)["keyphrases"]) for line in printed.splitlines()] == [True] * len(ARTICLES)
        files = {"files": ("article.txt", (EXAMPLES / "article.txt").read_bytes())}
        job = stack.client.wait(stack.http.post("/v1/jobs?corpus=news", files=files).json()["id"])
        [result] = stack.client.results(job.id)
        assert "الطاقة المتجددة" in [phrase.text for phrase in result.keyphrases]
        assert "القطاع الخاص" in (terms := succeed("terms", "--corpus", "news"))
        assert stack.http.get("/v1/corpora/news/terms?colour=red").status_code == 422
        assert stack.metric("mustalah_documents_done_total", outcome="succeeded") == len(ARTICLES) + 1
        assert "Usage" in succeed("terms", "--help")

        succeed("backup", "monday.duckdb")
        stack.client.delete_corpus("news")
        succeed("restore", "monday.duckdb")
        assert succeed("terms", "--corpus", "news") == terms
