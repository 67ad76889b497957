from mustalah.analysis.analyzer import default_analyzer
from mustalah.text.documents import Document


def find(documents):
    analyzer = default_analyzer()
    return analyzer.candidates(documents)


def story(text, topic="", source=""):
    """The first of two lines is the title."""
    title, _, body = text.rpartition("\n")
    return Document(body, title, topic=topic, source=source)
