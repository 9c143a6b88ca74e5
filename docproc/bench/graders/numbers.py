"""Numbers with units and a tolerance."""

import math
import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

from docproc.bench.graders.cleaning import typed
from docproc.bench.problem import Answer

DEFAULT_TOLERANCE_SHARE = 0.01
ROUNDING_SHARE = 1e-9
MAX_UNIT_WORDS = 6
MAX_UNIT_CHARACTERS = 60
MAX_NUMBERS = 40
MAX_PREDICTION = 1e100

_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_DIGITS = r"(?:[1-9]\d{0,2}(?:[, ]\d{3})+(?!\d)(?:\.\d+)?|\d+(?:[.,]\d+)?|\.\d+)"
_POWER = r"10\s?\^\s?[({]?\s?(?P<%s>[-+]?\d{1,3})[)}]?"
_NUMBER = re.compile(
    rf"(?<![\w.^{{/)])(?<![\^{{(A-Za-z]-(?=\d\)))(?<![\^{{A-Za-z]-)(?<!\^\()(?P<relation>[<>≤≥]=?\s?)?"
    rf"(?P<sign>(?<![\d%])[-+]\s?)?(?:{_POWER % 'bare'}|(?P<digits>{_DIGITS})(?:\s?/\s?(?P<below>[1-9]\d*)(?![\d.]))?"
    rf"(?:[eE](?P<e>[-+]?\d{{1,3}})|\s?[×xX*·]\s?{_POWER % 'power'})?)"
)
_ERROR = re.compile(rf"\s?(?:±|\+/-)\s?{_DIGITS}")
_ERROR_WITH_UNIT = re.compile(rf"(?<=\d)\s?(?P<unit>[^\d\s±][^±]{{0,20}}?){_ERROR.pattern}\s?(?P=unit)(?!\w)")
_CONDITION = re.compile(r"(?:,| at| for| when| with) \w+ ?=[^=]*$")
_JOINER = re.compile(r"\s?(?:-|to|or|and|,|;|, or|, and)\s?")
_RELATION_WORDS = (
    (r"(?i)\b(?:less|lower|fewer) than |\bbelow |\bunder ", "<"),
    (r"(?i)\b(?:more|greater|higher) than |\babove |\bover |\bnot ", ">"),
    (r"(?i)\bat least |>=", "≥"),
    (r"(?i)\bat most |<=", "≤"),
    (r"(?i)\b(?:minus|negative) ", "-"),
)
_UNIT_SPELLINGS = (
    (r"(?i)(?:°|deg(?:rees?)?\.?)\s?(?:C|celsius|centigrade)\b|\bcelsius\b", "degC"),
    (r"(?i)(?:°|deg(?:rees?)?\.?)\s?(?:F|fahrenheit)\b|\bfahrenheit\b", "degF"),
    (r"(?i)°\s?K\b|\bkelvins?\b", "K"),
    (r"(?i)\b(?:wt|mol|at|vol)\.?[ -]?%|%|\bper ?cent\b", " percent "),
    (r"°", "degree"),
    (r"\^\s?[({]?([-+]?\d(?:\.\d)?)[)}]?", r"^\1"),
    (r"(?<=[A-Za-zÅ])(-?[1-4])(?![\w.])", r"^\1"),
    (r"(?<=[\w)])\s?[·.]\s?(?=[A-Za-zµ])", "*"),
    (r"\bhrs\b", "h"),
    (r"\bmins\b", "min"),
    (r"\bTorr\b", "torr"),
)
_NOT_UNITS = {"a", "an", "are", "as", "at", "in", "is", "of", "to", "and", "or", "for", "per", "points", "point", "pi"}
"""pint would take most of these for units: "as" is an attosecond."""


class Amount(NamedTuple):
    value: float
    unit: Any
    """A pint unit, or None."""
    rest: str
    """The text after the number."""
    relation: str


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry(on_redefinition="ignore")
    registry.define("equivalent = [equivalent] = equiv = eq")
    registry.define("ppb = 1e-9")
    return registry


@lru_cache(maxsize=4096)
def _unit(text: str) -> Any:
    """The longest run of words at the start of `text` that is a unit."""
    for pattern, replacement in _UNIT_SPELLINGS:
        text = re.sub(pattern, replacement, text)
    words = re.split(r"[,;:=]|\s\((?![^()]*\)$)|(?<!/)\s\(|\.(?!\d)", text.lstrip(" )"))[0].split()[:MAX_UNIT_WORDS]
    for count in range(len(words), 0, -1):
        candidate = " ".join(words[:count])
        candidate = candidate.removesuffix(")") if "(" not in candidate else candidate
        # pint evaluates what it parses, so only symbols with small powers are handed to it.
        safe = re.fullmatch(r"(?:[^\W\d]|[ /()]|\*(?!\*)|\^[-+]?\d(?:\.\d)?(?![\d^]))+", candidate)
        if safe and not _NOT_UNITS & {*words[:count]} - {"per"} and words[count - 1] != "per":
            candidate = re.sub(r"/\s?([^/()]+[ *][^/()]+)$", r"/(\1)", candidate.replace(" per ", "/"))
            try:
                return _registry().parse_units(re.sub(r"^(?:per |/)", "1/", candidate))
            except Exception:  # pint's parser raises a dozen unrelated types.
                continue
    return None


def _value(match: re.Match[str]) -> float:
    digits = match["digits"] or "1"
    grouped = re.fullmatch(r"[1-9]\d{0,2}(?:[, ]\d{3})+(?:\.\d+)?", digits)
    digits = re.sub("[, ]", "", digits) if grouped else digits.replace(",", ".")
    size = float(f"{digits}e{match['bare'] or match['e'] or match['power'] or 0}") / float(match["below"] or 1)
    return -size if (match["sign"] or "").startswith("-") else size


@lru_cache(maxsize=1024)
def amounts(text: str) -> list[Amount]:
    """In "5 or 6 nM" both have the unit. Of a calculation, only what follows the last equals sign counts."""
    text = _ERROR.sub("", _ERROR_WITH_UNIT.sub(r" \g<unit>", typed(text)))
    for pattern, replacement in _RELATION_WORDS:
        text = re.sub(pattern, replacement, text)
    if not re.search(r"\d", text):
        text = re.sub(
            rf"\b(?:{_WORDS.replace(' ', '|')})\b", lambda match: str(_WORDS.split().index(match[0])), text.lower()
        )
    if not re.search(r"\bor\b", text):
        pieces = re.split(r"[=≈](?![^()]*\))", text)
        text = next((piece for piece in reversed(pieces) if re.search(r"\d", piece)), "")
    text = re.sub(r"^\s?\((.*\d)\)(?=\s?[×x*])", r"\1", text)
    matches = list(_NUMBER.finditer(text))
    if len(matches) > MAX_NUMBERS:
        return []
    found: list[Amount] = []
    for match, end in reversed(list(zip(matches, [*(m.start() for m in matches[1:]), len(text)], strict=False))):
        rest = text[match.end() : end]
        unit = found[0].unit if found and _JOINER.fullmatch(rest) else _unit(rest[:MAX_UNIT_CHARACTERS])
        is_label = unit is None and re.match(r"[a-z]\b", rest)
        if not is_label:
            found.insert(0, Amount(_value(match), unit, rest.strip(), (match["relation"] or "").strip()))
    return found


def _in_unit_of(wanted: Amount, amount: Amount) -> float | None:
    """None for another kind of quantity."""
    import pint

    if amount.unit == wanted.unit:
        return amount.value
    registry, unit = _registry(), amount.unit
    if unit == registry.coulomb and wanted.unit is not None and wanted.unit.is_compatible_with("K"):
        unit = registry.degC
    try:
        return float(registry.Quantity(amount.value, unit or "").to(wanted.unit or "").magnitude)
    except (pint.PintError, ArithmeticError):
        return None


def _allowance(key: Answer, wanted: Amount) -> float:
    """A count is exact unless the key gives a tolerance."""
    stated = key.tolerance is not None or key.absolute_tolerance is not None
    is_count = wanted.unit is None and re.fullmatch(r"[-+]?\d+", typed(str(key.value)))
    share = key.tolerance or 0.0 if stated or is_count else DEFAULT_TOLERANCE_SHARE
    return max(share * abs(wanted.value), key.absolute_tolerance or 0.0) + ROUNDING_SHARE * abs(wanted.value)


def _nearer_reading(wanted: Amount, amount: Amount) -> float:
    """As it stands or converted, since 84% may answer a key of 84 or of 0.84."""
    converted = _in_unit_of(wanted, amount)
    return min(
        amount.value, amount.value if converted is None else converted, key=lambda each: abs(each - wanted.value)
    )


def _candidates(key: Answer, wanted: Amount, given: list[Amount]) -> list[tuple[float, str]]:
    """Those of the given amounts that are the kind of quantity asked for, in the key's unit."""
    if key.any_unit:
        return [(_nearer_reading(wanted, each), each.relation) for each in given]
    if wanted.unit is None and wanted.rest:
        bare = [each for each in given if key.unit_optional and not each.rest]
        given = [each for each in given if each.rest.lower().startswith(wanted.rest.lower())] or bare
        return [(each.value, each.relation) for each in given]
    with_units = [each for each in given if each.unit is not None or wanted.unit is None]
    found = [(value, each.relation) for each in with_units if (value := _in_unit_of(wanted, each)) is not None]
    if not with_units and key.unit_optional:
        return [(each.value, each.relation) for each in given]
    return found


def key_amount(key: Answer) -> Amount:
    keys = amounts(str(key.value))
    if len(keys) != 1 or not math.isfinite(keys[0].value):
        raise ValueError(f"{key.value!r} is not one number")
    return keys[0]


def predicted(key: Answer, given: str) -> float | None:
    """The one number that was given, or that stands in angle brackets. A bare one is in the key's unit."""
    bracketed = re.findall(r"<(-?[\d.,]+[^<>]{0,12})>", given)
    optional = key.model_copy(update={"unit_optional": True})
    # The 3 of "3 examples" counts something else.
    offered = [
        each for each in amounts(bracketed[-1] if bracketed else given) if each.unit or not each.rest[:1].isalpha()
    ]
    found = set(_candidates(optional, key_amount(key), offered))
    value, relation = found.pop() if len(found) == 1 else (math.nan, "")
    return value if abs(value) < MAX_PREDICTION and not relation else None


def score_estimate(key: Answer, given: str) -> float:
    """1 without an error, falling evenly to 0 at the tolerance."""
    true = key_amount(key).value
    reach = max((key.tolerance or 0) * abs(true), key.absolute_tolerance or 0)
    if not reach:
        raise ValueError("an estimate needs a tolerance: the error at which it earns nothing")
    value = predicted(key, given)
    return 0.0 if value is None else max(0.0, round(1 - abs(value - true) / reach, 9))


def same_number(key: Answer, given: str) -> bool:
    """Every amount of the right kind must agree, so that listing several wins nothing."""
    wanted = key_amount(key)
    allowance = _allowance(key, wanted)
    # What follows in brackets after a bare number is working: "7 (3 + 4)".
    head = re.split(r"\s\((?!or\b)|, (?:because|since|as)\b|\s(?:because|since)\b", typed(given))[0]
    found = _candidates(key, wanted, amounts(head)) if wanted.unit is None else []
    found = found or _candidates(key, wanted, amounts(given))
    # The equals sign of "2 mM at pH = 7" ends no calculation.
    found = found or _candidates(key, wanted, amounts(_CONDITION.sub("", typed(given))))
    return bool(found) and all(
        abs(value - wanted.value) <= allowance and relation == wanted.relation for value, relation in found
    )
