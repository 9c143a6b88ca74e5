"""results.csv: a row for each model, problem, part, mode, protocol and repeat."""

from docproc.bench.grading import Result
from docproc.bench.report.scored import Scored, described_by
from docproc.spreadsheet import csv_text

MAX_ANSWER_CHARACTERS = 1000
COLUMNS = (
    *("model", "problem", "part", "mode", "protocol", "repeat", "score", "status", "marks", "answer"),
    *("cluster", "tags"),
    *("description_source", "description_completeness", "reader_calls", "input_tokens", "output_tokens"),
    *("truncated", "scaling", "error", "variant", "published"),
)


def tags_of(result: Result, scored: Scored) -> list[str]:
    return scored.problems[result.job.problem].problem.tags_of(result.part)


def _row(result: Result, scored: Scored) -> list[object]:
    job, reply = result.job, result.reply
    # A reply to several parts is counted at the first, so that the columns add up.
    counts = (len(reply.reads), reply.input_tokens, reply.output_tokens)
    scalings = scored.attempts[job].scalings
    return [
        *(job.model, job.problem, result.part.id, job.mode, job.protocol, job.repeat),
        *(result.score, result.status, result.marks or None),
        " ; ".join(each.evidence for each in result.points if each.point.answer)[:MAX_ANSWER_CHARACTERS],
        scored.clusters[job.problem],
        "; ".join(tags_of(result, scored)),
        *(described_by(scored.problems[job.problem], job.mode) or (None, None)),
        *(counts if result.part.id == reply.parts[0] else (0, 0, 0)),
        int(reply.truncated),
        "; ".join("{}: {}x{} to {}x{}".format(each.figure, *each.original, *each.sent) for each in scalings),
        reply.error or result.failure,
        scored.problems[job.problem].problem.variant,
        result.published,
    ]


def results_csv(scored: Scored) -> bytes:
    """Without a byte-order mark, since programs read this file more than spreadsheets do."""
    return csv_text([COLUMNS, *(_row(result, scored) for result in scored.results)]).encode()
