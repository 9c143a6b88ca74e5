"""A run's report: summary.json, results.csv, HTML pages and tables for the terminal."""

from pathlib import Path

from docproc.bench.folder import SKIPPED_FILE, RunFolder
from docproc.bench.report.pages import report_pages
from docproc.bench.report.rows import results_csv
from docproc.bench.report.scored import score_run
from docproc.bench.report.summary import Summary, summarise
from docproc.sources.files import write_whole
from docproc.spreadsheet import csv_bytes

__all__ = ["Summary", "write_report"]


def write_report(path: Path) -> Summary:
    """Grades the stored replies afresh, with the corrections in review.csv. It calls no model."""
    folder = RunFolder(path)
    folder.run_file()
    with folder.locked():
        scored = score_run(folder)
        summary = summarise(scored)
        write_whole(path / "results.csv", results_csv(scored))
        write_whole(path / "summary.json", summary.model_dump_json(indent=1).encode() + b"\n")
        (path / SKIPPED_FILE).unlink(missing_ok=True)
        if scored.run.skipped:
            write_whole(path / SKIPPED_FILE, csv_bytes([("problem", "reason"), *scored.run.skipped.items()]))
        for name, page in report_pages(scored, summary):
            write_whole(path / name, page.encode(errors="replace"))
    return summary
