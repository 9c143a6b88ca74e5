"""Correct a font's wrong Unicode map by the shape of its glyphs."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from docproc.geometry import Box
from docproc.pdf.likeness import SYMBOL_ENCODING, likenesses
from docproc.sketch import Pixels
from docproc.sketch.recognise import UNKNOWN, Reading, is_class, metrics, recognise, stem_letter

MIN_CONFIRMED = 5
"""Letters and digits that must have been seen to be right before a font is believed on its ink boxes alone."""
MAX_BOX_ERROR_EM = 0.13
MIN_SUPPORT = 0.004
"""The probability that the shape must leave to the claim for the claim to stand."""
MIN_SUPPORT_IN_FAULTY_FONT = 0.1
MIN_SURE = 0.9
MIN_SURE_AGAINST_LETTER = 0.97
MIN_PLAUSIBLE = 0.4
PLACE_FLOOR = 0.01
"""Maths fonts put signs in unusual places, so no place rules a shape out."""
LIKELY_ODDS = 20
RARE_IN_TEXT = {"´": 0.05, "○": 0.1, "|": 0.3, "∝": 0.2}
CLUTTER_DISCOUNT = 0.9
"""A font holds no bonds, which lone strokes such as a slash or a prime otherwise resemble."""

MIN_CAPITAL_EM, MAX_CAPITAL_EM, MAX_CAPITAL_DESCENT_EM = 0.625, 0.78, 0.2
MIN_ACCENT_HEIGHT_EM = 0.35
MAX_HYPHEN_EM = 0.42
MIN_EM_DASH_EM = 0.85
MAX_DASH_THICKNESS_EM = 0.16
MAX_EN_DASH_BEARING_EM = 0.025
MAX_POINT_EM = 0.2
MAX_BULLET_EM = 0.5
MIN_DISPLAY_SIGN_EM = 1.12
MAX_BAR_UNEVENNESS = 40
"""In grey levels along a row."""
_BONDS = {2: "=", 3: "≡"}
DISPLAY_SIGNS = {**{sign: sign for sign in "()[]{}⟨⟩∫√|/"}, "Σ": "∑", "Π": "∏"}

# The characters that a byte becomes when a font's own encoding is taken for a standard one.
_STAND_INS = frozenset(
    "".join(bytes(range(33, 256)).decode(encoding, "ignore") for encoding in ("cp1252", "mac_roman")) + "Łł−"
)
_LIGATURE_NAME = re.compile(r"[A-Za-z](?:_[A-Za-z])+|ff?[il]|ff")
_SMALL_CAPITAL_NAME = re.compile(r"[A-Za-z](?:\.sc|\.smcp|small)")

Candidates = tuple[tuple[str, float], ...]


class GlyphSample(NamedTuple):
    claimed: str
    name: str
    ink: Box
    """In em from the start of the baseline, with y downwards."""
    advance: float
    bitmap: Callable[[], Pixels]
    """Tight around the ink, grey, 255 for ink."""


class Repaired(NamedTuple):
    text: str
    candidates: Candidates = ()
    """Set where the text was read from the shape, or the shape casts doubt on it."""
    small_capital: bool = False


@dataclass
class FontRecord:
    """How a font's map has fared so far."""

    right: int = 0
    wrong: int = 0
    wrong_case: bool = False
    has_letters: bool = False

    @property
    def trusted(self) -> bool:
        return self.right >= MIN_CONFIRMED and not self.wrong and not self.wrong_case

    @property
    def faulty(self) -> bool:
        return self.wrong > self.right


def repair(sample: GlyphSample, record: FontRecord) -> Repaired:
    """What a glyph says. The record of its font is brought up to date."""
    repaired = _repair(sample, record)
    record.has_letters |= repaired.text in ascii_lowercase
    # Symbol's minus sign fills its width as an en dash does, but only text fonts have en dashes.
    if repaired.text == "–" and repaired.candidates and not record.has_letters:
        return Repaired("−", (("−", repaired.candidates[0][1]),))
    return repaired


def _repair(sample: GlyphSample, record: FontRecord) -> Repaired:
    claimed = sample.claimed
    if len(claimed) > 1 and not any(map(_says_nothing, claimed)):
        # TeX keeps the bars that lengthen braces under the codes of ligatures.
        return Repaired("" if claimed.isalpha() and sample.ink.height < MAX_DASH_THICKNESS_EM else claimed)
    if _LIGATURE_NAME.fullmatch(sample.name) and (_says_nothing(claimed) or claimed in sample.name):
        return Repaired(sample.name.replace("_", ""))
    if claimed.isalpha() and _SMALL_CAPITAL_NAME.fullmatch(sample.name):
        return Repaired(claimed, small_capital=True)
    if _says_nothing(claimed):
        return _read_unmapped(sample)
    if claimed not in _STAND_INS or (record.trusted and _looks_ordinary(sample)):
        return Repaired(claimed)
    return _check(sample, record)


def _says_nothing(claimed: str) -> bool:
    """Of a glyph with ink: control and private codes, and spaces."""
    return len(claimed) != 1 or claimed == UNKNOWN or unicodedata.category(claimed) in ("Cc", "Co", "Cn", "Zs")


def _looks_ordinary(sample: GlyphSample) -> bool:
    named_otherwise = len(sample.name) == 1 and sample.name.isalpha() and sample.name != sample.claimed
    # Digits are always looked at: Pi fonts keep their signs there, and a wrong one changes a number.
    return sample.claimed.isascii() and not sample.claimed.isdigit() and not named_otherwise and _box_suits(sample)


def _box_suits(sample: GlyphSample) -> bool:
    if not is_class(sample.claimed):
        return False
    typical, ink = metrics(sample.claimed), sample.ink
    error = max(abs(typical.top + ink.y0), abs(typical.bottom + ink.y1), (ink.width - typical.width) / 1.5)
    return error < MAX_BOX_ERROR_EM


def _read_unmapped(sample: GlyphSample) -> Repaired:
    candidates = _by_shape(sample, recognise([sample.bitmap()])[0])
    text, chance = candidates[0]
    return Repaired(text if chance >= MIN_PLAUSIBLE else UNKNOWN, candidates)


def _check(sample: GlyphSample, record: FontRecord) -> Repaired:
    claimed, reading = sample.claimed, recognise([sample.bitmap()])[0]
    if _is_full_capital(sample, reading):
        record.wrong_case = True
        return Repaired(claimed.upper())
    if _stands(sample, reading, record):
        record.right += claimed.isascii() and claimed.isalnum()
        small_capital = claimed in ascii_lowercase and reading.chance_of(claimed.upper()) > MIN_SURE
        return Repaired("-" if claimed == "\u00ad" else claimed, small_capital=small_capital)
    candidates = _by_shape(sample, reading)
    text = candidates[0][0]
    chance = sum(share for each, share in candidates if each in likenesses(text))
    # Script and display faces draw letters in ways that pass for other letters, but hardly for signs.
    letter_for_letter = claimed.isalpha() and (claimed + text).isascii() and text.isalnum()
    misplaced = is_class(claimed) and not _box_suits(sample) and not (claimed.isalnum() and text.isalnum())
    needed = MIN_SURE_AGAINST_LETTER if letter_for_letter else MIN_SURE
    if text != UNKNOWN and chance >= (MIN_PLAUSIBLE if record.faulty or misplaced else needed):
        record.wrong += 1
        return Repaired(text, candidates)
    in_text_font = record.right > record.wrong
    if not is_class(claimed) or (in_text_font and (claimed.isalnum() or _box_suits(sample))):
        return Repaired(claimed)
    return Repaired(claimed, ((claimed, 0.0), *candidates))


def _is_full_capital(sample: GlyphSample, reading: Reading) -> bool:
    """A font with small capitals may map its true capitals to small letters too."""
    claimed, ink = sample.claimed, sample.ink
    if claimed not in ascii_lowercase or -ink.y0 < MIN_CAPITAL_EM or ink.y1 > MAX_CAPITAL_DESCENT_EM:
        return False
    if claimed in "cosuvwxz":
        return reading.chance_of((claimed, claimed.upper())) > MIN_SURE and -ink.y0 < MAX_CAPITAL_EM
    return reading.chance_of("Il|" if claimed == "i" else claimed.upper()) > MIN_SURE


def _stands(sample: GlyphSample, reading: Reading, record: FontRecord) -> bool:
    claimed, ink = sample.claimed, sample.ink
    if record.faulty:
        placed = reading.placed(-ink.y0, -ink.y1, ink.width, floor=PLACE_FLOOR)
        return placed.chance_of([claimed if is_class(claimed) else UNKNOWN]) >= MIN_SUPPORT_IN_FAULTY_FONT
    if claimed in "´`¨¯˙˚˜ˆ˝" and -ink.y1 < MIN_ACCENT_HEIGHT_EM:
        return False
    old_style = claimed in "34579" and reading.text.isalpha() and ink.y1 > 0.08 and -ink.y0 < 0.6
    return old_style or reading.chance_of(likenesses(claimed)) >= MIN_SUPPORT


def _by_shape(sample: GlyphSample, reading: Reading) -> Candidates:
    ink = sample.ink
    if sign := _sign_by_size(sample, reading):
        return (sign,)
    placed = reading.placed(-ink.y0, -ink.y1, ink.width, floor=PLACE_FLOOR)
    # Symbol's codes come either bare or moved into the private area at U+F000.
    code = chr(ord(sample.claimed[0]) & 0xFF) if sample.claimed[:1] >= "\uf020" else sample.claimed
    greek = SYMBOL_ENCODING.get(code)
    likely = (greek, stem_letter(ink.width / ink.height))
    return placed.favouring(RARE_IN_TEXT | {text: LIKELY_ODDS for text in likely if text}).candidates


def _sign_by_size(sample: GlyphSample, reading: Reading) -> tuple[str, float] | None:
    """Dashes, dots, rings and primes have one shape each: size and place tell their kinds apart."""
    ink, height = sample.ink, -sample.ink.centre[1]
    if ink.height > MIN_DISPLAY_SIGN_EM and reading.text in DISPLAY_SIGNS:
        return DISPLAY_SIGNS[reading.text], reading.candidates[0][1]
    if ink.width > ink.height and 0.1 < height < 0.45 and (bond := _BONDS.get(_count_bars(sample.bitmap()))):
        return bond, 1.0
    kinds = {
        "-−–—_¯": _dash(sample) if ink.height < MAX_DASH_THICKNESS_EM and 0.1 < height < 0.45 else "",
        ".·•●■": ("." if height < 0.15 else "·") if ink.width < MAX_POINT_EM and height < 0.45 else "",
        "•●·.": "•" if MAX_POINT_EM <= ink.width < MAX_BULLET_EM else "",
        "•●": "●" if ink.width >= MAX_BULLET_EM else "",
        "°oO○": "°" if height > 0.42 and ink.height < MAX_BULLET_EM else "",
        "○°": "◦" if ink.y1 < -0.025 and ink.height < MAX_BULLET_EM else "",
        "′´": "′" if height > 0.2 else "",
        "'′´": "′" if height > 0.2 and ink.y1 > -0.25 else "",
        "~∼˜": "∼" if height < 0.45 else "",
        "/": "/" if ink.height > 0.65 else "",
    }
    for shapes, sign in kinds.items():
        chance = reading.chance_of(shapes) / (1 - CLUTTER_DISCOUNT * reading.not_a_glyph)
        if sign and chance >= MIN_SURE / 2:
            return sign, round(chance, 3)
    return None


def _count_bars(ink: Pixels) -> int:
    """How many level bars of full width there are; 0 if there is anything else."""
    edge = max(1, ink.shape[1] // 10)
    middle = ink[:, edge:-edge].astype(int)
    if not middle.size or np.ptp(middle, axis=1).max() > MAX_BAR_UNEVENNESS:
        return 0
    dark = (middle[:, 0] > middle.max() / 3).astype(int)
    return int(np.count_nonzero(np.diff(dark, prepend=0) == 1))


def _dash(sample: GlyphSample) -> str:
    """A minus sign keeps a margin on both sides, like the plus sign that it matches; a dash fills its width."""
    width = sample.ink.width
    if width < MAX_HYPHEN_EM:
        return "-"
    if width > MIN_EM_DASH_EM:
        return "—"
    return "–" if sample.advance - width < 2 * MAX_EN_DASH_BEARING_EM and width < 0.6 else "−"
