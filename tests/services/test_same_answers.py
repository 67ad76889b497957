"""The library, a corpus without a server, the workers and the gateway classify alike."""

import json

from mustalah import Analyzer, PhraseLists
from mustalah.training.topics.trainer import train
from mustalah_services.pipeline.ledger import Ledger
from mustalah_services.pipeline.presence import alive
from mustalah_services.runtime.connections import connect
from mustalah_services.runtime.settings import Settings
from tests.topics.finding import find
from tests.topics.test_training import NEW, THREE


def test_phrase_lists_leave_the_topics_of_a_term_model_alone(stack, corpus, tmp_path):
    train(THREE, find, "tov-tfidf").model.save(tmp_path)
    analyzer, story = Analyzer(tmp_path), NEW[0]
    assert analyzer.topic_labels == sorted({one.topic for one in THREE})
    candidates = find([story])
    never = candidates.display_forms(candidates.occurrence_bounds[:-1][candidates.lengths > 1])
    [plain], [listed] = analyzer.analyze([story]), analyzer.analyze([story], phrases=PhraseLists(never=never))
    assert listed.topics == plain.topics
    assert listed.keyphrases != plain.keyphrases

    assert stack.run("model", "upload", tmp_path, "--corpus", corpus).returncode == 0
    assert stack.http.patch(f"/v1/corpora/{corpus}/settings", json={"never": never}).status_code == 200
    assert stack.add([story], corpus) == [listed] == [stack.client.extract(story, corpus=corpus)]


def test_the_classification_worker_reports_its_topics(stack):
    reports = alive(Ledger(connect(stack.redis_url), Settings()))
    [worker, *_] = [report for report in reports if report.service == "classification"]
    assert json.loads(worker.details["topics"]) == Analyzer().topic_labels
