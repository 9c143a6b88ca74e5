"""Chemical formulas and equations, compared by their atoms and charges."""

import re
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from docproc.bench.graders.cleaning import typed
from docproc.bench.problem import Answer

MAX_FORMULA_CHARACTERS = 200
ELEMENT_COUNT = 118

_STATE = re.compile(r"\s?_?\{?\((?:s|l|g|aq|cr)\.?\)\}?|\s?[↑↓]")
_COUNT = r"\d+(?:\.\d+)?"
_TOKEN = re.compile(rf"(?P<open>[(\[{{])|(?:(?P<symbol>[A-Z][a-z]?)|[)\]}}])(?P<count>{_COUNT})?|[-=≡#](?=[A-Z(])")
_MARKED_CHARGE = re.compile(r"(?:\s?\^\s?[({]?|\s|\()(\d?)([-+])(\d?)[)}]?$|()([-+])(\d)$")
_ARROW = re.compile(r"<?(?:--?|==?)>|[→⟶⇌⇄↔]")
_COEFFICIENT = re.compile(r"\(?(\d+/[1-9]\d*|\d*\.?\d+)\)?\s?\*?\s?(?=[A-Z(\[e])")
_FRACTIONS = str.maketrans({"½": "1/2", "⅓": "1/3", "¼": "1/4", "¾": "3/4"})


class Species(NamedTuple):
    atoms: frozenset[tuple[str, Fraction]]
    charge: int


@cache
def element_symbols() -> dict[str, str]:
    """By the element's name."""
    from rdkit import Chem

    table = Chem.GetPeriodicTable()
    return {table.GetElementName(number): table.GetElementSymbol(number) for number in range(1, ELEMENT_COUNT + 1)}


@cache
def _elements() -> frozenset[str]:
    return frozenset(["D", *element_symbols().values()])


def _unit_atoms(text: str) -> dict[str, Fraction] | None:
    stack: list[dict[str, Fraction]] = [{}]
    position = 0
    while position < len(text):
        token = _TOKEN.match(text, position)
        if not token or (token["symbol"] and token["symbol"] not in _elements()):
            return None
        position = token.end()
        if token["open"]:
            stack.append({})
        elif token["symbol"] or token[0][0] in ")]}":
            group = {token["symbol"]: Fraction(1)} if token["symbol"] else stack.pop()
            if not stack:
                return None
            for symbol, count in group.items():
                stack[-1][symbol] = stack[-1].get(symbol, 0) + count * Fraction(token["count"] or 1)
    return stack[0] if len(stack) == 1 and stack[0] else None


def _atoms(text: str) -> frozenset[tuple[str, Fraction]] | None:
    """A full stop before water is a hydrate's dot, and elsewhere a decimal point."""
    total: dict[str, Fraction] = {}
    dot = r"\s?[·*]\s?" if re.search("[·*]", text) else r"\s?\.\s?(?=\d*\s?H2O$|[A-Z])"
    for unit in re.split(dot, text):
        lead = _COEFFICIENT.match(unit) if total else None
        atoms = _unit_atoms(unit[lead.end() if lead else 0 :].replace(" ", ""))
        if atoms is None:
            return None
        for symbol, count in atoms.items():
            total[symbol] = total.get(symbol, 0) + count * Fraction(lead[1] if lead else 1)
    return frozenset(total.items())


def _charge_readings(text: str) -> list[tuple[str, int]]:
    """The likelier first. Typed flat, the digit in Fe3+ is a charge, in NH4+ a count, and in SO42- one of each."""
    if match := _MARKED_CHARGE.search(text):
        sign, size = match[2] or match[5], match[1] or match[3] or match[6] or 1
        return [(text[: match.start()], int(f"{sign}{size}"))]
    match = re.search(r"(\d*)(\++|-+)$", text)
    if not match:
        return [(text, 0)]
    body, digits, signs = text[: match.start()], match[1], match[2]
    as_count = (body + digits, int(f"{signs[0]}{len(signs)}"))
    if not digits or len(signs) > 1:
        return [as_count]
    as_charge = (body + digits[:-1], int(signs + digits[-1]))
    if len(digits) == 1:
        return [as_charge] if body.endswith("]") or re.fullmatch("[A-Z][a-z]?", body) else [as_count]
    return [as_charge, as_count] if digits[-1] in "234" and digits[:-1] != "1" else [as_count]


def _species(text: str) -> list[Species]:
    text = _STATE.sub("", text).strip()
    if len(text) > MAX_FORMULA_CHARACTERS:
        return []
    if re.fullmatch(r"e\^?\{?-?\}?", text):
        return [Species(frozenset(), -1)]
    return [Species(atoms, charge) for body, charge in _charge_readings(text) if (atoms := _atoms(body))]


def same_formula(key: Answer, given: str) -> bool:
    """C2H5OH is C2H6O: a formula cannot tell isomers apart."""
    wanted = _species(typed(str(key.value)))
    if not wanted:
        raise ValueError(f"{key.value!r} is not a chemical formula")
    text = typed(given)
    if readings := _species(text):
        return wanted[0] in readings
    words = [word.strip(",;:.") for word in text.split()]
    words = [
        word[1:-1] if re.fullmatch(r"\([^()]*\)", word) else word for word in words if word not in ("I", "In", "As")
    ]
    offered = [readings for word in words if (readings := _species(word))]
    return bool(offered) and all(wanted[0] in readings for readings in offered)


def _terms(side: str) -> list[str]:
    """A plus sign joins terms unless it ends an ion."""
    return re.split(
        r"\s\+\s?(?=[\w(\[])|(?<![\^{])\+\s?(?=[A-Z\[e]|\((?![slga][q)])|\d+[\d./]*\s?[A-Z(\[e])", side.strip()
    )


def _side(text: str) -> dict[Species, Fraction] | None:
    amounts: dict[Species, Fraction] = {}
    for term in map(str.strip, _terms(text)):
        lead = _COEFFICIENT.match(term)
        readings = _species(term[lead.end() if lead else 0 :])
        if not readings or (lead and not Fraction(lead[1])):
            return None
        amounts[readings[0]] = amounts.get(readings[0], 0) + Fraction(lead[1] if lead else 1)
    return amounts


def _equation(text: str) -> list[dict[Species, Fraction]] | None:
    """Both sides, scaled so that the reactants' coefficients add up to 1."""
    text = re.sub(r"^.*(?::| is) ", "", typed(text.translate(_FRACTIONS)))
    text = re.sub(r"(?<!\^)(?=\{\d?[-+]\})", "^", text)
    sides = [_side(side) for side in (_ARROW.split(text) if _ARROW.search(text) else text.split("="))]
    if len(sides) != 2 or not sides[0] or not sides[1]:
        return None
    scale = sum(sides[0].values())
    return [{species: count / scale for species, count in side.items()} for side in (sides[0], sides[1])]


def same_equation(key: Answer, given: str) -> bool:
    """In any order and at any scale, with or without states. The direction counts."""
    wanted = _equation(str(key.value))
    if wanted is None:
        raise ValueError(f"{key.value!r} is not a chemical equation")
    return _equation(given) == wanted
