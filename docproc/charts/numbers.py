"""Numbers, multipliers and units as charts print them."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from docproc.document.markup import plain, without_emphasis
from docproc.geometry import Box, enclose
from docproc.sketch.words import Line, Word

MAX_JOINING_GAP_EM = 0.42
MAX_NEIGHBOUR_GAP_EM = 0.5
MAX_WORDS_IN_NUMBER = 4
MAX_EXPONENT = 99
MAX_UNIT_LENGTH = 40
MIN_SURE_READING = 0.9

_SIGNS = str.maketrans(dict.fromkeys("−–—‐‑‒", "-") | dict.fromkeys("xX∗*⋅", "×") | {"·": ".", "E": "e"})
_TIMES_DOT = re.compile(r"[·∙•](?= ?10 ?\^)")
"""Before a power of ten, a raised dot is no decimal point."""
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺", "0123456789-+")
_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?P<whole>0|[1-9][0-9]{0,14}|(?=\.[0-9]))(?:\.(?P<fraction>[0-9]{0,15}))?"
    r"(?:(?:e|×10\^)(?P<exponent>[-+]?[0-9]{1,3}))?(?P<suffix>[%°kKM]?)"
)
_POWER = re.compile(r"(?P<sign>-?)(?P<base>10|2)\^(?P<exponent>[-+]?[0-9]{1,3}(?:\.[0-9]+)?)")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(?:[, ][0-9]{3})+(?:\.[0-9]+)?[kKM]?")
_MULTIPLIER = re.compile(r"\(?(?:(?:×?10\^|1e)(?P<exponent>[-+]?[0-9]{1,2})|×1(?P<zeros>0+))?(?P<offset>[-+].+?)?\)?")
_SUFFIXES = {"k": 3, "K": 3, "M": 6}
_BRACKETED_UNIT = re.compile(r"\S\s*(?:\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])\s*$")
_DIVIDER = re.compile(r"(?<!<)/|,\s")
_REMARK = re.compile(
    r"(?!10+$)[0-9][0-9.,]*(?: ?%(?: ?CI)?| [^\W\d]+| ?°C)?"
    r"|[nN] ?=.*|n|S\.?[DE]\.?M?\.?|(?i:mean|median|average)\b[^,;]*"
)
"""In brackets, but no unit: "PC1 (41.7%)", "Absorbance (450 nm)", "Score (mean ± SD)"."""
_FUNCTION = re.compile(r"(?:^|\s)[^\W\d]\([^\W\d]\)\s*$")
_OXIDATION_STATE = re.compile(r"\b(?:As|Sb|Bi|Nb|Ta|Cr|Mo|Mn|Fe|Cu|Co|Ni|Pb|Cd|Hg|Zn|Se|Np|Pu) ?\((?:I+|I?V|VI+)\)\s*$")
_BEFORE_PER = re.compile(r"[gWJSF]|[a-zA-Z][a-z]+[^\Wsuia]s")
"""A letter that is a unit more often than a symbol, or a plural."""
_NO_NAME = re.compile(r"10*|[CNSOHP]|Na|Ca|Mg|Si|Al|Fe|Li")
"""What stands before the slash of a reciprocal or of a ratio of elements."""
_LOGARITHM = re.compile(r"(?<![a-z])(?:log(?:10|2)?|lg|ln) ?(?:\((?:[^()]|\([^()]*\))+\)|\[[^\[\]]+\])\s*$", re.I)
"""Its brackets hold its argument."""
_ARBITRARY = re.compile(r"\ba\.\s?u\b|[(\[/]\s*(?:au|AU)\b|\barb(?:\b|itr)|\brel(?:\.|ative) ?units?|\bu\.\s?a\.", re.I)


@dataclass(frozen=True, slots=True, eq=False)
class Number:
    value: float
    step: float
    """Of its last digit."""
    text: str
    words: tuple[Word, ...]
    box: Box
    size: float
    angle: float
    alone: bool
    """Whether no other text stands right beside it."""
    sure: bool
    """Whether all its characters are stated by the file or were recognised with confidence."""

    @property
    def origins(self) -> set[str]:
        return {glyph.origin for word in self.words for glyph in word.glyphs}


def spelt(words: Iterable[Word]) -> str:
    """With ^ before a superscript, and one spelling for each sign."""
    parts = []
    for word in words:
        text, raised = "", False
        for glyph, script in zip(word.glyphs, word.scripts, strict=True):
            lifted = (script == "sup" or glyph.text.translate(_RAISED) != glyph.text) and glyph.text not in "°◦o"
            text += "^" * (lifted and not raised) + ("°" if script == "sup" and not lifted else glyph.text)
            raised = lifted
        parts.append(text)
    return _TIMES_DOT.sub("×", " ".join(parts).translate(_RAISED)).translate(_SIGNS)


def parse_number(text: str, decimal_comma: bool = False) -> tuple[float, float] | None:
    """The value and the step of its last digit."""
    if not decimal_comma and _THOUSANDS.fullmatch(text):
        text = text.replace(",", "").replace(" ", "")
    if re.search(r"[0-9] (?:[-+]?[0-9]|[KM]$)", text):  # Two numbers, or kelvin and molar.
        return None
    text = re.sub(r"(?<=[0-9])\^(.)\^", r"^\1", text.replace(" ", "").replace(",", "."))
    if power := _POWER.fullmatch(text):
        if abs(float(power["exponent"])) > MAX_EXPONENT:
            return None
        value = float(power["base"]) ** float(power["exponent"])
        return -value if power["sign"] else value, value
    match = _NUMBER.fullmatch(text)
    if not match or abs(int(match["exponent"] or 0)) > MAX_EXPONENT:
        return None
    exponent = int(match["exponent"] or 0) + _SUFFIXES.get(match["suffix"], 0)
    fraction = match["fraction"] or ""
    return float(f"{match['sign']}{match['whole'] or 0}.{fraction}0e{exponent}"), 10.0 ** (exponent - len(fraction))


def find_numbers(lines: Sequence[Line]) -> list[Number]:
    texts = {word: spelt([word]) for line in lines for word in line.words}
    decimal_comma = any(re.fullmatch(r"-?0,[0-9]+", text) for text in texts.values())
    spaced = "000" in texts.values()
    found = []
    for line in lines:
        if any(character.isdigit() for character in line.text):
            found += _numbers_in(line, texts, decimal_comma, spaced)
    return found


def _numbers_in(line: Line, texts: dict[Word, str], decimal_comma: bool, spaced: bool) -> list[Number]:
    words = line.words
    gaps = [(after.begin - before.end) / line.size for before, after in pairwise(words)]
    spans: list[tuple[int, int, str, tuple[float, float]]] = []
    start = 0
    while start < len(words):
        for end in range(min(len(words), start + MAX_WORDS_IN_NUMBER), start, -1):
            text = " ".join(texts[word] for word in words[start:end])
            if max(gaps[start : end - 1], default=0) > MAX_JOINING_GAP_EM:
                continue
            if (spaced or not re.search(r"[0-9] [0-9]", text)) and (parsed := parse_number(text, decimal_comma)):
                spans.append((start, end, text, parsed))
                break
        start = end
    numeric = {index for start, end, *_ in spans for index in range(start, end)}
    numbers = []
    for start, end, text, (value, step) in spans:
        before = start > 0 and start - 1 not in numeric and gaps[start - 1] < MAX_NEIGHBOUR_GAP_EM
        after = end < len(words) and end not in numeric and gaps[end - 1] < MAX_NEIGHBOUR_GAP_EM
        own = tuple(words[start:end])
        box = enclose(word.box for word in own)
        numbers.append(Number(value, step, text, own, box, line.size, line.angle, not (before or after), is_sure(own)))
    return numbers


def is_sure(words: Iterable[Word]) -> bool:
    return all(
        not glyph.candidates or glyph.candidates[0][1] >= MIN_SURE_READING for word in words for glyph in word.glyphs
    )


def parse_multiplier(text: str) -> tuple[float, float] | None:
    """The factor and the offset in "×10^3", "1e-6" or "1e-3+2.5e2", as printed at the end of an axis."""
    match = _MULTIPLIER.fullmatch(text.replace(" ", ""))
    if not match or not any(match.groups()):
        return None
    offset = parse_number(match["offset"]) if match["offset"] else (0.0, 0.0)
    bare_offset = match["exponent"] is None and not match["zeros"]
    if offset is None or (bare_offset and not re.search(r"e|×", text) and not text.startswith("+")):
        return None
    return 10.0 ** int(match["exponent"] or len(match["zeros"] or "")), offset[0]


def unit_of(title: str) -> str | None:
    """From "Time (s)", "Time [s]", "Time / s" or "Time, s", as marked-up text."""
    title = without_emphasis(title)
    if _LOGARITHM.search(plain(title)):
        return None
    if match := _BRACKETED_UNIT.search(title):
        group = 1 if match[1] else 2
        inside, before = match[group].strip(), title[: match.start(group)]
        is_argument = _FUNCTION.search(plain(title)) and not _looks_like_unit(plain(inside))
        if _REMARK.fullmatch(plain(inside)) or is_argument or before.endswith("/[") or _OXIDATION_STATE.search(title):
            return unit_of(before[:-2]) if before[-2].isspace() else None
        return re.sub(r"[,;] ?[nN] ?=.*", "", inside)
    return _parted_unit(title) or ("%" if re.search(r"(?<![0-9 ]) ?%|^%", plain(title)) else None)


def _parted_unit(title: str) -> str | None:
    """After a slash or a comma. A slash in "Flow mL/min" and "Cells/mL" is part of the unit."""
    for divider in _DIVIDER.finditer(title):
        before, rest = title[: divider.start()], title[divider.end() :].strip(" ])")
        if len(rest) > MAX_UNIT_LENGTH or ", " in rest or not _looks_like_unit(plain(rest).partition("/")[0]):
            continue
        last = before.rpartition(" ")[2]
        word = plain(last)
        if divider[0] != "/":
            return rest
        if _NO_NAME.fullmatch(word) and re.fullmatch("[A-Z]", plain(rest).partition("/")[0].strip()):
            continue
        is_unit = _looks_like_unit(word) and (len(word) > 1 or word + rest in ("ms", "Vs")) and word == last
        return f"{last}/{rest}" if is_unit or _BEFORE_PER.fullmatch(word) else rest
    return None


def _looks_like_unit(text: str) -> bool:
    """In "m/z", "C/C0" and "cells/total cells" the slash divides quantities."""
    factor = r"[pnµμumckMG]?(?:m|s|g|l|L|M|V|A|Ah|W|Wh|J|K|N|F|S|T|Pa|Hz|eV|mol|Ω|[Oo]hms?|bar|cal|Da)"
    others = r"°C?|%|Å|h|d|min|days?|ppm|rpm|cps|counts|deg(?:rees?)?\.?|a\.\s?u\.?|arb\..*"
    return bool(re.match(rf"(?:{factor}|{others})(?:[-−–]?[1-3]\b|[-−–][1-3]|\s|$)", text))


def is_arbitrary(title: str) -> bool:
    return bool(_ARBITRARY.search(plain(title)))


def rounded(value: float, error: float) -> tuple[float, float]:
    """The value to the decimal place of its error, and that error raised to one digit."""
    decimals, precision = _precision(error)
    return round(value, decimals) + 0.0, precision


@lru_cache(maxsize=64)
def _precision(error: float) -> tuple[int, float]:
    place = math.floor(math.log10(error))
    digit = math.ceil(error / 10.0**place - 1e-9)
    return -place, float(f"{digit}e{place}")
