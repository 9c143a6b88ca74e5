"""Paired differences between modes, between protocols, and between a variant and its original."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from statistics import fmean
from typing import Literal, NamedTuple

from pydantic import BaseModel

from docproc.bench.modes import MODES
from docproc.bench.problem import ORIGINAL
from docproc.bench.report.rows import tags_of
from docproc.bench.report.scored import Scored, described_by
from docproc.bench.statistics import LEVEL, MIN_CLUSTERS, Estimate, Observation, estimate, holm

NEGLIGIBLE_DIFFERENCE = 0.1

MODE_PAIRS = (
    *((mode, "text") for mode in ("image", "reader")),
    *((mode, "plain") for mode in ("image", "text", "reader")),
    *((mode, "blind") for mode in MODES if mode != "blind"),
)
PROTOCOL_PAIRS = {("sequential", "full"): "integration", ("oracle", "sequential"): "propagation"}

Verdict = Literal["higher", "lower", "no large difference", "too small to tell"]


class Contrast(BaseModel):
    model: str
    first: str
    second: str
    within: str
    """The protocol of a contrast between modes, and the reverse. Both, for a variant."""
    measures: str | None = None
    split: Literal["description", "tag"] | None = None
    subset: str | None = None
    difference: float
    low: float
    high: float
    p: float
    p_adjusted: float = 1.0
    parts: int
    clusters: int
    verdict: Verdict = "too small to tell"

    @property
    def name(self) -> str:
        return f"{self.first} − {self.second}"


class _Mean(NamedTuple):
    """Of one part under one condition, over its repeats."""

    score: float
    marks: float
    tags: list[str]


_Condition = dict[tuple[str, str], _Mean]


def _conditions(scored: Scored) -> dict[tuple[str, str, str, str], _Condition]:
    """By model, mode, protocol and variant, then by original problem and part."""
    repeats = defaultdict(list)
    for result in scored.results:
        if result.score is not None:
            repeats[result.job._replace(repeat=0), result.part.id].append(result)
    conditions: dict[tuple[str, str, str, str], _Condition] = defaultdict(dict)
    for (job, part), results in repeats.items():
        mean = _Mean(fmean(each.score or 0 for each in results), results[0].marks, tags_of(results[0], scored))
        problem = scored.problems[job.problem].problem
        conditions[job.model, job.mode, job.protocol, problem.variant or ORIGINAL][problem.original, part] = mean
    return dict(conditions)


def _can_differ(scored: Scored, problem: str, part: str, sides: tuple[str, str], within: str) -> bool:
    """Where both sides get the same prompt, a pair would only pull the difference towards 0."""
    if sides[1] == ORIGINAL:
        return True
    stored = scored.problems[problem]
    parts = [each.id for each in stored.problem.parts]
    if sides[0] in MODES:
        told = parts if within == "full" else parts[: parts.index(part) + 1]
        return any(each.part is None or each.part in told for each in stored.exhibits)
    return part != parts[0] if sides[0] == "oracle" else len(parts) > 1


def _subsets(
    scored: Scored, first: _Condition, second: _Condition, sides: tuple[str, str], within: str
) -> dict[tuple[Literal["description", "tag"] | None, str | None], list[Observation]]:
    subsets: dict[tuple[Literal["description", "tag"] | None, str | None], list[Observation]] = defaultdict(list)
    for (problem, part), mean in first.items():
        if (problem, part) in second and _can_differ(scored, problem, part, sides, within):
            pair = Observation(scored.clusters[problem], mean.score - second[problem, part].score, mean.marks)
            subsets[None, None].append(pair)
            described = [(side, found) for side in sides if (found := described_by(scored.problems[problem], side))]
            if described:
                subsets["description", "; ".join(f"{side}: {', '.join(found)}" for side, found in described)].append(
                    pair
                )
            for tag in mean.tags:
                subsets["tag", tag].append(pair)
    return subsets


def _comparisons(scored: Scored) -> Iterator[tuple[str, str, tuple[str, str], _Condition, _Condition]]:
    conditions = _conditions(scored)
    models, modes, protocols, variants = (list(dict.fromkeys(key[at] for key in conditions)) for at in range(4))
    for model in models:
        for protocol, sides in product(protocols, MODE_PAIRS):
            first, second = (conditions.get((model, mode, protocol, ORIGINAL), {}) for mode in sides)
            yield model, protocol, sides, first, second
        for sides, mode in product(PROTOCOL_PAIRS, modes):
            first, second = (conditions.get((model, mode, protocol, ORIGINAL), {}) for protocol in sides)
            yield model, mode, sides, first, second
        for mode, protocol, variant in product(modes, protocols, (each for each in variants if each != ORIGINAL)):
            first, second = (conditions.get((model, mode, protocol, each), {}) for each in (variant, ORIGINAL))
            yield model, f"{mode}, {protocol}", (variant, ORIGINAL), first, second


def _verdict(contrast: Contrast) -> Verdict:
    if contrast.clusters < MIN_CLUSTERS:
        return "too small to tell"
    if contrast.p_adjusted < 1 - LEVEL:
        return "higher" if contrast.difference > 0 else "lower"
    negligible = max(-contrast.low, contrast.high) < NEGLIGIBLE_DIFFERENCE
    return "no large difference" if negligible else "too small to tell"


def _figures(found: Estimate) -> dict[str, float]:
    return {"difference": found.mean, "low": found.low, "high": found.high, "p": found.p, "clusters": found.clusters}


def contrasts_of(scored: Scored) -> list[Contrast]:
    """The whole-suite contrasts are one family of tests, and each kind of split is another."""
    contrasts = [
        Contrast.model_validate(
            {"model": model, "first": sides[0], "second": sides[1], "within": within, "split": split, "subset": subset}
            | {"measures": PROTOCOL_PAIRS.get(sides), "parts": len(pairs)}
            | _figures(found)
        )
        for model, within, sides, first, second in _comparisons(scored)
        for (split, subset), pairs in _subsets(scored, first, second, sides, within).items()
        if (found := estimate(pairs))
    ]
    for split in (None, "description", "tag"):
        family = [contrast for contrast in contrasts if contrast.split == split]
        for contrast, adjusted in zip(family, holm([each.p for each in family]), strict=True):
            contrast.p_adjusted = adjusted
            contrast.verdict = _verdict(contrast)
    return contrasts
