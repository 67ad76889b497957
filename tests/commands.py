"""Running `mustalah` as a user does."""

import json
import subprocess

from tests.stack import MUSTALAH, PATIENCE, clean_environment


def mustalah(*arguments, **options):
    options = {"env": clean_environment(), "encoding": "utf-8", "timeout": PATIENCE} | options
    return subprocess.run([*MUSTALAH, *map(str, arguments)], capture_output=True, **options)


def json_lines(text):
    return [json.loads(line) for line in text.split("\n") if line]
