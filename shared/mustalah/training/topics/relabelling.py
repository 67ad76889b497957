"""Finding a topic's stories at outlets that have no section for it.

An outlet whose science desk covers medicine teaches a model that a new vaccine is technology.
"""

from dataclasses import replace

import numpy as np

from mustalah.errors import InputError
from mustalah.training.topics.examples import TopicExamples
from mustalah.training.topics.linear import MANY_OUTLETS, fit_linear, unit_vectors

# A machine's margin is -1 well outside its topic and 1 well inside. Another outlet's stories lie nearer the middle.
LEAST_MARGIN = -0.15


def infer_topic(examples: TopicExamples, label: str) -> TopicExamples:
    """Relabel the stories that the outlets which use `label` would clearly have filed under it."""
    if label not in examples.labels:
        raise InputError(f"no document has the topic {label!r}: choose from {', '.join(examples.labels)}")
    topic = examples.labels.index(label)
    teaching = np.isin(examples.sources, examples.sources[examples.topics == topic])
    present, topics = np.unique(examples.topics[teaching], return_inverse=True)
    if teaching.all() or len(present) < 2:
        raise InputError(
            f"inferring {label!r} needs a source that uses it beside other topics, and one that never does"
        )
    fitted = fit_linear(examples.keys, examples.counts[teaching], topics, examples.sources[teaching], MANY_OUTLETS)
    margins = unit_vectors(examples.counts[:, fitted.columns], fitted.importance) @ fitted.weights
    found = ~teaching & (present[margins.argmax(axis=1)] == topic) & (margins.max(axis=1) > LEAST_MARGIN)
    return replace(examples, topics=np.where(found, topic, examples.topics))
