"""How docproc bears damage, kills and size. Everything is generated from the sample papers.

    python -m eval.stress WORK corruptions kills scatter image pages papers

WORK must not exist yet. Each named trial prints one result.
"""

import csv
import random
import re
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

import pymupdf

from eval.speed import Cost, cost_of
from fixtures.generator.damage import damaged

SAMPLES = sorted((Path(__file__).parents[1] / "fixtures" / "papers").glob("*.pdf"))
CORRUPTIONS = 500
HANG_S = 120
KILLS = 20
SCATTER_POINTS = 50_000
IMAGE_SIDE_PX = 30_000


def ingest(source: Path, out: Path, *options: str) -> list[str]:
    return [sys.executable, "-m", "docproc", "ingest", str(source), "-o", str(out), "--offline", *options]


def manifest(out: Path) -> list[dict[str, str]]:
    with (out / "manifest.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def tree(folder: Path) -> dict[Path, bytes]:
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def copies(folder: Path, count: int) -> Path:
    """Each with a comment of its own, or they would count as duplicates."""
    folder.mkdir()
    for index in range(count):
        (folder / f"{index:04}.pdf").write_bytes(SAMPLES[index % len(SAMPLES)].read_bytes() + b"%% %d\n" % index)
    return folder


def told(cost: Cost) -> str:
    return f"{cost.cpu_s:.1f} s of CPU, {cost.wall_s:.1f} s on the clock, {cost.peak_mb:.0f} MB"


def corruptions(work: Path) -> str:
    folder = copies(work / "in", CORRUPTIONS // 50)
    sound = [path.stem for path in sorted(folder.iterdir())]
    subprocess.run(ingest(folder, work / "clean"), check=True, capture_output=True)
    for seed in range(CORRUPTIONS):
        data = damaged(SAMPLES[seed % len(SAMPLES)].read_bytes(), seed)
        (folder / f"{sound[seed // 50]}-damaged-{seed}.pdf").write_bytes(data)
    run = subprocess.run(ingest(folder, work / "out", f"--limits=seconds={HANG_S}"), capture_output=True, text=True)
    rows = [row for row in manifest(work / "out") if "damaged" in Path(row["input"]).name]
    unforeseen = [
        row for row in rows if re.search("past the limit (seconds|memory)|worker|docproc failed", row["reason"])
    ]
    kept = sum(tree(work / "out" / name) == tree(work / "clean" / name) for name in sound)
    return (
        f"{dict(Counter(row['status'] for row in rows))}; {len(unforeseen)} hung, crashed or met a bug; "
        f"{run.stderr.count('Traceback')} tracebacks; {kept} of {len(sound)} sound neighbours unchanged"
    )


def kills(work: Path) -> str:
    folder, chance = copies(work / "in", 3 * KILLS), random.Random(0)
    whole = cost_of(ingest(folder, work / "clean")).wall_s
    first = cost_of(ingest(copies(work / "one", 2), work / "timed")).wall_s
    finished = []
    for _ in range(KILLS):
        run = subprocess.Popen(ingest(folder, work / "out"), stderr=subprocess.DEVNULL)
        time.sleep(chance.uniform(0, first + whole / KILLS))
        run.kill()
        finished.append(len(list((work / "out").glob("*/document.json"))) if run.wait() else "ended")
    subprocess.run(ingest(folder, work / "out"), check=True, capture_output=True)
    return f"papers done at each kill: {finished}; equals a clean run: {tree(work / 'out') == tree(work / 'clean')}"


def scatter(work: Path) -> str:
    from matplotlib.figure import Figure

    chance, figure = random.Random(0), Figure(figsize=(8.3, 11.7))
    axes = figure.add_axes((0.15, 0.5, 0.7, 0.4), xlabel="Mass (g)", ylabel="Length (mm)")
    axes.scatter(*([chance.gauss(50, 12) for _ in range(SCATTER_POINTS)] for _ in "xy"), s=3)
    figure.text(0.15, 0.43, "Figure 1. Length against mass for all specimens.")
    figure.savefig(work / "scatter.pdf")
    cost = cost_of(ingest(work / "scatter.pdf", work / "out"))
    points = sum(len(path.read_text().splitlines()) - 1 for path in work.glob("out/*/charts/*.csv"))
    return f"{told(cost)}; {points:,} points read"


def image(work: Path) -> str:
    # Drawn in a process of its own, or this one's memory would count for its children.
    draw = f"import sys, PIL.Image; PIL.Image.new('1', {(IMAGE_SIDE_PX, IMAGE_SIDE_PX)}, 1).save(sys.argv[1])"
    subprocess.run([sys.executable, "-c", draw, work / "huge.png"], check=True)
    cost = cost_of(ingest(work / "huge.png", work / "out"), expected_status=1)
    return f"{told(cost)}; {manifest(work / 'out')[0]['reason']}"


def _tenfold(small: Cost, large: Cost) -> str:
    return f"{told(small)}; ten times as much: {told(large)}; {large.cpu_s / small.cpu_s:.1f} times the CPU"


def pages(work: Path) -> str:
    costs = []
    for count in (100, 1000):
        book = pymupdf.open()
        while book.page_count < count:
            for sample in SAMPLES:
                book.insert_pdf(pymupdf.open(sample))
        book.select(range(count))
        book.save(work / f"{count}.pdf")
        costs.append(cost_of(ingest(work / f"{count}.pdf", work / f"out-{count}")))
    return _tenfold(*costs)


def papers(work: Path) -> str:
    return _tenfold(*(cost_of(ingest(copies(work / str(n), n), work / f"out-{n}")) for n in (15, 150)))


def main() -> None:
    trials = {trial.__name__: trial for trial in (corruptions, kills, scatter, image, pages, papers)}
    if len(sys.argv) < 3 or not set(sys.argv[2:]) <= set(trials):
        sys.exit(__doc__)
    for name in sys.argv[2:]:
        (work := Path(sys.argv[1], name)).mkdir(parents=True)
        print(f"{name}: {trials[name](work)}", flush=True)


if __name__ == "__main__":
    main()
