"""Settle by shape and place what the recogniser confuses or passes over: signs, Greek letters, case and scripts."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from docproc.sketch.recognise import UNKNOWN, Reading
from docproc.sketch.scan.letters import Letter, metrics_of
from docproc.sketch.words import Script

DASHES = frozenset("-–—−_")
MAX_HYPHEN_EM = 0.4
MIN_EM_DASH_EM = 0.76
MAX_LETTER_GAP_EM = 0.18
MIN_SHAPE_CHANCE = 0.9
MAX_OVERRULED_CONFIDENCE = 0.6
DISPUTED_CONFIDENCE = 0.5
UNCONFIRMED_CONFIDENCE = 0.7
MIN_ZERO_ASPECT = 1.35
MIN_SURE_POINT_CONFIDENCE = 0.97
"""A comma that has lost its tail passes for a point, and in a number that is a factor of a thousand."""
MIN_DIGIT_CHANCE = 0.03
LIKE_DIGITS = {"0": "0Oo", "1": "1lI|"}
UNREAD_CONFIDENCE = 0.6
"""The most that a character gets which only its shape speaks for."""
SCRIPT_SIZE = 0.68
SCRIPT_SHIFTS_EM: dict[Script, tuple[float, float]] = {"sub": (-0.5, -0.09), "sup": (0.24, 0.55)}
SCRIPT_COST_EM = 0.05

TAKEN_FOR = {
    "α": "aoQx",
    "β": "Bß",
    "γ": "yY",
    "δ": "8ođ",
    "ε": "e&ɛ∈",
    "η": "n",
    "θ": "0Oe",
    "κ": "kK",
    "λ": "A入",
    "μ": "u",
    "ν": "v",
    "π": "nT",
    "ρ": "p",
    "σ": "o",
    "τ": "tT",
    "χ": "xX",
    "ω": "w",
    "Δ": "A△",
    "Å": "AÀÁÄÂ",
    "±": "+士土",
    "×": "xX",
    "°": "oO0*◦",
    "·": ".-•",
    "′": "'’`´",
    "≤": "<",
    "≥": ">",
    "≈": "~=",
    "→": "-—",
    "†": "t+",
    "‡": "‡t+",
    ",": ".'’",
    ".": ",·",
}
"""What the recogniser reads in place of a sign."""
_GREEK = frozenset("αβγδεηθκλμπστχω")
"""Those whose shape is enough, in whatever face."""
_BEFORE_CHLORINE = re.compile("[HKaigeunl]C")
"""As in HCl, NaCl, LiCl and FeCl."""
ONE_SHAPE = frozenset("cosuvwxz")
"""Letters whose capitals differ only in size."""


class Place(NamedTuple):
    """Of a letter's ink, in em. Heights count up from the baseline."""

    top: float
    bottom: float
    width: float


def place_of(letter: Letter, baseline: float, size: float) -> Place:
    box = letter.piece.box
    return Place((baseline - box.y0) / size, (baseline - box.y1) / size, box.width / size)


def _misfit(text: str, place: Place, script: Script) -> float:
    usual = metrics_of(text)
    if not script:
        return abs(place.top - usual.top) + abs(place.bottom - usual.bottom)
    low, high = SCRIPT_SHIFTS_EM[script]
    top, bottom = place.top - SCRIPT_SIZE * usual.top, place.bottom - SCRIPT_SIZE * usual.bottom
    shift = min(high, max(low, (top + bottom) / 2))
    return abs(top - shift) + abs(bottom - shift) + SCRIPT_COST_EM


def _script(text: str, place: Place) -> Script:
    if text in "°*'’‘\"“”′″^™_~":
        return ""
    if text in DASHES:
        middle = (place.top + place.bottom) / 2
        return "sup" if middle > 0.45 else "sub" if middle < 0.1 else ""
    if text in ",.":
        return "sup" if place.bottom > 0.12 else ""
    # A script lies off the baseline; type that is merely smaller does not.
    if text.isalnum() and -0.07 < place.bottom - metrics_of(text).bottom < 0.17:
        return ""
    scripts: tuple[Script, ...] = ("", "sub", "sup")
    return min(scripts, key=lambda script: _misfit(text, place, script))


def scripts_of(letters: list[Letter], places: list[Place]) -> list[Script]:
    scripts = [_script(letter.text, place) for letter, place in zip(letters, places, strict=True)]
    for index in range(1, len(letters) - 1):
        between = scripts[index - 1] == scripts[index + 1] == "sub"
        if between and letters[index].text in ",." and places[index].top < 0.04:
            scripts[index] = "sub"
        # Inside a plain word, a letter that seems raised or lowered is a broken one.
        word = "".join(letter.text for letter in letters[index - 1 : index + 2])
        tight = letters[index + 1].spaced is False and letters[index].spaced is False
        if tight and word.isalpha() and word.islower() and not scripts[index - 1] and not scripts[index + 1]:
            scripts[index] = ""
    return scripts


def _in_place(shape: Reading, place: Place) -> Reading:
    """Judged as full-size type, or as a script where it lies like one."""
    height = place.top - place.bottom
    raised = place.bottom > 0.22 and height > 0.33
    lowered = place.top < 0.38 and place.bottom < -0.09 and height > 0.3
    return shape if raised or lowered else shape.placed(*place, tolerance=0.03, floor=0.001)


def _settle_unread(letter: Letter, place: Place, between_digits: bool) -> None:
    """Ink that the recogniser passed over is a speck, or else a character that would be lost without a sign."""
    height = place.top - place.bottom
    if place.width > 0.22 and place.width > 2.2 * height and place.bottom > -0.1:
        letter.text, letter.confidence = "-", MIN_SHAPE_CHANCE
    elif between_digits and abs(place.bottom) < 0.06 and 0.06 < height < 0.2:
        letter.text, letter.confidence = ".", DISPUTED_CONFIDENCE
    elif letter.shape and max(height, place.width) > 0.085:
        text, chance = _in_place(letter.shape, place).candidates[0]
        small = max(height, place.width) < 0.25
        if chance > (MIN_SHAPE_CHANCE if small else 0.4) and (text in ".,·′’°" or not small) and text != UNKNOWN:
            letter.text, letter.confidence = text, min(chance, UNREAD_CONFIDENCE)


def _settle_by_shape(letter: Letter, shape: Reading, place: Place, in_word: bool) -> None:
    if shape.text == letter.text and letter.text not in ".,'o":
        if shape.candidates[0][1] > MIN_SHAPE_CHANCE:
            letter.confidence = 1 - (1 - letter.confidence) / 4
        return
    if letter.text.isdigit() and shape.chance_of(LIKE_DIGITS.get(letter.text, letter.text)) < MIN_DIGIT_CHANCE:
        # The recogniser makes a confident digit of any blot between two others.
        letter.confidence = min(letter.confidence, UNCONFIRMED_CONFIDENCE)
    placed = shape if shape.text in _GREEK and place.bottom < 0.1 else _in_place(shape, place)
    text, chance = placed.candidates[0]
    if text in (letter.text, UNKNOWN) or chance < 0.5 or placed.chance_of([letter.text]) > 0.1 * chance:
        return
    if letter.text in TAKEN_FOR.get(text, "") and not (in_word and letter.text.isalpha()):
        letter.text, letter.rival = text, letter.text
    elif chance < MIN_SHAPE_CHANCE:
        return
    elif letter.confidence < MAX_OVERRULED_CONFIDENCE:
        letter.text, letter.rival = text, letter.text
    elif letter.text.isdigit() and text.isdigit():
        letter.confidence, letter.rival = DISPUTED_CONFIDENCE, text


def _settle_case(letter: Letter, place: Place, beside_small: bool) -> None:
    agreed = letter.shape is not None and letter.shape.text.lower() == letter.text.lower()
    if agreed and letter.text.lower() in ONE_SHAPE and abs(place.bottom) < 0.06:
        if place.top > 0.63 and (letter.confidence < 0.9 or not beside_small):
            letter.text = letter.text.upper()
        elif place.top < 0.56 and beside_small:  # Without that, it may be a small capital.
            letter.text = letter.text.lower()


def _settle_look_alike(letter: Letter, before: str, after: str) -> None:
    """1, l and I can be one shape, and so can 0 and O. `before` is up to two characters of the same word."""
    seen = letter.shape.text if letter.shape else ""
    sure = letter.shape is not None and letter.shape.candidates[0][1] > MIN_SHAPE_CHANCE
    width = letter.piece.box.width if letter.whole else math.inf
    beside_letter = before[-1:].isalpha() or after.isalpha()
    if letter.text in "1I" and _BEFORE_CHLORINE.fullmatch(before) and not after.isalnum():
        letter.text = "l"
    elif letter.text == "1" and beside_letter and (seen == "i" or (seen in ("l", "I") and sure)):
        letter.text, letter.rival = seen, "1"
    elif letter.text in "oO" and before[-1:].isdigit() and letter.piece.box.height > MIN_ZERO_ASPECT * width:
        letter.text, letter.rival = "0", letter.text


def settle(letters: list[Letter], places: list[Place], size: float) -> None:
    """Letters that turn out to be specks are left without text."""
    texts = ["", *(letter.text for letter in letters), ""]
    gaps = [(b.piece.box.x0 - a.piece.box.x1) / size for a, b in pairwise(letters)]
    joined = [
        False,
        *(gap < MAX_LETTER_GAP_EM and not x.spaced for gap, x in zip(gaps, letters[1:], strict=True)),
        False,
    ]
    for index, (letter, place) in enumerate(zip(letters, places, strict=True)):
        before, after = texts[index] * joined[index], texts[index + 2] * joined[index + 1]
        if not letter.text:
            if not (before.isalpha() and after.islower() and place.top - place.bottom < 0.35):
                _settle_unread(letter, place, texts[index].isdigit() and texts[index + 2].isdigit())
            # A bracket that was read, but tied to the ink beside it, must not come twice.
            letter.text *= letter.text.isalnum() or letter.text not in (before, after)
            continue
        if letter.shape and letter.text not in DASHES and not (letter.text == "f" and after in ("f", "i", "l")):
            in_word = before.islower() or (after.islower() and "".join(texts[index + 2 : index + 5]).isalpha())
            _settle_by_shape(letter, letter.shape, place, in_word and letter.text != "u")
        if letter.text in DASHES and place.width > 1.5 * (place.top - place.bottom):
            # The recogniser only doubts which dash it is, and its length will say.
            letter.confidence = max(letter.confidence, MIN_SHAPE_CHANCE)
        if (
            letter.text == "."
            and before.isdigit()
            and after.isdigit()
            and letter.confidence < MIN_SURE_POINT_CONFIDENCE
        ):
            letter.confidence = min(letter.confidence, UNCONFIRMED_CONFIDENCE)
        if letter.text in "1IoO":
            _settle_look_alike(letter, "".join(texts[max(0, index - 1) : index + 1]) * joined[index], after)
        if letter.whole:
            _settle_case(letter, place, before.islower() or after.islower())


def dash(place: Place, script: Script, before: str, after: str) -> str:
    """By its length and its neighbours; `before` is empty after a space."""
    width = place.width / (SCRIPT_SIZE if script else 1)
    if width < MAX_HYPHEN_EM:
        return "-"
    if width > MIN_EM_DASH_EM:
        return "—"
    return (
        "−"
        if (script and not (before.isdigit() and after.isdigit())) or (after.isdigit() and not before.isalnum())
        else "–"
    )
