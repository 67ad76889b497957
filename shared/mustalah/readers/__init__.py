"""Files as people save them, read into documents. Each format's library is imported when it is first needed."""

from mustalah.readers.formats import read_lines, read_stream, read_table
from mustalah.readers.paths import open_file, read_documents
from mustalah.readers.records import column_key, document_from_record, split_list
from mustalah.readers.tables import Row

__all__ = [
    "Row", "column_key", "document_from_record", "open_file", "read_documents", "read_lines", "read_stream",
    "read_table", "split_list",
]  # fmt: skip
