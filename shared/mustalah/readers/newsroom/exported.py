"""The records of `mustalah export`, as the documents that were submitted. Their results are left out."""

from mustalah.readers.shapes import Record
from mustalah.readers.streams import parse_json

# The export's `topic` and `keyphrases` are the analysis, and must not come back as labels.
COLUMNS = {
    **{name: name for name in ("id", "title", "text", "published", "source", "url", "metadata")},
    "given_topic": "topic",
    "given_keyphrases": "keyphrases",
}


def document(record: Record, _: Record) -> Record:
    fields = {field: record[column] for column, field in COLUMNS.items() if column in record}
    if isinstance(metadata := fields.get("metadata"), str):  # A Parquet column has one type, so it holds JSON.
        fields["metadata"] = parse_json(metadata.encode(errors="replace") or b"{}")
    return fields
