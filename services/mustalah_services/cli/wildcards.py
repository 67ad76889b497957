"""Wildcards in paths, which the shells of Windows leave to the program."""

import glob
import os
from pathlib import Path
from typing import Any


def expand_paths(value: Any) -> Any:
    """An option's value, with `~` resolved in its paths, and a list's patterns replaced by what they match."""
    if isinstance(value, list):
        return [match for one in value for match in (_matches(one) if isinstance(one, Path) else [one])]
    return value.expanduser() if isinstance(value, Path) and value.parts[:1] == ("~",) else value


def _matches(given: Path) -> list[Path]:
    """A pattern that matches nothing stays, to be reported as missing. Brackets are only ever part of a name."""
    path = expand_paths(given)
    if not {"*", "?"} & set(str(path)) or os.path.lexists(path):
        return [path]
    found = glob.glob(str(path).replace("[", "[[]"))  # noqa: PTH207
    # Word and Excel keep a lock file beside each file that is open.
    return sorted(one for one in map(Path, found) if not one.name.startswith("~$")) or [path]
