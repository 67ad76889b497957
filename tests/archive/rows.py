import msgspec

from mustalah.results import Result


def as_results(rows):
    """Rows of a table, or lines of JSON, as the results that they hold."""
    return msgspec.convert(list(rows), list[Result])
