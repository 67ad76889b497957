"""Rules about the source that the import contracts can't state."""

import ast
import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parent.parent
STORE = ROOT / "shared/mustalah/store"
TREES = {path: ast.parse(path.read_text()) for top in ("shared", "services") for path in (ROOT / top).rglob("*.py")}

SQL = re.compile(r"\b(SELECT|WHERE|JOIN|UNION|INSERT INTO|DELETE FROM|GROUP BY|ORDER BY|FROM [a-z({])")
# What takes or gives SQL: members of a view or a change, and the store's builders.
SQL_MEMBERS = re.compile(r"(view|change)\.(sql|transaction|rows|columns|documents|(renamed_)?occurrences)")
SQL_BUILDERS = {"IS_FIRST", "stored_documents", "term_occurrences", "wanted_occurrences"}


def handles_sql(node):
    match node:
        case ast.Constant(value=str(text)):
            return bool(SQL.search(text))
        case ast.Attribute():
            return bool(SQL_MEMBERS.fullmatch(ast.unparse(node).removeprefix("self.").removeprefix("terms.")))
    return isinstance(node, ast.alias) and node.name in SQL_BUILDERS


def test_only_the_store_handles_sql():
    found = {(path, node.lineno) for path, tree in TREES.items() for node in ast.walk(tree) if handles_sql(node)}
    inside = {place for place in found if place[0].is_relative_to(STORE)}
    assert inside
    assert found - inside == set()


def test_no_two_classes_share_a_name():
    classes = (node for tree in TREES.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    names = Counter(node.name.lstrip("_") for node in classes)
    assert [name for name, times in names.items() if times > 1] == []


def test_possessive_groups_end_in_an_alternative_that_fails():
    """Otherwise early releases of Python 3.11, such as Debian 12's, match too much."""
    assert [path.name for path in TREES if re.search(r"(?<!\|\(\?!\))(?<!\\)\)[*+?]\+", path.read_text())] == []
