"""Files as people save them, read into documents. Each format's library is imported when it is first needed."""

from mustalah.readers.fields import column_key, parse_fields, split_list
from mustalah.readers.formats import read_lines, read_stream, read_streams, read_table
from mustalah.readers.json_cursor import decode_record
from mustalah.readers.paths import open_file, read_documents
from mustalah.readers.posted import JobBody, document_from_record, read_records
from mustalah.readers.tables import Row

__all__ = [
    "JobBody", "Row", "column_key", "decode_record", "document_from_record", "open_file", "parse_fields",
    "read_documents", "read_lines", "read_records", "read_stream", "read_streams", "read_table", "split_list",
]  # fmt: skip
