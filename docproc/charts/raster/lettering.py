"""Decides which of a picture's chains are worth reading, since recognition is the dearest step."""

import re
from collections.abc import Sequence
from itertools import islice

import numpy as np

from docproc.charts.marks import Rule, middle
from docproc.charts.panels import MIN_TICKS
from docproc.charts.raster.chains import Blots, Chain, find_chains
from docproc.charts.raster.digits import are_unlike, may_be_number, may_be_words, read_number
from docproc.charts.raster.picture import Mask, Picture, window_of
from docproc.charts.raster.words import SURE, Crop, Reading, read_crop
from docproc.charts.spines import Spine
from docproc.geometry import Box
from docproc.sketch.words import Line, Word

MAX_LABEL_GAP = 3.5
"""In the label's height."""
MAX_LABEL_LENGTH = 8.0
SURROUNDINGS_EM = 9.0
MAX_CHAINS_PER_PANEL = 120
MIN_INNER_CONFIDENCE = 0.8
MAX_EQUAL_LETTERS = 4
"""A longer word has letters of different sizes."""

_MARKER_LIKE = re.compile(r"[-–—_~=.,:;'\"·°^*+#&@$×xXoO0Q8DTΔAvV∞|Il1i/\\()<>\s]*")


class Lettering:
    def __init__(self, picture: Picture, rules: Sequence[Rule], known: Sequence[Box]) -> None:
        """`known` are the boxes of live text, which needs no reading."""
        self._picture = picture
        ruled = [_painted(rule, picture) for rule in rules if not rule.edge]
        self._blots = Blots(picture, [*ruled, *known])
        self._chains = {chain: picture.page_box(chain.box) for chain in find_chains(self._blots)}
        self._extents = np.array([(*box, c.height / picture.scale) for c, box in self._chains.items()]).reshape(-1, 5)
        self._read: dict[Chain, Reading | None] = {}
        self._crops: dict[tuple[Chain, float], Crop] = {}

    @property
    def lines(self) -> list[Line]:
        return [reading.line for reading in self._read.values() if reading]

    def ink(self) -> Mask:
        """Of the text that was read."""
        mask = np.zeros(self._blots.labels.shape, bool)
        for chain, reading in self._read.items():
            if reading:
                box = chain.box.intersection(self._picture.pixel_box(reading.line.box).grown(1)) or chain.box
                mask[window_of(box)] |= self._blots.mask(chain.blots, box)
        return mask

    def read_tick_labels(self, spines: Sequence[Spine]) -> None:
        for spine in spines:
            for side in (-1, 1):
                row = self._row_beside(spine, side)
                if row and (self._are_in_step(row, spine) or self._may_be_numbers(row)):
                    for chain in row:
                        self._read_once(chain, row)

    def _are_in_step(self, row: Sequence[Chain], spine: Spine) -> bool:
        """Evenly spaced, or one at each tick."""
        places = np.array([middle(self._chains[chain], spine.vertical) for chain in row])
        steps = np.diff(places)
        even = np.abs(steps - np.median(steps)) < 0.06 * np.median(steps)
        if even.sum() >= max(MIN_TICKS, 0.7 * len(steps)):
            return True
        if not MIN_TICKS <= len(spine.major) <= len(row) + 2:
            return False
        offsets = np.abs(places[:, None] - spine.major).min(axis=0)
        return bool(np.sum(offsets < 0.1 * spine.length / len(spine.major)) >= max(MIN_TICKS, 0.7 * len(offsets)))

    def _may_be_numbers(self, row: Sequence[Chain]) -> bool:
        """Judged by a few glyphs' shapes, without the recogniser. One of the sample may be a stray."""
        sample = row[:: max(1, len(row) // 3)][:4]
        misfits = (
            chain
            for chain in sample
            if not any(may_be_number(self._crop(chain, angle).pieces) for angle in _angles(chain, row, self._blots))
        )
        return next(islice(misfits, int(len(sample) > 2), None), None) is None

    def _crop(self, chain: Chain, angle: float) -> Crop:
        if (chain, angle) not in self._crops:
            self._crops[chain, angle] = Crop(self._picture, self._blots, chain, angle)
        return self._crops[chain, angle]

    def read_around(self, frame: Box, labels: set[Word], em: float) -> None:
        """`labels` are the words known to label axes."""
        zone = frame.grown(SURROUNDINGS_EM * em)
        near = [
            chain
            for chain, box in self._chains.items()
            if zone.touches(box) and 0.3 * em < chain.height / self._picture.scale < 2.2 * em
        ]
        inner = frame.grown(-0.3 * em)
        wanted = [c for c in near if not inner.holds(self._chains[c].centre) or self._may_be_text(c, frame, em)]
        for chain in sorted(wanted, key=lambda chain: -len(chain.blots))[:MAX_CHAINS_PER_PANEL]:
            peers, earlier = self._peers(chain, near), self._read.get(chain)
            # Among all its neighbours, a word's slant shows better than it did among the short labels.
            if (slant := _usual_slant(peers)) and not (
                earlier and (earlier.line.angle == slant or labels & {*earlier.line.words})
            ):
                self._read.pop(chain, None)
            self._read_once(chain, peers)
        for chain, reading in self._read.items():
            among_data = reading and inner.holds(reading.line.box.centre) and labels.isdisjoint(reading.line.words)
            if reading and among_data and (_is_data(reading) or not self._may_be_text(chain, frame, em)):
                self._read[chain] = None

    def _may_be_text(self, chain: Chain, frame: Box, em: float) -> bool:
        """Among the data, markers and dashes also form chains, but of equal blots."""
        sizes = self._blots.stats[chain.blots, 2:5]
        box = self._chains[chain]
        if len(sizes) == 1:
            cornered = box.y1 < frame.y0 + 2.5 * em and min(box.x0 - frame.x0, frame.x1 - box.x1) < 2.5 * em
            return box.width > 1.5 * box.height > 0.6 * em or cornered
        varied = np.ptp(sizes[:, :2], axis=0).max() > 1 or np.ptp(sizes[:, 2]) > 0.15 * sizes[:, 2].max()
        pieces = self._crop(chain, chain.angle).pieces if varied or len(sizes) <= MAX_EQUAL_LETTERS else []
        return may_be_words(pieces) and (bool(varied) or are_unlike(pieces))

    def _peers(self, chain: Chain, near: list[Chain]) -> list[Chain]:
        """Those in one row with it."""
        return [
            c
            for c in near
            if abs(c.box.y0 - chain.box.y0) < chain.height and c.box.gap_to(chain.box) < 20 * chain.height
        ]

    def _row_beside(self, spine: Spine, side: int) -> list[Chain]:
        """Short chains that are spread along it at one distance."""
        vertical = spine.vertical
        x0, y0, x1, y1, heights = self._extents.T
        low, high, along = (x0, x1, (y0 + y1) / 2) if vertical else (y0, y1, (x0 + x1) / 2)
        gaps = low - spine.at if side > 0 else spine.at - high
        beside = (spine.low - heights <= along) & (along <= spine.high + heights)
        beside &= (gaps >= 0) & (gaps <= MAX_LABEL_GAP * heights)
        found = np.flatnonzero(beside & (np.maximum(x1 - x0, y1 - y0) <= MAX_LABEL_LENGTH * heights))
        if len(found) < 2:
            return []
        gap, height = gaps[found, None], heights[found, None]
        rows = (np.abs(gap.T - gap) < 1.6 * height) & (0.5 * height < height.T) & (2 * height > height.T)
        fullest, chains = found[rows[rows.sum(axis=1).argmax()]], list(self._chains)
        row = [chains[index] for index in fullest[np.argsort(along[fullest], kind="stable")]]
        places = [middle(self._chains[chain], vertical) for chain in row]
        enough = len(row) >= (2 if len(spine.ticks) >= 2 else 3)
        return row if enough and places[-1] - places[0] >= 0.3 * spine.length else []

    def _read_once(self, chain: Chain, peers: Sequence[Chain]) -> None:
        if chain not in self._read:
            best = None
            angles = _angles(chain, peers, self._blots)
            for angle in [0] if 0 in angles and read_number(self._crop(chain, 0).pieces) else angles:
                reading = read_crop(self._crop(chain, angle))
                if reading and (not best or _merit(reading) > _merit(best) + 0.03):
                    best = reading
                if best and best.confidence >= SURE and (len(chain.blots) > 2 or _has_digit(best)):
                    break
            self._read[chain] = best


def _painted(rule: Rule, picture: Picture) -> Box:
    half = rule.width / 2 + 0.3 / picture.scale
    return rule.box.grown(half, 0) if rule.vertical else rule.box.grown(0, half)


def _angles(chain: Chain, peers: Sequence[Chain], blots: Blots) -> list[float]:
    """A few blots do not show their direction, but their neighbours and their shape hint at it."""
    if slant := _usual_slant(peers):
        return [slant]
    if len(chain.blots) > 3:
        return [90, 270] if chain.angle == 90 else [chain.angle]
    if len(chain.blots) > 1:
        stats = blots.stats[chain.blots]
        stats = stats[stats[:, 2:4].max(axis=1) > 0.55 * stats[:, 2:4].max()]
        across, down = np.ptp(stats[:, :2] + stats[:, 2:4] / 2, axis=0)
        if 0.5 * across < down < 2 * across:
            rising = (
                stats[stats[:, 0].argmin(), 1] + stats[stats[:, 0].argmin(), 3] >= (stats[:, 1] + stats[:, 3]).max()
            )
            return [45 if rising else 315]
        return [90, 270] if chain.angle == 90 else [chain.angle]
    # A digit is taller than wide, and a word whose letters touch is much longer than high.
    shape = chain.box.width / chain.box.height
    upright_peers = sum(peer.angle == 90 for peer in peers) > len(peers) / 3
    if (1.1 < shape < 2.2 and len(peers) > 2) or (shape < 0.6 and upright_peers):
        return [90, 0]
    return [0, 90] if shape < 2.2 else [0]


def _usual_slant(peers: Sequence[Chain]) -> float:
    angles = [peer.angle for peer in peers for _ in peer.blots[1:]]
    usual = max(sorted(set(angles)), key=angles.count, default=0)
    return usual if usual % 90 and sum(peer.angle == usual for peer in peers) > 1 else 0


def _has_digit(reading: Reading) -> bool:
    return bool(re.search(r"\d", reading.line.text))


def _merit(reading: Reading) -> float:
    return reading.confidence + 0.15 * bool(re.fullmatch(r"[-−\d.]+", reading.line.text))


def _is_data(reading: Reading) -> bool:
    text = reading.line.text
    if reading.line.angle and len(text) <= 3 and reading.confidence < 0.98:
        return True
    if re.fullmatch(r"\(?[A-Ha-h]\)?|\(?[01]+\.?[018]+\)?", text):
        return reading.confidence < SURE
    return reading.confidence < (MIN_INNER_CONFIDENCE if len(text) > 2 else SURE) or bool(_MARKER_LIKE.fullmatch(text))
