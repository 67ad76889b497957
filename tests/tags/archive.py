"""An invented newsroom, whose habits a model can learn."""

import random
from datetime import UTC, datetime, timedelta

from mustalah.text.documents import Document
from tests.articles import ARTICLES, EXAMPLES

VOCABULARY_PATH = EXAMPLES / "tags.csv"

# Each desk's tag, which no text contains, and the subjects that its stories name.
DESKS = {
    "ملف الاقتصاد": ["أسعار النفط", "الأمن الغذائي", "سوق العقارات"],
    "ملف الرياضة": ["كرة السلة", "سباق الدراجات", "رفع الأثقال"],
    "ملف العلوم": ["استكشاف الفضاء", "الهندسة الوراثية", "تغير المناخ"],
}
CITIES = ["القاهرة", "بيروت", "بغداد", "الرباط", "دمشق", "الدوحة"]
# Named in every story, and hardly ever made a tag.
OUTLET = "وكالة الأنباء"

_SENTENCES = [sentence for article in ARTICLES for sentence in article.text.split(".")[:-1]]


def story(subject, city, seed=0):
    filler = random.Random(seed).sample(_SENTENCES, 3)
    text = ". ".join([f"ناقش خبراء في {city} مستقبل {subject}", *filler, f"ونقلت {OUTLET} الخبر رقم {seed}."])
    return Document(text, f"مؤتمر عن {subject}", id=f"story-{seed}")


def archive(size, seed=0):
    chooser, documents = random.Random(seed), []
    for number in range(size):
        desk = chooser.choice(list(DESKS))
        subject, city = chooser.choice(DESKS[desk]), chooser.choice(CITIES)
        document = story(subject, city, 10_000 * seed + number)
        document.keyphrases = [desk, subject] + [city] * (chooser.random() < 0.5) + [OUTLET] * (number == 0)
        document.published = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=6 * number)
        documents.append(document)
    return documents
