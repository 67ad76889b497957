"""python -m benchmarks --data DIR [PART...]"""

import argparse
import os
import tempfile
from pathlib import Path

# As the command line does. It must come before NumPy is imported.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"

from benchmarks import (
    archive,
    brief,
    entities,
    feeds,
    keyphrases,
    local,
    overload,
    pdf,
    scale,
    search,
    services,
    stories,
    tags,
    termbase,
    terms,
    topics,
    watchlists,
)
from benchmarks.reference import Reference
from benchmarks.tables import heading, row
from benchmarks.workload import Workload

SPEED = {
    "local": local.measure,
    "services": services.measure,
    "queries": scale.while_ingesting,
    "feeds": feeds.measure,
    "watchlists": watchlists.measure,
    "brief": brief.measure,
    "overload": overload.measure,
    "archive": archive.measure,
    "scale": scale.measure,
}
ACCURACY = {
    "keyphrases": keyphrases.measure,
    "classifiers": keyphrases.compare,
    "entities": entities.measure,
    "topics": topics.measure,
    "terms": terms.measure,
    "termbase": termbase.measure,
    "stories": stories.measure,
    "tags": tags.measure,
    "pdf": pdf.measure,
    "search": search.measure,
}
USUAL = (*SPEED, "keyphrases")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="The public data sets.")
    parser.add_argument("parts", nargs="*", default=USUAL, help=f"Any of {', '.join(SPEED | ACCURACY)}.")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(SPEED | ACCURACY):
        parser.error(f"there is no part called {', '.join(unknown)}")
    with tempfile.TemporaryDirectory(prefix="mustalah-bench-") as scratch:
        reference = Reference(options.data, Path(scratch))
        if timed := [SPEED[part] for part in options.parts if part in SPEED]:
            workload = Workload(reference)
            heading("Work", "Measured", "Target")
            row("YAKE, one core, without start-up", f"{workload.yake:,.0f} words/s", "")
            for measure in timed:
                measure(workload)
        for part in options.parts:
            if part in ACCURACY:
                ACCURACY[part](reference)


main()
