"""Reads a chain of blots as a line of words, with the scripts, points and minus signs that the ink shows."""

import math
import re
import unicodedata
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import mean, median

import cv2
import numpy as np

from docproc.charts.raster.chains import Blots, Chain, turned
from docproc.charts.raster.digits import corrected, find_pieces, read_number
from docproc.charts.raster.picture import Mask, Picture, as_bytes, components, grown, ink_colour, spans, window_of
from docproc.geometry import Box, Point, bounds, enclose
from docproc.sketch import Glyph, Pixels, ocr
from docproc.sketch.words import Line, Script, Word

CAP_HEIGHT_EM = 0.71
X_HEIGHT_EM = 0.52
MARGIN = 0.3
"""Around a crop, in the height of its text."""
MIN_CONFIDENCE = 0.6
SURE = 0.93
MIN_SPACE = 0.55
"""In cap heights, where the recogniser saw no space."""
MIN_RISE = 0.28
MIN_DROP = 0.14

_KEY_SIGNS = "□■口○●◯△▲▽▼◇◆☆★•—─一"
_DIGIT_LOOKALIKES = str.maketrans("OoIl|", "00111")
_SHORT_LETTERS = "acemnorsuvwxz"
_DESCENDERS = "gjpqyQJµμβγρφχηζξψ"


@dataclass(eq=False)
class _Letter:
    """In the level crop."""

    text: str
    confidence: float
    box: Box
    script: Script = ""


@dataclass(eq=False)
class Reading:
    line: Line
    confidence: float


class Crop:
    """A chain turned level, with all other ink wiped."""

    def __init__(self, picture: Picture, blots: Blots, chain: Chain, angle: float) -> None:
        self.picture, self.angle = picture, angle
        window = window_of(chain.box.grown(0.5 * chain.height + 2))
        box = Box(window[1].start, window[0].start, window[1].stop, window[0].stop)
        own = blots.mask(chain.blots, box)
        self.samples: Pixels = picture.pixels[window][own]
        contrast = blots.contrast[window] * _with_specks(own, blots, box, chain.height)
        contrast = (contrast * (255 / max(1, int(contrast[own].max())))).clip(0, 255).astype(np.uint8)
        ys, xs = np.nonzero(contrast > 100)
        along, across = turned(xs + box.x0 + 0.5, ys + box.y0 + 0.5, angle)
        margin = round(MARGIN * (np.ptp(across) + 1)) + 1
        self._start = (along.min() - 0.5 - margin, across.min() - 0.5 - margin)
        size = (round(np.ptp(along)) + 1 + 2 * margin, round(np.ptp(across)) + 1 + 2 * margin)
        origin, right, down = (
            np.array(self._pixel(x, y)) - (box.x0 + 0.5, box.y0 + 0.5) for x, y in ((0.5, 0.5), (1.5, 0.5), (0.5, 1.5))
        )
        matrix = np.column_stack([right - origin, down - origin, origin])
        level = cv2.warpAffine(contrast, matrix, size, flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
        self.grey: Pixels = np.asarray(255 - level, np.uint8)
        self.ink: Mask = level > 90
        self.pieces = find_pieces(self.grey, level > 115)

    def _pixel(self, x: float, y: float) -> Point:
        xs, ys = turned(np.array(x + self._start[0]), np.array(y + self._start[1]), -self.angle)
        return float(xs), float(ys)

    def on_page(self, x: float, y: float) -> Point:
        return self.picture.page_point(*self._pixel(x, y))


def _with_specks(own: Mask, blots: Blots, box: Box, height: float) -> Mask:
    """The chain with its soft edges, and with the dots, accents and faint points that it did not link."""
    labels = blots.labels[window_of(box)]
    hull = np.zeros(own.shape, np.uint8)
    cv2.fillConvexPoly(hull, cv2.convexHull(cv2.findNonZero(as_bytes(own))), 1)
    near = grown(hull.view(bool), max(1, round(0.3 * height)))
    reaching_out = np.zeros(blots.count + 1, bool)
    reaching_out[labels[~near]] = True
    foreign = reaching_out[labels] & (labels > 0)
    return grown(own, 1) | (near & ~grown(foreign, 1))


def read_crop(crop: Crop) -> Reading | None:
    characters = read_number(crop.pieces) or corrected(ocr.read_line(crop.grey), crop.pieces)
    words = [_repaired(word, crop.ink) for word in _words(_with_raised_minus(characters, crop.ink), crop.ink)]
    while words and (words[0][0].text in _KEY_SIGNS or not words[0][0].text.isprintable()):
        words = [word for word in (words[0][1:], *words[1:]) if word]
    if len(words) > 1 and len(words[0]) == 1 and not (words[0][0].text.isalnum() or words[0][0].text in "%(−-+<>∆"):
        words = words[1:]
    # A dash before a word is the end of a legend's key.
    if len(words) > 1 and len(words[0]) == 1 and words[0][0].text in "−-" and words[1][0].text.isalpha():
        words = words[1:]
    letters = [letter for word in words for letter in word]
    if not any(letter.text.isalnum() or letter.text == "%" for letter in letters):
        return None
    confidence = mean(letter.confidence for letter in letters)
    if confidence < MIN_CONFIDENCE or any(unicodedata.east_asian_width(ln.text[0]) == "W" for ln in letters):
        return None
    baseline, cap = _baseline(letters)
    _mark_scripts(letters, baseline, cap)
    return Reading(_line(words, baseline, cap / CAP_HEIGHT_EM, crop), confidence)


def _with_raised_minus(characters: list[ocr.Character], ink: Mask) -> list[ocr.Character]:
    """The recogniser often skips the minus sign of an exponent, which turns cm⁻¹ into cm¹."""
    _, stats = components(ink)
    if not len(stats):
        return characters
    x, y, width, height, _ = stats.T
    top, tall = y.min(), (y + height).max() - y.min()
    for index in np.flatnonzero((height <= 0.2 * tall + 1) & (width > 1.2 * height) & (y < top + 0.4 * tall)).tolist():
        gaps = x - x[index] - width[index]
        exponent = (gaps >= -1) & (gaps < 0.3 * tall) & (height > 0.25 * tall) & (y + height < top + 0.72 * tall)
        at = float(x[index] + width[index] / 2)
        shown = [each for each in characters if each.text.strip(" _^{}$")]
        if exponent.any() and not any(each.text in "-−–⁻" and abs(each.x - at) < 0.6 * tall for each in shown):
            digits = [each for each in shown if each.text.isdigit()]
            target = float((x + width / 2)[exponent][0])
            digit = min(digits, key=lambda each: abs(each.x - target), default=None)
            if digit and abs(digit.x - target) < 0.5 * tall:
                place = characters.index(digit)
                characters = [*characters[:place], ocr.Character("−", min(at, digit.x - 1), 1.0), *characters[place:]]
    return characters


def _ink_box(ink: Mask, left: int, right: int) -> Box | None:
    ys, xs = np.nonzero(ink[:, left:right])
    return Box(left + int(xs.min()), int(ys.min()), left + int(xs.max()) + 1, int(ys.max()) + 1) if len(xs) else None


def _words(characters: list[ocr.Character], ink: Mask) -> list[list[_Letter]]:
    """The recogniser's places are rough, so characters and words are cut at the gaps in the ink."""
    shown = [
        (each, index > 0 and characters[index - 1].text == " ")
        for index, each in enumerate(characters)
        if each.text.strip(" _^{}$")
    ]
    blocks = spans(ink.any(axis=0))
    if not shown or not blocks:
        return []
    gaps = [(before[1], after[0]) for before, after in pairwise(blocks)]
    if len(blocks) != len(shown):
        gaps = [_cut(a.x, b.x, gaps) for (a, _), (b, _) in pairwise(shown)]
    edges = [0, *((left + right) // 2 for left, right in gaps), ink.shape[1]]
    height = np.ptp(np.flatnonzero(ink.any(axis=1))) + 1
    # A key that the recogniser passed over is no part of the first letter.
    edges[0] = max([0, *(end for _, end in blocks if end < shown[0][0].x - 0.7 * height)])
    words: list[list[_Letter]] = []
    for index, (character, spaced) in enumerate(shown):
        gap = gaps[index - 1][1] - gaps[index - 1][0] if index else math.inf
        narrow = index > 0 and "1" in character.text + shown[index - 1][0].text
        if gap > (MIN_SPACE + 0.15 * narrow) * height or (spaced and gap > 0.12 * height):
            words.append([])
        left, right = edges[index], max(edges[index + 1], edges[index] + 1)
        box = _ink_box(ink, left, right) or Box(left, ink.shape[0] / 2, right, ink.shape[0] / 2 + 1)
        words[-1].append(_Letter(unicodedata.normalize("NFKC", character.text), character.confidence, box))
    return words


def _cut(left: float, right: float, gaps: list[tuple[int, int]]) -> tuple[int, int]:
    between = [gap for gap in gaps if left - 1 <= (gap[0] + gap[1]) / 2 <= right + 1]
    halfway = round((left + right) / 2)
    return max(between, key=lambda gap: gap[1] - gap[0] - 0.3 * abs(gap[0] - halfway), default=(halfway, halfway))


def _repaired(word: list[_Letter], ink: Mask) -> list[_Letter]:
    """In a number, the ink decides about minus signs and points, which the recogniser drops or invents."""
    text = "".join(letter.text for letter in word)
    if not re.fullmatch(r"[-−–—.,\dOoIl|]+", text) or not (re.search(r"\d", text) or text in ("O", "o")):
        return word
    whole = enclose(letter.box for letter in word)
    left = int(whole.x0)
    blocks = [b for a, z in spans(ink[:, left : int(whole.x1)].any(axis=0)) if (b := _ink_box(ink, left + a, left + z))]
    digits = [letter for letter in word if letter.text not in "-−–—.,"]
    for letter in digits:
        letter.text = letter.text.translate(_DIGIT_LOOKALIKES)
    tallest = max((block.height for block in blocks), default=0)
    blocks = [part for block in blocks for part in _without_minus(block, ink)]
    tall = [block for block in blocks if block.height > 0.5 * tallest]
    if len(tall) != len(digits):
        return word
    floor = max(block.y1 for block in tall)
    letters, remaining = [], iter(digits)
    for block in blocks:
        if block in tall:
            digit = next(remaining)
            letters.append(_Letter(digit.text, digit.confidence, block))
        elif block.y1 < floor - 0.15 * tallest and block.width >= block.height:
            letters.append(_Letter("−", 1.0, block))
        elif "." in text or (letters and block.y1 >= floor - 0.15 * tallest and block.x1 < tall[-1].x1):
            letters.append(_Letter("," if "," in text else ".", 1.0, block))
    lost = any(sign in text for sign in ".,") and not any(letter.text in ".," for letter in letters)
    lost = lost or (any(sign in text for sign in "-−–—") and not any(letter.text == "−" for letter in letters))
    return word if lost else letters


def _without_minus(block: Box, ink: Mask) -> list[Box]:
    """A minus sign that touches its digit, as a block of its own."""
    x0, y0, x1, y1 = map(int, block)
    own = ink[y0:y1, x0:x1]
    rows = np.arange(len(own))[:, None] / len(own)
    stem = int(np.argmax((own & ((rows < 0.33) | (rows > 0.72))).any(axis=0)))
    if stem < max(2, 0.3 * block.height) or block.width - stem < 0.3 * block.height or block.height < 6:
        return [block]
    return [box for box in (_ink_box(ink, x0, x0 + stem - 1), _ink_box(ink, x0 + stem, x1)) if box]


def _baseline(letters: list[_Letter]) -> tuple[float, float]:
    """And the cap height."""
    plain = [letter for letter in letters if letter.text.isalnum() and letter.text not in _DESCENDERS] or letters

    def cap_height(letter: _Letter) -> float:
        return letter.box.height * (CAP_HEIGHT_EM / X_HEIGHT_EM if letter.text in _SHORT_LETTERS else 1)

    capitals = [letter for letter in plain if letter.text not in _SHORT_LETTERS + "t"] or plain
    tallest = sorted(map(cap_height, capitals))[-1 if len(capitals) < 6 else -2]
    full = [letter for letter in plain if 0.85 * tallest <= cap_height(letter) <= 1.25 * tallest] or plain
    return median(letter.box.y1 for letter in full[: 2 if len(letters) < 6 else None]), median(map(cap_height, full))


def _mark_scripts(letters: list[_Letter], baseline: float, cap: float) -> None:
    for letter in letters[1:]:
        if letter.text.isalnum() and letter.box.height > 0.3 * cap:
            if letter.box.y1 < baseline - MIN_RISE * cap and letter.box.y0 < baseline - 0.85 * cap:
                letter.script = "sup"
            elif (
                letter.text not in _DESCENDERS
                and letter.box.y1 > baseline + MIN_DROP * cap + 0.5
                and letter.box.y0 > baseline - 0.7 * cap
            ):
                letter.script = "sub"
    for letter, following in zip_longest(letters, letters[1:]):
        if letter.text in "-−–+":
            high = letter.box.centre[1] < baseline - 0.7 * cap
            letter.script = "sup" if high or (following and following.script == "sup") else ""
            if high and following and following.text.isdigit():
                following.script = "sup"


def _line(words: list[list[_Letter]], baseline: float, size: float, crop: Crop) -> Line:
    picture = crop.picture

    def along_and_across(x: float) -> Point:
        page_x, page_y = crop.on_page(x, baseline)
        along, across = turned(np.array(page_x), np.array(page_y), crop.angle)
        return float(along), float(across)

    def glyph(letter: _Letter) -> Glyph:
        x0, y0, x1, y1 = letter.box
        return Glyph(
            letter.text,
            bounds(crop.on_page(x, y) for x in (x0, x1) for y in (y0, y1)),
            crop.on_page(x0, baseline),
            letter.box.width / picture.scale,
            size / picture.scale,
            crop.angle,
            colour=colour,
            origin="ocr",
            candidates=((letter.text, round(letter.confidence, 3)),),
        )

    colour = ink_colour(crop.samples)
    built = []
    for word in words:
        glyphs = [glyph(letter) for letter in word]
        begin, end = along_and_across(word[0].box.x0)[0], along_and_across(word[-1].box.x1)[0]
        text = "".join(letter.text for letter in word)
        built.append(Word(glyphs, [each.script for each in word], enclose(g.box for g in glyphs), text, begin, end))
    return Line.of(built, along_and_across(0)[1], size / picture.scale, crop.angle)
