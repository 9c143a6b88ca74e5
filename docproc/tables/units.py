"""Printed units as expressions that pint reads.

Only symbols from a fixed vocabulary count: given free text, pint takes "mp" for a milli-unit and "cat" for another.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from docproc.document.markup import plain, unescape

_PREFIXED = {
    "g": "kmµnp",
    "L": "dmµn",
    "m": "kdcmµnp",
    "M": "mµnpf",
    "mol": "kmµnpf",
    "s": "mµnpf",
    "Hz": "kMGT",
    "Pa": "mhkMG",
    "bar": "mk",
    "J": "mkMG",
    "cal": "k",
    "eV": "mkMG",
    "V": "µmk",
    "A": "nµmk",
    "Ah": "µm",
    "W": "µmkMG",
    "Wh": "mkMG",
    "S": "µm",
    "F": "pnµm",
    "Ω": "mkM",
    "N": "µmkM",
    "T": "m",
    "Da": "k",
    "K": "m",
    "Gy": "mk",
    "Bq": "kMG",
}
_UNPREFIXED = "% ppm h min d °C °F Å atm psi mmHg rpm cP ha dB"
UNITS: dict[str, str | None] = {
    **{prefix + base: prefix + base for base, prefixes in _PREFIXED.items() for prefix in ("", *prefixes)},
    **{prefix + "l": prefix + "L" for prefix in ("", *_PREFIXED["L"])},
    **{symbol: symbol for symbol in _UNPREFIXED.split()},
    **dict.fromkeys(["hr", "hrs", "hour", "hours"], "h"),
    **dict.fromkeys(["day", "days"], "d"),
    **dict.fromkeys(["mins", "minutes"], "min"),
    **dict.fromkeys(["sec", "seconds"], "s"),
    **dict.fromkeys(["wk", "week", "weeks"], "week"),
    **dict.fromkeys(["month", "months"], "month"),
    **dict.fromkeys(["yr", "year", "years"], "year"),
    **dict.fromkeys(["°", "deg", "degree", "degrees"], "degree"),
    **dict.fromkeys(["Torr", "torr"], "torr"),
    "percent": "%",
    "‰": "permille",
    "ohm": "Ω",
    "Kg": "kg",
    "Kcal": "kcal",
    "mole": "mol",
    "mcg": "µg",
    "ul": "µL",
    **{"u" + base: "µ" + base for base in ("g", "M", "L", "m", "mol")},
    **dict.fromkeys(["equiv", "eq", "mEq", "ppb", "U", "mU", "IU", "CFU", "cfu", "HV", "HRC", "cells", "bp", "kb"]),
}
"""By printed symbol. None is for a unit that pint does not have."""


def _naming(words: str, symbols: str = "") -> re.Pattern[str]:
    """Finds one of the words, or one of the symbols, which may have a usual index on the line: "Voc", "Tg"."""
    index = "(?<!m)(?:oc|ox|red(?:ox)?|p[ac]|corr|max|min|onset|[gmcdrR])"
    return re.compile(f"(?i:{words})" + (rf"|(?<![A-Za-z])[{symbols}](?:{index})?(?![A-Za-z])" if symbols else ""))


_TIME = _naming(r"time|\bage\b|duration|period|life|delay|latency|interval|\bstay|follow|survival|incubat", "tTτ")
_VOLUME = _naming(r"\bvol", "Vv")
_NEEDS_WORD = {
    "A": _naming("current"),
    "N": _naming("force|(?<!viral )load"),
    "J": _naming(r"energy|work\b|heat"),
    "S": _naming("conducta|conductiv"),
    "T": _naming("field|flux"),
    "F": _naming("capacit"),
    "U": _naming("activit"),
    "K": _naming(r"temp|point|\b[mb]\.? ?p\b", "TθΘ"),
    "V": _naming(r"volt|potential|bias|window|\bOC[VP]\b|\bvs\b", "EUVηφ"),
    "W": _naming("power|output|lamp|microwave|load|heat", "PQ"),
    "m": _naming(
        "length|height|depth|dist|width|thick|diam|radius|altitude|elevation|size|span|level|stature|spacing",
        "LlHhDdRrWwxyzλ",
    ),
    "s": _TIME,
    "d": _TIME,
    "l": _naming("volume"),
    "L": _VOLUME,
}
"""On their own, these letters are more often a label, a symbol, a state or a count."""
_RULED_OUT_BY = {
    "M": _naming(r"sex|gender|male|\bmean\W*$|median\W*$|metal|\bage\b|group|model|mass|weight|score"),
    "m": _naming("δ"),
    "h": _naming("panel|slope|thick|height|coefficient"),
    "h<sup>2</sup>": _naming("heritab"),
    "g": re.compile(
        r"(?i:speed|accelerat|centrif|hedges|panel|compound\W*$)|[Δ∆] ?[HGS]|S°"
        r"|\b(?:(?:[A-Z][a-z]?)+ \d ?[A-Za-z\d ]{0,6}|(?:[A-Z][a-z]){2}|[A-Z][a-z][A-Z]{1,2}|[A-Z]{1,2}[A-Z][a-z]) *$"
    ),
}
"""These are units unless the name says otherwise. After a formula, (g) may be the state."""
_AFTER_SLASH = (
    (re.compile("[mµn]?s|min|h|d|week|month|year"), _TIME),
    (re.compile("[kmµn]?g"), _naming(r"mass|weight|\bwt|amount|dose", "mWw")),
    (re.compile(r"[dmµ]?L|[dcm]?m\^3"), _VOLUME),
    (re.compile(r"ha|[kcm]?m\^2"), _naming("area|surface|section", "ASσ")),
)
"""The slash of "Time/h" parts a quantity from its unit, and that of "Cases/year" means "per"."""
_LETTER_QUOTIENT = re.compile(r"g/[Llghdsm]|[mLl]/[shd]|L/g|V/[msK]|A/[mgW]|[FSN]/m|F/g|[JW]/[gmK]|J/s|K/[shW]|U/[Llg]")
"""Other pairs of letters are ratios, such as S/N and M/F."""
_RESPELLINGS = tuple(
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"°\s|(?:<sup>[oO0]</sup>\s?|\bo|\bdeg(?:rees?|\.)? ?)(?=C\b)", "°"),
        ("°K", "K"),
        ("mm Hg", "mmHg"),
        (" per ", "/"),
        (r"(?<=/)([cmk]?m)([23])\b|\b([cmk]?m)([23])(?=/)", r"\1\3<sup>\2\4</sup>"),
        (r"\bcm-1\b", "cm<sup>-1</sup>"),
        (r"\b(mAh|Wh|m?S|mA|m?W|k?J|kcal)(k?g|cm|mol)(?=<sup>-)", r"\1 \2"),
        (r"\bWm(?=<sup>-)", "W m"),
        (r"(?<=W)/\s?\(?mK(<sup>2</sup>)?\)?$", r"/m/K\1"),
        (r"(?<=W)[\s·⋅]mK(?=<sup>-)", " m<sup>-1</sup> K"),
    )
)
_UNSURE = re.compile(
    r"(?<!<)/.*<sup>-"  # A slash and a negative power: kJ/mol⁻¹.
    r"|\bms<sup>-"  # Per millisecond, or metres per second.
    r"|^A<sup>"  # An Å that lost its ring.
    r"|^m<sup>-1</sup>\W*(?:s|cm|min)<sup>-1"  # An M set as a small capital.
    r"|/\s?[dmµ]?[Ll][\s·⋅∙•*.]+(?:h|min|d|s)"  # The time multiplies an exposure and divides a rate.
    r"|^[kmµn]?(?:g|mol) [NKSFWV](?:/| .*<sup>-)"  # An element: kg N/ha.
    r"|g ?%"
)
"""Units that have no one expression."""

_LOOKALIKES = str.maketrans({"μ": "µ", "Ω": "Ω", "Å": "Å", "−": "-", "–": "-", "º": "°", "˚": "°", "◦": "°", "℃": "°C"})
_SHARE = re.compile(
    r"(?i)(?:wt|at|mol|vol|mass|area|w/w|v/v|w/v)\.?[ -]?%|% ?,? ?\(?(?:wt|at|mol|vol|w/w|v/v|w/v|ee)\.?\)?"
)
_TERM = re.compile(
    r"(/)?\s?(100 ?)?(°[CF]|[A-Za-zµΩÅ]+|[%‰°])(?:\.?<sup>(-?\d(?:\.\d|/\d)?)</sup>|\^(-?\d))?[\s·⋅∙•*.]*"
)
_POWER = r"10<sup>([-+−–]?\d{1,2})</sup>"
_LEADING_POWER = re.compile(rf"([×x]\s?)?{_POWER}\s?")
_BRACKETED = re.compile(r"\(((?:[^()]|\([^()]*\))*)\)|\[([^\[\]]*)\]")
_CONCENTRATION = re.compile(r"\b(?:[ICEGL][CID]50|K ?[midDM]\b|MIC|[Cc]onc)|^\[\w+\]")
_TRANSFORMED = re.compile(
    r"\b(?:[Ll]og(?![a-z]{2})|LOG\b|[Ll]n ?[kK]\b|ln\b|lg\b|sqrt|p(?:[ICEGL][CID]50|MIC|[AD]2|K))|√"
)
_COUPLING = re.compile(r"(?<=[(\[ ])J(?:<sub>\w+</sub>)?(?: in |, ?|/| )Hz(?=[)\],;])")
COUNT_AND_SHARE = re.compile(r"(?:\b(?:n|[Nn]o\.?|[Nn]umber)|(?:, |/)N)\s?[(\[]%[)\]]")
_PER = re.compile(r"(?:[$€£]|\d\s?[A-Za-zµμ]*|\b[a-zA-Z][a-z]+[^\Wsuia]s|USD|EUR)$")
"""Before a slash that means "per": a price, an amount or a plural."""
_OTHER_POWER = re.compile(
    r"(?:[×*]|(?<![A-Za-z])x)\s?10(?:0+|[-−–]?\d|[-−–]\d\d)\b|[(\[/]10[-−–][1-9]\b|10(?:\^|[⁻⁰¹²³⁴-⁹]|<sup> )"
    r"|[(\[]1?[eE][-−+]\d|[(\[](?:in )?1,?000s?[)\]]|(?i:\b(?:thousands|[mb]illions)\b|[(\[](?:thousand|[mb]illion)\b)"
)
_TRAILING = re.compile(r"(?:,\s?|\s?/\s?|\sin\s)")


class Unit(NamedTuple):
    printed: str
    expression: str | None
    power: int = 0
    """Of the ten that a heading puts before it."""


def read_unit(marked: str) -> Unit | None:
    """The whole text as a unit, such as "mA h g<sup>−1</sup>"."""
    text = marked.translate(_LOOKALIKES).strip()
    for pattern, spelling in _RESPELLINGS:
        text = pattern.sub(spelling, text)
    if re.fullmatch("[A-Za-z]/[A-Za-z]", text) and not _LETTER_QUOTIENT.fullmatch(text):
        return None
    if _SHARE.fullmatch(text):
        return Unit(marked, "%")
    text = re.sub(r"/\s?\(([^()/]*)\)$", lambda match: "/" + "/".join(re.split(r"[\s·⋅]+", match[1])), text)
    terms: list[tuple[str | None, float]] = []
    position, dividing = int(text.startswith("1/")), False
    while position < len(text):
        match = _TERM.match(text, position)
        if not match or match[3] not in UNITS or (match[1] and not position) or (match[2] and not terms):
            return None
        if terms and "°" in match[3] + text[position - 1] and not match[1] and text[position - 1] not in " ·⋅":
            return None  # h° and ΔG° are symbols.
        dividing = dividing or bool(match[1])
        top, _, bottom = (match[4] or match[5] or "1").partition("/")
        symbol = UNITS[match[3]]
        if match[2]:
            symbol = {"g": "hg", "mL": "dL"}.get(symbol or "")
        terms.append((symbol, float(top) / float(bottom or 1) * (-1 if dividing else 1)))
        position = match.end()
    return Unit(marked, None if _UNSURE.search(text) else _expression(terms)) if terms else None


def _expression(terms: list[tuple[str | None, float]]) -> str | None:
    if not all(symbol for symbol, _ in terms):
        return None
    above = [symbol if power == 1 else f"{symbol}^{power:g}" for symbol, power in terms if power > 0]
    if not above:
        return "*".join(f"{symbol}^{power:g}" for symbol, power in terms)
    below = [f"/{symbol}" if power == -1 else f"/{symbol}^{-power:g}" for symbol, power in terms if power < 0]
    return "*".join(map(str, above)) + "".join(below)


def _scaled_unit(text: str) -> Unit | None:
    """As `read_unit`, after a power of ten. With "×" and no unit, the power may have been applied either way."""
    power = _LEADING_POWER.match(text)
    if not power:
        return read_unit(text)
    rest = text[power.end() :]
    unit = read_unit("1" * rest.startswith("/") + rest) if rest else None if power[1] else Unit("", None)
    return unit._replace(printed=rest, power=int(power[2].translate(_LOOKALIKES))) if unit else None


def _qualified_unit(text: str) -> Unit | None:
    """As in "mg/g dry weight". In "µmol/min mg protein" the words hold more of the unit."""
    match = re.fullmatch(r"(\S*/100 ?(?:g|m[Ll])|\S*[/%]\S*) (?:of )?([A-Za-z ]{2,})", text)
    unit = match and read_unit(match[1])
    if not match or not unit:
        return None
    is_whole = not any(word == "per" or word in UNITS for word in match[2].split())
    return Unit(text, unit.expression if is_whole else None)


def _words(marked: str) -> str:
    """Plain text in which an index stands apart from its symbol."""
    return plain(marked.replace("<sub>", " <sub>"))


def _fits(name: str, printed: str) -> bool:
    """Whether something that is so named may have this unit."""
    needed, against = _NEEDS_WORD.get(printed), _RULED_OUT_BY.get(printed)
    return bool(not needed or needed.search(_words(name))) and not (against and against.search(_words(name)))


def bracketed_units(marked: str) -> list[Unit]:
    """Also those among other things in a bracket, as in "(µM, n = 3)" and "(mg/g dry weight)"."""
    units = []
    for match in _BRACKETED.finditer(marked):
        inside, after = match[1] or match[2] or "", marked[match.end() :]
        if re.search(r"\bmin\W+max\b|^M ?(?:±|, ?SD)", inside):
            continue
        # The unit goes on outside the brackets of "(min)⁻¹" and "(mg)/day".
        goes_on = re.match(r"<sup>[-−–]?\d[^<]*</sup>|(?:\s?/| per )[^(\[]*$", after)
        for part in re.split(r"[,;] | in ", inside):
            part = re.sub(r"\s?±.*", "", part.strip().removeprefix("in "))
            unit = _scaled_unit(part) or _qualified_unit(part)
            if unit and _fits(marked[: match.start()] + after, part):
                units.append(Unit(match[0] + goes_on[0], None, unit.power) if goes_on and part != "%" else unit)
    return units


def as_named(unit: Unit, name: str) -> Unit:
    """Without its expression if the name shows that the values are not in this unit, as a logarithm's are not."""
    text = plain(name)
    # Some publishers set the M of µM as a small capital, which their files give as m.
    is_molar = unit.expression in ("mm", "µm", "nm", "pm") and _CONCENTRATION.search(text)
    is_inverted = re.match(r"10*/", text) and not re.search("[-/]", unit.expression or "")
    return unit._replace(expression=None) if is_molar or is_inverted or _TRANSFORMED.search(text) else unit


@lru_cache(maxsize=4096)
def heading_unit(marked: str) -> Unit | None:
    """The unit that a heading or a row's label gives: "Yield (%)", "T/K", "Time, h", "% inhibition"."""
    unit = _heading_unit(_COUPLING.sub("", marked) if "δ" in marked else marked)
    if not unit or (unit.expression == "%" and COUNT_AND_SHARE.search(plain(marked))):
        return None
    # In "% inhibition (µM)" the unit is that of the dose.
    return None if marked.startswith("% ") and unit.expression != "%" else as_named(unit, marked)


def _trailing_unit(before: str, separator: str, rest: str) -> Unit | None:
    unit = _scaled_unit(rest)
    if not unit or before.endswith("<") or not _fits(before, rest) or _is_ratio(before, rest):
        return None
    if "/" not in separator:
        return unit
    # In "200 µg/well" and "Copies/mL" the slash is no divider between a quantity and its unit.
    if _PER.search(before) or (read_unit(before.rpartition(" ")[2]) and len(before) > 1):
        return None
    needed = next((name for units, name in _AFTER_SLASH if units.fullmatch(unit.expression or "")), None)
    return unit if not needed or needed.search(_words(before)) else None


def _heading_unit(marked: str) -> Unit | None:
    if units := bracketed_units(marked):
        return units[0] if len({unit.expression for unit in units}) == 1 else None
    if (len(plain(marked)) > 1 or marked == "%") and (whole := read_unit(marked)) and not _is_symbol(marked):
        return whole
    if re.match("[kmµμ]?g/", marked) and (whole := _qualified_unit(marked)):
        return whole
    for separator in _TRAILING.finditer(marked):
        if unit := _trailing_unit(marked[: separator.start()], separator[0], marked[separator.end() :]):
            return unit
    last = marked.rpartition(" ")[2]
    if (
        re.search("[^<]/|<sup>|^pp[mb]$", last)
        and last != marked
        and (unit := read_unit(last))
        and not _is_amount(marked, last)
    ):
        return unit
    text = unescape(marked)
    if re.search(r"^%|(?<![\d\s])\s?%$|\b(?i:percent(?:age)?)\b(?! ?(?i:point))", text) and not re.search(
        r"\d\s?%|(?:^|[\s(])[\d.]+\s?(?:wt|mol|at|vol)\.?\s?%", text
    ):
        return Unit("%", "%")
    return None


def _is_amount(marked: str, unit: str) -> bool:
    """In "200 µg/mL" the unit belongs to the dose, and not to the values under it."""
    before = plain(marked.removesuffix(unit)).strip()
    return before[-1:].isdigit() or read_unit(before.rpartition(" ")[2]) is not None or bool(re.fullmatch("./.", unit))


def _is_symbol(marked: str) -> bool:
    """Whether a heading that is nothing but a unit may as well be a name: an element, "Year", "min"."""
    if re.match(r"T/|[A-Za-z]/(?:Å|Hz)|[dhlL]/[cmµμn]?m$|m/[km]?g$|V/(?:m[Ll]|[cd]m<sup>3)|M/k?g|1/[A-Z]$", marked):
        return True
    return marked.isalpha() and marked.isascii() and marked not in ("ppm", "ppb", "mg", "kg", "nM", "mM", "nm", "mm")


def _is_ratio(before: str, rest: str) -> bool:
    return len(before + rest) == 2 and rest.isascii() and before + rest not in ("TK", "th", "ts", "td", "EV", "mg")


def has_loose_power(marked: str) -> bool:
    """Whether a heading has a power of ten outside its unit. Authors mean "k × 10³" both ways."""
    unit = heading_unit(marked)
    return len(re.findall(_POWER, marked)) > bool(unit and unit.power) or bool(_OTHER_POWER.search(marked))
