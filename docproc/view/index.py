"""The viewer's first page: a row for each paper, and for each input that gave none."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from docproc.batch.manifest import read_manifest
from docproc.corrections.lines import Problem
from docproc.document.markup import escape
from docproc.errors import InputError
from docproc.view.paper import Summary
from docproc.view.templating import render


class Row(NamedTuple):
    status: str
    title: str
    """Marked up."""
    name: str
    reason: str = ""
    folder: str = ""
    summary: Summary | None = None


def index_files(root: Path, papers: Mapping[str, Summary | InputError], problems: list[Problem]) -> dict[str, bytes]:
    """The papers with most to check come first."""
    summaries = {folder: each for folder, each in papers.items() if isinstance(each, Summary)}
    order = sorted(summaries, key=lambda folder: (-summaries[folder].counts["to_check"], folder))
    rows = [
        *(_row(folder, summaries[folder]) for folder in order),
        *(Row("damaged", escape(key), key, str(each)) for key, each in papers.items() if key not in summaries),
        *_unread(root),
    ]
    site = {"papers": order, "applied": [pair for folder in order for pair in summaries[folder].applied]}
    return {
        "papers.js": f"const SITE = {json.dumps(site)};\n".encode(),
        "index.html": render("index.html", rows=rows, summaries=list(summaries.values()), problems=problems),
    }


def _row(folder: str, summary: Summary) -> Row:
    return Row("retracted" if summary.retracted else "ok", summary.title, summary.doi or folder, "", folder, summary)


def _unread(root: Path) -> list[Row]:
    return [
        Row(each["status"], escape(each["title"] or each["input"]), each["input"], _reason(each))
        for each in read_manifest(root)
        if each["status"] not in ("ok", "")
    ]


def _reason(row: Mapping[str, str]) -> str:
    return ": ".join(filter(None, (row["reason"], row["detail"])))
