"""Time `docproc find` on 100,000 molecules.

    python eval/find_speed.py OUT

OUT is an output folder of `docproc ingest`. Its papers' documents and indexes are copied until there are enough.
"""

import argparse
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import cycle
from pathlib import Path

from docproc.find.index import DOCUMENT_FILE, INDEX_FILE, read_index

MOLECULES = 100_000
QUERIES = (
    ("--label", "5a"),
    ("--smiles", "NS(=O)(=O)c1ccc(Nc2nc(-c3ccccc3)nc3ccccc23)cc1"),
    ("--smarts", "c1ccc2ncncc2c1"),
    ("--smarts", "[NX3][SX4](=O)=O"),
    ("--smarts", "c1ccccc1"),
    ("--smarts", "C=O"),
    ("--smarts", "cC"),
    ("--smarts", "[$(C=O)]"),
)


def fill(source: Path, target: Path) -> str:
    sizes = {path.parent: len(read_index(path.parent).rows) for path in sorted(source.glob(f"*/{INDEX_FILE}"))}
    if not any(sizes.values()):
        sys.exit(f"{source} has no molecules")
    count = 0
    for number, paper in enumerate(cycle(sizes)):
        (folder := target / f"paper-{number}").mkdir()
        shutil.copy(paper / INDEX_FILE, folder)
        (folder / DOCUMENT_FILE).symlink_to((paper / DOCUMENT_FILE).resolve())
        count += sizes[paper]
        if count >= MOLECULES:
            break
    return f"{count} molecules in {number + 1} papers"


def cpu_time() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    with tempfile.TemporaryDirectory() as scratch:
        print(fill(parser.parse_args().out, Path(scratch)))
        for query in QUERIES:
            start, clock = cpu_time(), time.perf_counter()
            command = [sys.executable, "-m", "docproc", "find", scratch, *query]
            found = subprocess.run(command, capture_output=True, check=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
            times = f"{cpu_time() - start:5.2f} s CPU {time.perf_counter() - clock:5.2f} s wall"
            print(f"{times} {len(found.stdout.splitlines()[1:]):6} hits  {' '.join(query)}")


if __name__ == "__main__":
    main()
