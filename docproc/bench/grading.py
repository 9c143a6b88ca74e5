"""Scores a run's stored replies, point by point. It calls no model."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from docproc.bench.briefs import answered_parts, brief_of, judged_points
from docproc.bench.digests import digest
from docproc.bench.functions import is_function
from docproc.bench.graders import GRADERS, grade, written
from docproc.bench.problem import Part, Point
from docproc.bench.protocols import labels_of
from docproc.bench.published import Row, published_score
from docproc.bench.records import Attempt, Job, Judgement, OwnScore, PointVerdict, Reply, StoredProblem
from docproc.bench.regrading import replaced, score_key
from docproc.bench.replies import answer_in, unless_declined, whole_answer
from docproc.bench.review import Review

MIN_SURE_CONFIDENCE = 0.7

Status = Literal["correct", "partial", "wrong", "unanswered", "provider_error", "judge_failure", "not_judged"]
STATUSES: tuple[Status, ...] = Status.__args__  # type: ignore[attr-defined]


class Marked(NamedTuple):
    point: Point
    marks: float | None
    """None without a verdict."""
    evidence: str
    """The answer that was graded, or the judge's quotation."""


@dataclass(frozen=True, slots=True)
class Result:
    job: Job
    part: Part
    reply: Reply
    status: Status
    score: float | None = None
    """None where the model is not to blame: a provider error, or no verdict."""
    marks: float = 0.0
    """Those that `score` is a share of."""
    points: tuple[Marked, ...] = ()
    published: float | None = None
    """By the rule of the benchmark's authors."""
    failure: str | None = None
    """Of a grader that the user wrote."""


def _status(score: float, answered: bool) -> Status:
    return "correct" if score == 1 else "partial" if score else "wrong" if answered else "unanswered"


def _letters(text: str) -> str:
    return "".join(re.findall(r"\w", text.casefold()))


def _doubt(verdict: PointVerdict, reply: str) -> str | None:
    quotes = [_letters(piece) for piece in re.split(r"\.\.\.|…", verdict.evidence)]
    if verdict.verdict != "not_met" and not (any(quotes) and all(quote in _letters(reply) for quote in quotes)):
        return "the evidence is not in the reply"
    if verdict.verdict != ("not_met" if verdict.credit == 0 else "met" if verdict.credit == 1 else "partly"):
        return "the verdict and the credit disagree"
    return "low confidence" if verdict.confidence < MIN_SURE_CONFIDENCE else None


def _credit(verdict: PointVerdict) -> float:
    return {"met": 1.0, "not_met": 0.0}.get(verdict.verdict, verdict.credit)


@dataclass
class Marker:
    judge: str | None
    judgements: dict[str, Judgement]
    review: Review
    graders: dict[str, str]
    own_scores: dict[str, OwnScore]

    def _by_rule(self, stored: StoredProblem, part: Part, reply: Reply) -> Iterator[Marked]:
        labels = labels_of([each for each in stored.problem.parts if each.id in reply.parts])
        for point in part.points:
            if key := point.answer:
                label, reads = part.label_of(point), GRADERS[key.kind].reads
                if reads == "reply":
                    given = whole_answer(reply.text, label)
                else:
                    found = answer_in(reply.text, label, labels, reads == "block", reply.truncated)
                    given = unless_declined(found, [*part.options, *key.names, written(key)])
                yield Marked(point, point.marks * grade(key, given, part.options), given)

    def _by_judge(self, problem: str, part: Part, reply: str, judgement: Judgement | None) -> Iterator[Marked]:
        for index, point in enumerate(judged_points(part)):
            verdict = judgement.points[index] if judgement and judgement.points else None
            marks = point.marks * _credit(verdict) + 0.0 if verdict else None if reply.strip() else 0.0
            row_id = "r" + digest(problem, part.id, point.text, point.marks, reply)[:12]
            if doubt := _doubt(verdict, reply) if verdict else judgement and f"judge failure: {judgement.failure}":
                self.review.doubt(
                    id=row_id,
                    marks="" if marks is None else f"{marks:g}",
                    out_of=f"{point.marks:g}",
                    doubt=doubt,
                    problem=problem,
                    part=part.id,
                    point=point.text,
                    evidence=verdict.evidence if verdict else "",
                    confidence=f"{verdict.confidence:g}" if verdict else "",
                    reply=reply,
                )
            corrected = self.review.correction(row_id, point.marks)
            yield Marked(point, marks if corrected is None else corrected, verdict.evidence if verdict else "")

    def _by_function(self, job: Job, part: Part, reply: Reply) -> Result:
        own = self.own_scores.get(score_key(part, reply.text))
        if not own or own.score is None:
            return Result(
                job, part, reply, "judge_failure" if own else "not_judged", failure=own.failure if own else None
            )
        points = (Marked(part.points[0], own.score * part.full_marks, reply.text),)
        return Result(
            job, part, reply, _status(own.score, bool(reply.text.strip())), own.score, part.full_marks, points
        )

    def _result(self, job: Job, stored: StoredProblem, part: Part, reply: Reply) -> Result:
        if reply.error:
            return Result(job, part, reply, "provider_error")
        part = replaced(part, self.graders)
        if part.answer and is_function(part.answer.kind):
            return self._by_function(job, part, reply)
        judged = bool(self.judge and judged_points(part))
        judgement = self.judgements.get(brief_of(stored, part, reply.text).key(self.judge or "")) if judged else None
        by_rule = list(self._by_rule(stored, part, reply))
        points = (*by_rule, *(self._by_judge(job.problem, part, reply.text, judgement) if judged else ()))
        if not points or any(each.marks is None for each in points):
            return Result(job, part, reply, "judge_failure" if judgement else "not_judged", points=points)
        # Without a judge its points are left out, for every reply alike.
        marks = min(part.full_marks, sum(max(each.point.marks, 0) for each in points))
        score = round(min(1.0, max(0.0, sum(each.marks or 0 for each in points) / marks)), 9)
        answered = reply.text.strip() if judged else any(each.evidence for each in by_rule)
        published = published_score(Row(part, reply.text, score))
        return Result(job, part, reply, _status(score, bool(answered)), score, marks, points, published)

    def results(self, attempt: Attempt, stored: StoredProblem) -> list[Result]:
        return [self._result(attempt.job, stored, part, reply) for part, reply in answered_parts(attempt, stored)]
