"""What reading vector structures costs, and whether papers without structures yield any.

    python eval/molecule_cost.py DATA/papers

The time is what the pipeline spends in `read_sheet`, on every page with or without structures, divided by the
number of structures. Pictures and scans are left out, as they hold no shapes.
"""

import csv
import gc
import sys
import time
from pathlib import Path
from unittest.mock import patch

import docproc
from docproc.chemistry import read_sheet
from docproc.chemistry.sheet import Sheet
from docproc.document.base import SURE_CONFIDENCE
from docproc.sketch import Sketch


class Stopwatch:
    seconds = 0.0

    def read(self, sketch: Sketch, page: int) -> Sheet | None:
        start = time.process_time()
        found = read_sheet(sketch, page)
        self.seconds += time.process_time() - start
        return found


def main(folder: Path) -> int:
    with (folder / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if row["doi"]]
    watch, structures, invented = Stopwatch(), 0, 0
    gc.disable()
    for row in rows:
        with (
            patch("docproc.pipeline.drawings.read_sheet", watch.read),
            patch("docproc.pipeline.drawings.picture_regions", return_value=[]),
        ):
            molecules = docproc.extract(folder / f"{row['slug']}.pdf", only="molecules").molecules
        gc.collect()
        found = [molecule for molecule in molecules if molecule.origin == "vector"]
        sure = sum(molecule.confidence >= SURE_CONFIDENCE for molecule in found)
        structures += len(found)
        invented += sure if row["structures"] == "none" else 0
        print(f"{row['slug']}\t{row['structures']}\t{len(found)} found\t{sure} confident", flush=True)
    print(f"{structures} structures in {watch.seconds:.1f} s of CPU: {1000 * watch.seconds / structures:.1f} ms each")
    print(f"{invented} confident molecules in papers without structures")
    return int(invented > 0)


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
