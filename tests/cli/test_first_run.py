"""Compiling on several cores at once."""

import subprocess
import sys

from tests.articles import EXAMPLES

REHEARSED = """
from mustalah.analysis.first_run import rehearse
for kernel, types in rehearse():
    print(kernel.py_func.__module__, kernel.__name__, types)
"""
USED = """
import gc, sys, mustalah
from numba.core.dispatcher import Dispatcher
mustalah.extract(open(sys.argv[1], encoding="utf-8").read())
for kernel in gc.get_objects():
    if type(kernel) in Dispatcher.__subclasses__() and not kernel.targetoptions.get("no_cpython_wrapper"):
        for types in kernel.signatures if kernel.py_func.__module__.startswith("mustalah.") else ():
            print(kernel.py_func.__module__, kernel.__name__, types)
"""


def kernels(program):
    command = [sys.executable, "-c", program, EXAMPLES / "article.txt"]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines())


def test_a_rehearsal_finds_the_kernels_that_an_article_needs():
    rehearsed, used = kernels(REHEARSED), kernels(USED)
    assert len(rehearsed & used) > 0.9 * len(rehearsed | used)
