"""The text along an arrow, the caption's key to it, and the yield."""

import math
import re

from docproc.chemistry.labels.tokens import METAL
from docproc.chemistry.plane import direction
from docproc.chemistry.reactions.sides import Sides
from docproc.chemistry.reactions.steps import Segment
from docproc.chemistry.results import OTHER_SHARES
from docproc.chemistry.sheet import Sheet
from docproc.document.markup import plain, without_emphasis
from docproc.geometry import Box, offset, runs
from docproc.sketch.words import Line

MAX_FIRST_GAP_EM = 2.0
MAX_LEADING_EM = 0.9
MAX_YIELD_LEADING_EM = 2.0
MAX_OVERHANG_EM = 3.0
"""By which a line may stick out more at one end of the arrow than at the other."""

_KEY = r"(?:[a-z]|[ivx]{1,4})"
_KEYS = re.compile(rf"\(?{_KEY}\)?(?:\s*(?:[,;–-]|or|then)\s*\(?{_KEY}\)?)*")
_KEYED = re.compile(rf"(?:^|(?<=[:;.,] ))(?:\(({_KEY})\)|({_KEY})[).:,])\s")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii", "xiv", "xv"]
_YIELD = re.compile(
    r"(?:^|(?<=[(,;:] )|(?<=[(,;:])|(?<=[Yy]ield )|(?<=up to )|(?<=\bh ))"
    r"([<>~]?\s?\d{1,3}(?:\.\d)?(?:\s?%?\s?[-–−]\s?\d{1,3}(?:\.\d)?)?\s?%|quant(?:\.|itative)?)"
    r"(?=\s*(?:$|[),;.]|\(|yield|isolated|over|for|from|overall))",
    re.MULTILINE,
)
_NO_YIELD = re.compile(
    rf"(?<!\w)(?:ee|{OTHER_SHARES}): ?$|(?:{METAL.pattern}\S*|\b(?:HCl|HBr|H2SO4|HNO3|H2O2|NaOH|KOH|NaH|NH3)) ?\($"
)
"""What stands before another share, a catalyst's loading or a reagent's strength."""


def lines_along(sheet: Sheet, found: list[Sides]) -> dict[Sides, list[Line]]:
    """Each line goes to the nearest arrow that it is stacked on."""
    taken = {glyph for each in sheet.drawn for line in each.structure.caption for glyph in line.glyphs}
    things = [thing for sides in found for thing in sides.sources + sides.targets]
    taken |= {glyph for thing in things if thing.line for glyph in thing.line.glyphs}
    free = [
        line
        for line in sheet.lines
        if taken.isdisjoint(line.glyphs) and not any(each.box.covers(line.box) for each in sheet.drawn)
    ]
    claims: dict[Line, list[tuple[tuple[bool, float], int]]] = {}
    for number, sides in enumerate(found):
        for shaft in sides.step.shafts:
            feeds = math.dist(shaft[1], sides.step.tips[0].at) > sides.step.unit
            for line, gap in _stacked(free, shaft, [thing.reach for thing in sides.beside]).items():
                claims.setdefault(line, []).append(((feeds, gap), number))
    # The text on a line that feeds several arrows serves them all alike.
    owners = {line: {number for rank, number in own if rank == min(own)[0]} for line, own in claims.items()}
    return {sides: _in_order([line for line in owners if i in owners[line]]) for i, sides in enumerate(found)}


def _in_order(lines: list[Line]) -> list[Line]:
    rows = runs(sorted(lines, key=lambda line: line.baseline), lambda a, b: b.baseline - a.baseline > a.size / 2)
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.x0)]


def _stacked(lines: list[Line], shaft: Segment, drawings: list[Box]) -> dict[Line, float]:
    """With their distances from the shaft."""
    way, length = direction(*shaft), math.dist(*shaft)
    gaps = {}
    for line in lines:
        box = line.box
        places = [offset((x, y), shaft[0], way) for x in (box.x0, box.x1) for y in (box.y0, box.y1)]
        along, across = zip(*places, strict=True)
        before, beyond = max(-min(along), 0) / line.size, max(max(along) - length, 0) / line.size
        if 0 < offset(box.centre, shaft[0], way)[0] < length and abs(before - beyond) < MAX_OVERHANG_EM:
            gaps[line] = max(min(across), -max(across), 0)
    found = [line for line, gap in gaps.items() if gap < MAX_FIRST_GAP_EM * line.size]
    boxes = [line.box for line in found] + drawings
    for box in boxes:
        for line in gaps:
            leading = MAX_YIELD_LEADING_EM if _YIELD.fullmatch(line.text.strip("()")) else MAX_LEADING_EM
            if line not in found and line.box.grown(line.size / 2, leading * line.size).touches(box):
                found.append(line)
                boxes.append(line.box)
    return {line: gaps[line] for line in found}


def spelled_out(lines: list[str], caption: str) -> list[str]:
    """With keys such as "a" or "i, ii" replaced by what the caption lists for them."""
    parts = _KEYED.split(without_emphasis(caption))
    listed = {a or b: text.strip(" ;,.") for a, b, text in zip(parts[1::3], parts[2::3], parts[3::3], strict=True)}
    result = []
    for line in lines:
        keys = _keys(plain(line).strip())
        result += [f"{key}) {listed[key]}" for key in keys] if keys and set(keys) <= set(listed) else [line]
    return result


def _keys(text: str) -> list[str]:
    if not _KEYS.fullmatch(text):
        return []
    keys = [key for key in re.findall(r"[a-z]+", text) if key not in ("or", "then")]
    if len(keys) == 2 and re.search("[–-]", text):
        order = _ROMAN if set(keys) <= set(_ROMAN) else list("abcdefghijklmnopqrstuvwxyz")
        return order[order.index(keys[0]) : order.index(keys[1]) + 1] if set(keys) <= set(order) else []
    return keys


def yield_in(conditions: str) -> str | None:
    """Where there is exactly one. "10% Pd/C" and "5 mol%" are none."""
    text = plain(re.sub(r"<sup>[^<]*</sup>", "", without_emphasis(conditions)))
    found = [match for match in _YIELD.finditer(text) if not _NO_YIELD.search(text, 0, match.start())]
    found = [match for match in found if "=" in text or not _is_strength(text, match)]
    return found[0][1].replace(" ", "") if len(found) == 1 else None


def _is_strength(text: str, match: re.Match[str]) -> bool:
    """As in "HCl (37%), THF": in brackets after a reagent, and not at the end of it all."""
    after_reagent = re.search(
        r"(?:^|[\s,/])(?!h |min |d |rt |°C |reflux )[A-Z\[][\w/()\[\]]* ?\($", text[: match.start()]
    )
    return bool(after_reagent) and bool(text[match.end() :].strip(" )."))
