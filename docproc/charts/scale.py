"""From places along an axis to values. Every label has to agree with the scale, or be accounted for."""

import math
import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from docproc.charts.numbers import Number

MIN_AGREEING_SHARE = 0.7
MAX_LABELS_PAIRED = 12
MAX_STEP_IN_UNITS = 9
"""The step between labels over their greatest common divisor."""


class Pin(NamedTuple):
    """A label and the place that it stands for."""

    at: float
    number: Number
    on_tick: bool


class Stretch(NamedTuple):
    """An unbroken part of an axis, on which value (or its logarithm) = slope × place + offset."""

    slope: float
    offset: float


@dataclass(frozen=True)
class Scale:
    stretches: tuple[Stretch, ...]
    log: bool = False
    breaks: tuple[float, ...] = ()
    """The places between the stretches."""
    error: float = 0.0
    """How far the labels' places stray from it."""
    pins: tuple[Pin, ...] = ()
    doubts: tuple[str, ...] = ()
    factor: float = 1.0
    shift: float = 0.0

    def value(self, at: float) -> float:
        slope, offset = self.stretches[bisect(self.breaks, at)]
        level = slope * at + offset
        return (10 ** min(level, 300) if self.log else level) * self.factor + self.shift

    def uncertainty(self, at: float, tolerance: float) -> float:
        """Of the value of a mark that is placed to within `tolerance`."""
        change = abs(self.stretches[bisect(self.breaks, at)].slope) * (tolerance + self.error)
        return max(abs(self.value(at)) * (10**change - 1) if self.log else change * self.factor, 1e-300)

    def doubted(self, *doubts: str) -> "Scale":
        return replace(self, doubts=self.doubts + doubts)

    def place(self, value: float) -> float | None:
        level = (value - self.shift) / self.factor
        if self.log and level <= 0:
            return None
        places = [((math.log10(level) if self.log else level) - offset) / slope for slope, offset in self.stretches]
        return next((at for index, at in enumerate(places) if bisect(self.breaks, at) == index), None)


def relative_scale(start: float, end: float) -> Scale:
    return Scale((Stretch(1 / (end - start), -start / (end - start)),))


def fit_scale(pins: Sequence[Pin], tolerance: float, ticks: Sequence[float] = ()) -> Scale | None:
    """The linear or logarithmic scale that the labels agree with, to within `tolerance` along the axis."""
    if len(pins) == 2:
        return _from_two(pins, tolerance, ticks)
    scales = [scale for log in (False, True) if (scale := _consensus(pins, tolerance, log)) and _is_round(scale)]
    return min(scales, key=lambda scale: (-len(scale.pins), scale.error * (2 if scale.log else 1)), default=None)


def _is_round(scale: Scale) -> bool:
    """A stray mark read as a last digit of each label ("201", "401", "601") leaves them on one scale."""
    numbers = [pin.number for pin in scale.pins]
    if scale.log or not any("ocr" in number.origins for number in numbers):
        return True
    unit = min(number.step for number in numbers)
    counts = sorted(round(number.value / unit) for number in numbers)
    return min(b - a for a, b in pairwise(counts)) <= MAX_STEP_IN_UNITS * math.gcd(*counts)


def fit_broken_scale(pins: Sequence[Pin], tolerance: float, breaks: Sequence[float]) -> Scale | None:
    """A scale for each part between the breaks. The values must run one way throughout."""
    ordered = sorted(pins, key=lambda pin: pin.at)
    steps = np.diff([pin.number.value for pin in ordered])
    cuts = sorted(at for at in breaks if ordered[0].at < at < ordered[-1].at)
    if not cuts or not ((steps > 0).all() or (steps < 0).all()):
        return None
    parts = [[pin for pin in ordered if bisect(cuts, pin.at) == index] for index in range(len(cuts) + 1)]
    if min(map(len, parts)) < 2:
        return None
    for log in (False, True):
        fits = [fit for part in parts if (fit := _through(part, log)) and fit.error <= tolerance]
        if len(fits) == len(parts):
            stretches = tuple(fit.stretches[0] for fit in fits)
            return Scale(stretches, log, tuple(cuts), max(fit.error for fit in fits), tuple(ordered))
    return None


def _levels(pins: Sequence[Pin], log: bool) -> list[float]:
    values = [pin.number.value for pin in pins]
    return [math.log10(value) if value > 0 else math.nan for value in values] if log else values


def _through(pins: Sequence[Pin], log: bool) -> Scale | None:
    places, levels = np.array([pin.at for pin in pins]), np.array(_levels(pins, log))
    if np.isnan(levels).any() or len(set(levels.tolist())) < len(pins):
        return None
    spread = places - places.mean()
    slope = float(spread @ (levels - levels.mean()) / max(spread @ spread, 1e-12))
    if not slope:
        return None
    offset = float(levels.mean() - slope * places.mean())
    error = float(np.abs((levels - offset) / slope - places).max())
    return Scale((Stretch(slope, offset),), log, error=error, pins=tuple(pins))


def _consensus(pins: Sequence[Pin], tolerance: float, log: bool) -> Scale | None:
    whole = _through(pins, log)
    if whole and whole.error <= tolerance:
        return whole
    places, levels = np.array([pin.at for pin in pins]), np.array(_levels(pins, log))
    a, b = np.array(list(combinations(range(0, len(pins), 1 + len(pins) // MAX_LABELS_PAIRED), 2))).T[..., None]
    with np.errstate(divide="ignore", invalid="ignore"):
        expected = places[a] + (levels - levels[a]) * (places[b] - places[a]) / (levels[b] - levels[a])
    agreeing = np.abs(expected - places) <= 1.5 * tolerance
    best = agreeing[agreeing.sum(axis=1).argmax()]
    if best.sum() < max(3, MIN_AGREEING_SHARE * len(pins)):
        return None
    scale = _through([pin for pin, agrees in zip(pins, best, strict=True) if agrees], log)
    if not scale or scale.error > tolerance:
        return None
    others = [pin for pin, agrees in zip(pins, best, strict=True) if not agrees]
    if not all(_excusable(pin, scale) for pin in others):
        return None
    doubts = tuple(
        f"the tick label read as {pin.number.text} disagrees with the others and was left out"
        for pin in others
        if pin.on_tick and not _slip(pin, scale)
    )
    return replace(scale, doubts=doubts)


def _excusable(pin: Pin, scale: Scale) -> bool:
    """A label that is plainly printed and disagrees means categories, or a scale of another kind."""
    places = [each.at for each in scale.pins]
    stray = not pin.on_tick and (scale.pins[0].on_tick or not min(places) < pin.at < max(places))
    stray = stray and (scale.pins[0].on_tick or not pin.number.sure)
    return stray or not pin.number.sure or _slip(pin, scale) or (scale.log and pin.number.value == 0)


def _slip(pin: Pin, scale: Scale) -> bool:
    """Whether a recognised label is the expected one but for a lost sign, point or digit."""
    if pin.number.origins == {"text"}:
        return False
    expected = scale.value(pin.at)
    step = min(each.number.step for each in scale.pins)
    exact = f"10{round(math.log10(expected))}" if scale.log else f"{round(expected / step)}"
    read, wanted = (re.sub(r"\D", "", text).lstrip("0") for text in (pin.number.text, exact))
    return read == wanted or (abs(len(read) - len(wanted)) == 1 and (read in wanted or wanted in read))


def _from_two(pins: Sequence[Pin], tolerance: float, ticks: Sequence[float]) -> Scale | None:
    """Two labels fit any scale, so the ticks between them have to say which."""
    if not all(pin.on_tick and pin.number.sure for pin in pins):
        return None
    low, high = sorted(pin.at for pin in pins)
    if sum(any(abs(at - end) <= tolerance for at in ticks) for end in (low, high)) < 2:
        return None
    between = [at for at in ticks if low + tolerance < at < high - tolerance]
    linear, log = _through(pins, False), _through(pins, True)
    even = np.ptp(np.diff([low, *between, high])) <= 2 * tolerance
    if log and not even:
        digits = [log.value(at) / 10 ** math.floor(math.log10(log.value(at))) for at in between]
        return log if all(abs(digit / round(digit) - 1) < 0.06 for digit in digits) else None
    decades = log is not None and abs(log.stretches[0].slope) * (high - low) > 0.99
    if not linear or not even or decades:
        return None
    recognised = any(pin.number.origins != {"text"} for pin in pins)
    if log and not between and all("10^" in pin.number.text for pin in pins):
        return linear.doubted("it has only two labels, and was taken to be linear, but may be logarithmic")
    return replace(linear, doubts=("only two tick labels were read, so nothing checks them",) * recognised)
