"""report.html, with everything in the file. A long suite's problems go on over further pages."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from docproc.bench.graders import written
from docproc.bench.grading import Result
from docproc.bench.problem import ORIGINAL
from docproc.bench.report import tables
from docproc.bench.report.plots import Bar, interval_plot, parity_plot
from docproc.bench.report.predictions import predictions_of
from docproc.bench.report.scored import Scored
from docproc.bench.report.summary import Summary
from docproc.export.page import templates_of
from docproc.readers.vlm.fitting import Limits, fit

PROBLEMS_A_PAGE = 200
THUMBNAIL = Limits(side_px=900, image_bytes=120_000)


def _page_name(number: int) -> str:
    return "report.html" if number == 1 else f"report-{number}.html"


def _plots(summary: Summary, model: str) -> Iterator[tuple[str, str]]:
    scores = [
        Bar(
            ", ".join(filter(None, [each.mode, each.protocol, each.variant])),
            each.mode,
            each.score,
            each.low or 0,
            each.high or 0,
        )
        for each in summary.scores
        if each.model == model and each.score is not None
    ]
    contrasts = [
        Bar(f"{each.name}, {each.within}", each.first, each.difference, each.low, each.high)
        for each in summary.contrasts
        if each.model == model
    ]
    for bars, title, limits in ((scores, "Score", (0, 1)), (contrasts, "Paired difference", (-1, 1))):
        if bars:
            yield title, interval_plot(bars, f"{title}, with its 95% interval", limits)


def _parity_plots(scored: Scored, model: str) -> Iterator[tuple[str, str]]:
    groups: dict[tuple[str, str, str], dict[str, list[tuple[float, float]]]] = defaultdict(dict)
    for condition, predictions in predictions_of(scored).items():
        if condition.model == model and (points := [(p.true, p.value) for p in predictions if p.value is not None]):
            title = f"{condition.variant or ORIGINAL}, {condition.mode}"
            groups[condition.mode, condition.protocol, condition.unit][title] = points
    return (("Parity", parity_plot(panels, unit)) for (_, _, unit), panels in groups.items())


def _overview(scored: Scored, summary: Summary, model: str) -> dict[str, Any]:
    by_description = "Contrasts by the descriptions' source and completeness"
    return {
        "model": model,
        "plots": [*_plots(summary, model), *_parity_plots(scored, model)],
        "open": [
            tables.score_table(summary, model),
            tables.error_table(summary, model),
            tables.contrast_table("Contrasts", summary.contrasts, model),
        ],
        "folded": [
            tables.contrast_table(by_description, summary.by_description, model),
            tables.tag_table(summary, model),
            tables.contrast_table("Contrasts by tag", summary.by_tag, model),
            tables.usage_table(summary, model),
        ],
    }


def report_pages(scored: Scored, summary: Summary) -> Iterator[tuple[str, str]]:
    """Each page's file name and HTML."""
    template = templates_of("docproc.bench.report").get_template("report.html")
    answers: dict[tuple[str, str], dict[tuple[str, str, int], dict[str, Result]]] = defaultdict(dict)
    for result in scored.results:
        job = result.job
        answers[job.problem, result.part.id].setdefault((job.model, job.protocol, job.repeat), {})[job.mode] = result
    problems = [each for each in scored.problems.values() if (each.problem.id, each.problem.parts[0].id) in answers]
    starts = range(0, len(problems) or 1, PROBLEMS_A_PAGE)
    names = [_page_name(number) for number in range(1, len(starts) + 1)]
    for name, start in zip(names, starts, strict=True):
        yield (
            name,
            template.render(
                summary=summary,
                overviews=[] if start else [_overview(scored, summary, model) for model in tables.models_of(summary)],
                spending=tables.spending_table(summary),
                problems=problems[start : start + PROBLEMS_A_PAGE],
                answers=answers,
                modes=list(dict.fromkeys(score.mode for score in summary.scores)),
                thumbnail=cache(lambda image: fit(scored.folder.image(image), THUMBNAIL).uri),
                written=written,
                page=name,
                pages=names,
            ),
        )
