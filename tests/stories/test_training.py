"""Learning and measuring stories."""

from datetime import timedelta

import msgspec
import numpy as np
import pytest
from typer.testing import CliRunner

from mustalah.errors import ModelError
from mustalah.stories.model import StoryModel, story_model
from mustalah.training.stories.evaluation import score_groups
from mustalah_services.cli import load_commands
from tests.articles import ARTICLES, ARTICLES_PATH


def run(*arguments):
    return CliRunner().invoke(load_commands(), [*map(str, arguments)])


def cause(done):
    assert done.exit_code
    return f"{done.output} {done.exception}"


def retellings(labels_by):
    """Each example article six times, each with another part of its words."""
    random, start = np.random.default_rng(0), ARTICLES[0].published
    return [
        {
            "id": f"{article.id}-{number}",
            "text": " ".join(random.choice(article.text.split(), 60, replace=False)),
            "published": start + timedelta(hours=12 * number),
            "story": labels_by(article, number),
        }
        for number in range(6)
        for article in ARTICLES
    ]


def save(path, records):
    path.write_bytes(msgspec.json.Encoder().encode_lines(records))
    return path


def b_cubed(*arguments):
    done = run("evaluate", "stories", *arguments)
    assert done.exit_code == 0, cause(done)
    return float(done.stdout.splitlines()[-1].split()[1])


def test_scores_are_those_worked_out_by_hand():
    score = score_groups([(np.array([0, 0, 0, 1]), np.array([5, 5, 6, 6]))])
    assert score == pytest.approx((4, 12 / 17, 2 / 5, 3 / 4, 2 / 3))


def test_a_newsroom_can_draw_its_own_line(tmp_path):
    # Here a story lasts a day.
    data = save(tmp_path / "days.jsonl", retellings(lambda article, number: f"{article.id} {number // 3}"))
    pairs = [{"documents": [one, other], "reprint": one is other} for one in ARTICLES[:3] for other in ARTICLES[:3]]
    done = run("train", "stories", data, "--reprints", save(tmp_path / "pairs.jsonl", pairs), "--out", tmp_path / "own")
    assert done.exit_code == 0, cause(done)
    assert b_cubed(data, "--model", tmp_path / "own") > b_cubed(data)
    assert (story_model(tmp_path / "own").decisions.reprint != story_model().decisions.reprint).all()


def test_mistakes_get_a_message(tmp_path):
    few = save(tmp_path / "few.jsonl", retellings(lambda article, _: article.id)[:30])
    broken = save(tmp_path / "pairs.jsonl", [{"reprint": True}])
    assert "no document has a `story`" in cause(run("evaluate", "stories", ARTICLES_PATH))
    assert "needs 100 documents" in cause(run("train", "stories", few, "--out", tmp_path / "own"))
    assert "pairs.jsonl" in cause(run("train", "stories", few, "--reprints", broken, "--out", tmp_path / "own"))


def test_weights_that_do_not_fit_are_refused(tmp_path):
    model = story_model()
    StoryModel(model.hidden[1:], model.output, model.decisions).save(tmp_path)
    with pytest.raises(ModelError, match="damaged"):
        story_model(tmp_path)
