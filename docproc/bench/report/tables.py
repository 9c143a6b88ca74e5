"""The summary as tables of text, for the terminal and the page alike."""

from collections import defaultdict
from typing import NamedTuple

from docproc.bench.grading import STATUSES
from docproc.bench.problem import ORIGINAL
from docproc.bench.report.contrasts import Contrast
from docproc.bench.report.summary import Score, Summary

MIN_SHOWN_P = 0.001


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]


def money(cost: float | None) -> str:
    return "no price" if cost is None else f"{cost:.2f}" if cost >= 1 or not cost else f"{cost:.4f}"


def _interval(score: Score) -> str:
    return "none" if score.score is None else f"{score.score:.2f} ({score.low:.2f}, {score.high:.2f})"


def _published(score: Score) -> str:
    return "" if score.published is None else f"{score.published:.3f}"


def _filled(title: str, header: list[str], rows: list[list[str]]) -> Table:
    """Without the columns that are empty. Beside variants, the originals are named too."""
    kept = [at for at in range(len(header)) if any(row[at] for row in rows)]
    cells = [[row[at] or ORIGINAL * (header[at] == "variant") for at in kept] for row in rows]
    return Table(title, [header[at] for at in kept], cells)


def score_table(summary: Summary, model: str) -> Table:
    scores = [score for score in summary.scores if score.model == model]
    statuses = [status for status in STATUSES if any(score.counts[status] for score in scores)]
    header = ["mode", "protocol", "variant", "score (95%)", "authors' rule", *(s.replace("_", " ") for s in statuses)]
    rows = [
        [s.mode, s.protocol, s.variant or "", _interval(s), _published(s), *(str(s.counts[each]) for each in statuses)]
        for s in scores
    ]
    return _filled("Scores", header, rows)


def error_table(summary: Summary, model: str) -> Table:
    errors = [each for each in summary.errors if each.model == model]
    baselines = list(dict.fromkeys(name for each in errors for name in each.baselines))
    rows = [
        [
            *(each.mode, each.protocol, each.variant or "", each.unit),
            "{:.4g} ({:.4g}, {:.4g})".format(*each.mae) if each.mae else "none",
            "{:+.3g} ({:+.3g}, {:+.3g})".format(*each.change) if each.change else "",
            *(f"{each.baselines[name]:.4g}" if name in each.baselines else "" for name in baselines),
            "" if each.commonest_share is None else f"{each.commonest_share:.0%}",
            *(str(each.distinct), str(each.unreadable)),
        ]
        for each in errors
    ]
    header = ["mode", "protocol", "variant", "unit", "MAE (95%)", "change from original (95%)", *baselines]
    return _filled("Mean absolute errors", [*header, "commonest answer", "distinct answers", "unreadable"], rows)


def contrast_table(title: str, contrasts: list[Contrast], model: str) -> Table:
    split = any(contrast.split for contrast in contrasts)
    rows = [
        [
            each.name + (f" ({each.measures})" if each.measures else ""),
            each.within,
            *[each.subset or ""] * split,
            f"{each.difference:+.2f} ({each.low:+.2f}, {each.high:+.2f})",
            f"{each.p_adjusted:.3f}" if each.p_adjusted >= MIN_SHOWN_P else f"<{MIN_SHOWN_P}",
            str(each.clusters),
            each.verdict,
        ]
        for each in contrasts
        if each.model == model
    ]
    return Table(
        title, ["contrast", "in", *["subset"] * split, "difference (95%)", "Holm p", "clusters", "finding"], rows
    )


def tag_table(summary: Summary, model: str) -> Table:
    modes = list(dict.fromkeys(score.mode for score in summary.scores if score.model == model))
    cells: dict[tuple[str, str, str], dict[str, str]] = defaultdict(dict)
    for score in summary.scores_by_tag:
        if score.model == model:
            row = cells[score.tag or "", score.protocol, score.variant or ""]
            row[score.mode], row[f"{score.mode}, authors' rule"] = _interval(score), _published(score)
    columns = [name for mode in modes for name in (mode, f"{mode}, authors' rule")]
    rows = [[*key, *(row.get(name, "") for name in columns)] for key, row in sorted(cells.items())]
    return _filled("Scores by tag", ["tag", "protocol", "variant", *columns], rows)


def usage_table(summary: Summary, model: str) -> Table:
    rows = [
        [
            s.mode,
            s.protocol,
            s.variant or "",
            f"{s.reader_calls:,}",
            f"{s.input_tokens:,}",
            f"{s.output_tokens:,}",
            money(s.cost),
        ]
        for s in summary.scores
        if s.model == model
    ]
    return _filled(
        "Use by condition", ["mode", "protocol", "variant", "tool calls", "tokens in", "tokens out", "cost"], rows
    )


def spending_table(summary: Summary) -> Table:
    rows = [
        [s.model, s.role, f"{s.calls:,}", f"{s.input_tokens:,}", f"{s.output_tokens:,}", money(s.cost)]
        for s in summary.spending
    ]
    return Table("Paid for", ["model", "role", "calls", "tokens in", "tokens out", "cost"], rows)


def models_of(summary: Summary) -> list[str]:
    return list(dict.fromkeys(score.model for score in summary.scores))
