"""Gather the pieces of ink of one writing direction into rows of text."""

from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_low

import numpy as np

from docproc.geometry import Box, connected_groups, enclose, runs
from docproc.sketch.scan.blots import TALL_LETTER_EM, Boxes, Piece, chains, united

MIN_BODY_EM = 0.27
"""Lower pieces are dots, commas and dashes, which follow the letters beside them."""
MAX_CHAIN_GAP_HEIGHTS = 0.75
MAX_ROW_GAP_EM = 1.1
MAX_BASELINE_STEP_EM = 0.1
MAX_MARK_GAP_EM = 0.8
MIN_BRIDGE_EM = 1.25
MIN_DOT_EM = 0.045
MAX_DOT_EM = 0.2
MIN_DOT_DARKNESS = 0.42
"""Of the usual letter's."""


@dataclass(eq=False)
class Row:
    """Its measures are first guesses, made before the letters are known."""

    pieces: list[Piece]
    """From left to right."""
    baseline: float
    em: float
    marks: list[Piece] = field(default_factory=list)
    """Dots, dashes and scripts that have yet to be sorted in."""

    @cached_property
    def box(self) -> Box:
        return enclose(piece.box for piece in self.pieces + self.marks)


def _row(pieces: list[Piece], em: float) -> Row:
    pieces = sorted(pieces, key=lambda piece: piece.box.x0)
    tallest = max(piece.box.height for piece in pieces)
    main = [piece.box for piece in pieces if piece.box.height > 0.45 * tallest]
    # Descenders and subscripts hang lower, and can be half of a short word.
    baseline = median_low(box.y1 for box in main)
    rises = sorted(baseline - box.y0 for box in main if box.y1 > baseline - 0.15 * box.height)
    rise = rises[int(0.9 * len(rises))]
    only_small_letters = 0.58 * em < rise / TALL_LETTER_EM < 0.8 * em and len(pieces) < 12
    only_small_letters &= max(box.width for box in main) > 0.8 * rise  # Digits in smaller type are narrower.
    return Row(pieces, baseline, rise / (0.5 if only_small_letters else TALL_LETTER_EM))


def _boxes(pieces: list[Piece]) -> Boxes:
    return np.array([piece.box for piece in pieces], np.float64).reshape(-1, 4)


def _chained(bodies: list[Piece], em: float) -> list[Row]:
    return [_row([bodies[i] for i in chain], em) for chain in chains(_boxes(bodies), MAX_CHAIN_GAP_HEIGHTS, 2.4)]


def _without_bridges(bodies: list[Piece], em: float) -> list[Piece]:
    """In tight setting a descender touches a letter of the next line. Such pieces are cut in two."""
    tall = [piece for piece in bodies if MIN_BRIDGE_EM * em < piece.box.height < 2.4 * em]
    if not tall:
        return bodies
    kept = [piece for piece in bodies if piece not in tall]
    x0, y0, x1, y1 = _boxes(kept).T
    for piece in tall:
        box = piece.box
        near = (x1 > box.x0 - 2 * em) & (x0 < box.x1 + 2 * em) & (y1 > box.y0 + 0.2 * em) & (y0 < box.y1 - 0.2 * em)
        upper, lower = near & (y1 < box.centre[1] + 0.2 * em), near & (y0 > box.centre[1] - 0.2 * em)
        if upper.sum() > 1 and lower.sum() > 1 and np.median(y0[lower]) - np.median(y1[upper]) > 0.15 * em:
            kept += piece.halves(min(float(np.median(y1[upper])) + 0.21 * em, box.y1 - 2))
        else:
            kept.append(piece)
    return kept


def _merged(rows: list[Row], em: float) -> list[Row]:
    """Chains on one baseline are one row, across wide spaces and dashes."""
    x0, _, x1, _ = np.array([row.box for row in rows]).reshape(-1, 4).T
    baselines, ems = np.array([row.baseline for row in rows]), np.array([row.em for row in rows])
    pairs = []
    for index, row in enumerate(rows):
        larger = np.maximum(ems, row.em)
        follows = (x0 > x0[index]) & (x0 - x1[index] < MAX_ROW_GAP_EM * larger)
        alike = (np.abs(baselines - row.baseline) < MAX_BASELINE_STEP_EM * larger) & (larger < 1.7 * ems)
        pairs += [(index, other) for other in np.flatnonzero(follows & alike & (larger < 1.7 * row.em)).tolist()]
    groups = connected_groups(len(rows), pairs)
    return [_row([p for i in group for p in rows[i].pieces], em) if group[1:] else rows[group[0]] for group in groups]


class _Hosts:
    """Finds the row that a mark or a short chain belongs to."""

    def __init__(self, rows: list[Row]) -> None:
        self._rows = rows
        self._x0, _, self._x1, _ = np.array([row.box for row in rows]).reshape(-1, 4).T
        self._baselines, self._ems = np.array([row.baseline for row in rows]), np.array([row.em for row in rows])
        self._counts = np.array([len(row.pieces) for row in rows])

    def adopt(self, pieces: list[Piece], own: int | None = None) -> bool:
        box = enclose(piece.box for piece in pieces)
        rise = (self._baselines - box.centre[1]) / self._ems
        gap = np.maximum(0, np.maximum(self._x0 - box.x1, box.x0 - self._x1)) / self._ems
        lowest = -0.22 if own is None else -0.36
        fits = (rise > lowest) & (rise < 0.92) & (gap < MAX_MARK_GAP_EM) & (box.height < 1.45 * self._ems)
        if own is not None:
            is_script = self._ems > 1.15 * self._ems[own]
            fits &= (self._counts > len(pieces)) | (is_script & (self._counts > 0))
            # The minus sign of an exponent may lie between.
            fits &= ((gap < 0.35) | (is_script & (rise > 0.55))) & (is_script | (box.width < 4 * self._ems))
            fits[own] = False
        if not fits.any():
            return False
        best = int(np.argmin(np.where(fits, np.abs(rise - 0.36) + 0.3 * gap, np.inf)))
        self._rows[best].marks += pieces
        self._x0[best], self._x1[best] = min(self._x0[best], box.x0), max(self._x1[best], box.x1)
        if own is not None:
            self._counts[own] = 0
            self._x0[own] = np.inf
        return True


def _stacked(pieces: list[Piece], em: float) -> list[Piece]:
    """Pieces over one another are one letter: i, ü, %, = and ±."""
    groups: list[tuple[Box, list[Piece]]] = []
    for piece in sorted(pieces, key=lambda piece: piece.box.x0):
        box = piece.box
        if groups and _is_part(groups[-1][0], box, em):
            groups[-1] = (groups[-1][0].union(box), [*groups[-1][1], piece])
        else:
            groups.append((box, [piece]))
    return [united(group) for _, group in groups]


def _is_part(a: Box, b: Box, em: float) -> bool:
    shared = a.x_overlap(b) / min(a.width, b.width)
    if shared <= 0:
        return False
    if a.y_overlap(b) < 0.3 * min(a.height, b.height):
        # A subscript under a superscript stays apart, and so does a charge over one.
        return shared > 0.4 and min(a.height, b.height) < MIN_BODY_EM * em
    # A full stop can be tucked under an f, a T or a 7.
    small = min(a, b, key=lambda box: box.area)
    tucked = small.height < MIN_BODY_EM * em and small.y1 >= max(a.y1, b.y1) - 0.05 * em and small.x1 > a.x1 - 0.1 * em
    return shared > 0.7 and not tucked


def _without_specks(pieces: list[Piece], em: float) -> list[Piece]:
    """Dust and the ringing of JPEG hold less ink than a full stop."""
    usual = median_low([int(piece.ink.max()) for piece in pieces[:: 1 + len(pieces) // 200]] or [0])
    return [
        piece
        for piece in pieces
        if (side := max(piece.box.width, piece.box.height)) > MAX_DOT_EM * em
        or (side > max(1.5, MIN_DOT_EM * em) and piece.ink.max() > MIN_DOT_DARKNESS * usual)
    ]


def find_rows(pieces: list[Piece], em: float) -> tuple[list[Row], list[Piece]]:
    """The rows from the top down, and the small marks that belong to none. `em` is the usual size of the text."""
    pieces = _without_specks(pieces, em)
    marks = [piece for piece in pieces if piece.box.height < MIN_BODY_EM * em]
    bodies = _without_bridges([piece for piece in pieces if piece.box.height >= MIN_BODY_EM * em], em)
    rows = _chained(bodies, em)
    rows = sorted(_merged(rows, em), key=lambda row: (len(row.pieces), row.em))
    hosts = _Hosts(rows)
    rows = [row for index, row in enumerate(rows) if not hosts.adopt(row.pieces + row.marks, index)]
    # An adopted script may lie between two halves of a row, and a dash may lead on to a full stop.
    for _ in range(2):
        hosts = _Hosts([Row(row.pieces + row.marks, row.baseline, row.em, row.marks) for row in rows])
        marks = [mark for mark in marks if not hosts.adopt([mark])]
    whole = [Row(row.pieces + row.marks, row.baseline, row.em) for row in rows]
    found = [Row(_stacked(row.pieces, row.em), row.baseline, row.em) for row in _merged(whole, em)]
    levels = runs(sorted(found, key=lambda row: row.baseline), lambda a, b: b.baseline - a.baseline > 0.2 * em)
    return [row for level in levels for row in sorted(level, key=lambda row: row.box.x0)], marks


def turned_over(row: Row) -> Row:
    pieces = [piece.turned(2) for piece in row.pieces]
    bodies = [piece for piece in pieces if piece.box.height >= MIN_BODY_EM * row.em] or pieces
    measured = _row(bodies, row.em)
    return Row(sorted(pieces, key=lambda piece: piece.box.x0), measured.baseline, measured.em)
