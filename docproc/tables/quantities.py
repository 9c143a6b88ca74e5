"""One cell's text as a Quantity. Whatever could mean two things gives None."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from docproc.document import Quantity
from docproc.document.markup import unescape
from docproc.document.quantity import QuantityKind
from docproc.tables.units import read_unit

MAX_LENGTH = 80
MAX_DIGITS = 15
"""A float holds no more."""

_SIGNS = str.maketrans(
    {"⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥", "＜": "<", "＞": ">", "‐": "-", "‒": "–", "‑": "-", "∗": "*"}
    | dict.fromkeys("∼≈≃", "~")
)
_WORDS: tuple[tuple[QuantityKind, re.Pattern[str]], ...] = (
    ("missing", re.compile(r"n[./]? ?[adrt]\.?|N[./]? ?[ADRT]\.?|N\. ?[adrt]\.?|N/a|[-−–—]{1,3}")),
    ("balance", re.compile(r"(?i:bal\.?|balanced?|rem\.|remainder)")),
    ("trace", re.compile(r"(?i:traces?)|[Tt]r\.?")),
)
_RAISED_MARK = re.compile(
    r"\s?<sup>[\s,(\[]*(?:[A-Za-z*†‡§¶#][\s,)\]]*){1,5}</sup>(?=$|\s?[±(])|\s?[*†‡§¶]+(?=$|\s?[±(])"
)
_ORDINAL = re.compile(r"\d<sup>(?:st|nd|rd|th)</sup>")
_UNSURE_UNITS = ("N", "F", "S")
"""As often normality, Fahrenheit and "susceptible" as newton, farad and siemens."""
_RELATIONS: dict[str, Literal["<", "≤", ">", "≥"]] = {"<": "<", "≤": "≤", "<=": "≤", ">": ">", "≥": "≥", ">=": "≥"}

_SIGN = r"(?:[-−–+] ?)?"
_DIGITS = r"(?:\d+(?:(?:[.,]|·(?!10<sup>)| (?=\d{3}(?!\d)))\d+)*|\.\d+)"
_EXPONENT = rf"(?: ?[×xX·⋅∙•*] ?10<sup>{_SIGN}\d{{1,2}}</sup>|[eE][-−–+]?\d{{1,2}})"
_NUMBER = rf"(?:{_SIGN}10<sup>{_SIGN}\d{{1,2}}</sup>|{_SIGN}{_DIGITS}{_EXPONENT}?)"
_PLUS_MINUS = r" ?(?:±|\+/[-−]) ?"
_SHARED_POWER = (
    rf"\((?P<shared>{_SIGN}{_DIGITS}){_PLUS_MINUS}(?P<shared_error>{_DIGITS})\)(?P<shared_power>{_EXPONENT})"
)
_CONCISE = rf"(?P<concise>{_SIGN}{_DIGITS})\((?P<last_digits>\d{{1,2}})\)(?P<concise_power>{_EXPONENT})?"
_SPREAD = rf"%?{_PLUS_MINUS}(?P<error>{_NUMBER})| ?\(± ?(?P<signed_error>{_NUMBER})\)| ?\((?P<bracket>{_NUMBER})\)"
_END = rf"%?(?: ?[-−–—~] ?| to )(?P<end>{_NUMBER})"
_SINGLE = rf"(?P<relation>[<>]=?|[≤≥~]|ca\.?|approx\.|about)? ?(?P<number>{_NUMBER})(?:{_SPREAD}|{_END})?"
_FORM = re.compile(rf"(?:{_SHARED_POWER}|{_CONCISE}|{_SINGLE})(?P<rest>.*)")


class Style(NamedTuple):
    """What the rest of the table says about how to read a cell."""

    decimal: Literal[".", ",", "unknown"] = "."
    bracket_is_error: bool = False
    """Whether a heading says "mean (SD)"."""
    concise_integers: bool = False
    """Whether 45(3) is 45 ± 3, because other cells are written so."""
    concise: bool = True
    """False where a heading says that brackets hold something else, as "% (n)" does."""
    letter_units: bool = True
    """False for NMR data, where s, d and m are multiplicities."""
    marks: frozenset[str] = frozenset()
    """Of the table's notes."""


def _digits(text: str, style: Style) -> Decimal | None:
    """An unsigned number with its separators."""
    text = text.replace("·", ".")
    if style.decimal == "unknown" and re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        return None
    point, group = (",", "[. ]") if style.decimal == "," else (r"\.", "[, ]")
    match = re.fullmatch(rf"(0|[1-9]\d*|[1-9]\d{{0,2}}(?:{group}\d{{3}})+|)(?:{point}(\d+))?", text)
    if not match or (style.decimal == "," and text.count(".") == 1 and "," not in text):
        return None
    whole = re.sub(r"\D", "", match[1])
    if len(whole + (match[2] or "")) > MAX_DIGITS or (" " in match[1] and re.search("[.,]", match[1])):
        return None
    return Decimal(f"{whole}.{match[2]}" if match[2] else whole)


def _power(exponent: str | None) -> int:
    found = re.search(r"([-−–]?) ?(\d+)(?:</sup>)?$", exponent or "0")
    return int(found[2]) * (-1 if found[1] else 1) if found else 0


def _number(text: str, style: Style) -> Decimal | None:
    match = re.fullmatch(rf"({_SIGN})(?:10(<sup>.*)|({_DIGITS})({_EXPONENT})?)", text)
    size = match and (Decimal(1) if match[2] else _digits(match[3], style))
    if not match or size is None:
        return None
    # 3e2 may be a name, and nobody groups the thousands before a power of ten.
    if match[4] and (re.fullmatch(r"\d+[eE]\d+", match[3] + match[4]) or ("," in match[3] and style.decimal != ",")):
        return None
    size = size.scaleb(_power(match[2] or match[4]))
    return -size if match[1].strip() not in ("", "+") else size


def _has_power(text: str) -> bool:
    return bool(re.search("<sup>|[eE]", text))


def _with_error(value: Decimal | None, error: Decimal | None, power: int = 0) -> Quantity | None:
    if value is None or error is None or error < 0:
        return None
    return Quantity(value=float(value.scaleb(power)), uncertainty=float(error.scaleb(power)))


def _concise(match: re.Match[str], style: Style) -> Quantity | None:
    """1.234(5): the bracket is the uncertainty of the last digits. After an integer it is as often a percentage."""
    value = _number(match["concise"], style)
    places = value.as_tuple().exponent if value is not None else 0
    # Under "mean (SD)", 1.234(5) may have either meaning.
    is_clear = not places if style.bracket_is_error else style.concise and bool(places or style.concise_integers)
    if not isinstance(places, int) or not is_clear:
        return None
    error = Decimal(match["last_digits"]).scaleb(places)
    return _with_error(value, error, _power(match["concise_power"]))


def _range(match: re.Match[str], start: Decimal, style: Style) -> Quantity | None:
    end = _number(match["end"], style)
    if end is None or end == start or _has_power(match["number"]) != _has_power(match["end"]):
        return None
    if re.search(r"\d [-−–]\d", match[0]):  # Two numbers, the second of them negative.
        return None
    # Only measured values are given from high to low: 2005–06 and 12-3 are something else.
    if end < start and not all(re.search(r"[.,·]\d", match[side]) for side in ("number", "end")):
        return None
    return Quantity(kind="range", low=float(min(start, end)), high=float(max(start, end)))


def _numbers(match: re.Match[str], style: Style) -> Quantity | None:
    if match["shared"]:
        value, error = _number(match["shared"], style), _number(match["shared_error"], style)
        return _with_error(value, error, _power(match["shared_power"]))
    if match["concise"]:
        return _concise(match, style)
    value, relation = _number(match["number"], style), match["relation"]
    spread = match["error"] or match["signed_error"] or match["bracket"]
    if value is None or (relation and (spread or match["end"])) or (match["bracket"] and not style.bracket_is_error):
        return None
    if spread:
        # In 1.2 ± 0.1 × 10³ and 1.2 × 10³ ± 0.1 the power may be meant for both.
        same_scale = _has_power(match["number"]) == _has_power(spread)
        return _with_error(value, _number(spread, style)) if same_scale else None
    if match["end"]:
        return _range(match, value, style)
    if relation in _RELATIONS:
        side = "high" if relation[0] in "<≤" else "low"
        return Quantity.model_validate({"kind": "bound", "relation": _RELATIONS[relation], side: float(value)})
    return Quantity(kind="approximate" if relation else "value", value=float(value))


def _is_label(rest: str, style: Style) -> bool:
    """5h, 3g and 3ha are compounds; 5 h and 3 g are amounts."""
    return bool(re.fullmatch("[A-Za-z]|ha" if style.letter_units else " ?(?:[A-Za-z]|dm)|ha", rest))


def read_quantity(marked: str, style: Style | None = None) -> Quantity | None:
    """`marked` has no emphasis. Raised letters and stars after a number are marks, whether or not a note has them."""
    style = style or Style()
    if len(marked) > MAX_LENGTH or _ORDINAL.search(marked):
        return None
    text = " ".join(_RAISED_MARK.sub("", unescape(marked).translate(_SIGNS)).split())
    for kind, pattern in _WORDS:
        if pattern.fullmatch(text):
            return Quantity(kind=kind)
    match = _FORM.fullmatch(text) if all(character.isascii() for character in text if character.isdigit()) else None
    quantity = _numbers(match, style) if match else None
    if not match or not quantity or not match["rest"]:
        return quantity if not match or "%" not in text else None
    printed = match["rest"].strip()
    unit = read_unit(printed)
    if not unit or _is_label(match["rest"], style) or ("%" in text[: match.start("rest")] and unit.expression != "%"):
        return None
    expression = None if printed in _UNSURE_UNITS else unit.expression
    return quantity.model_copy(update={"unit": expression, "printed_unit": printed, "unit_from": "cell"})
