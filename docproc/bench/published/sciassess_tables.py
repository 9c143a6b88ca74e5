"""SciAssess's recall of a table's values."""

import csv
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from statistics import fmean

from docproc.bench.graders.collections import MAX_ITEMS, best_pairing
from docproc.bench.graders.formulas import element_symbols
from docproc.bench.problem import Part

MIN_COMMAS = 4
DUMMIES = 15
DUMMY_SIMILARITY = 0.9

_MEASURES = ("pIC50", "IC50", "EC50", "TC50", "GI50", "Ki", "Kd", "Kb", "pKb")
_MISSING_WORDS = {"nd", "not determined", "not tested", "inactive", "n/a", "nan", "na", "n.a."}
_EMPTY = {"", "nan", "NaN", "NA", "N/A", "n/a", "None", "null", "NULL"}
_NANOMOLAR = {"nM": 1, "uM": 1e3, "µM": 1e3, "μM": 1e3, "mM": 1e6, "%": 1}
_AMOUNT = re.compile(rf"\s*([<>]?)\s*(\d*\.?\d+)\s*({'|'.join(_NANOMOLAR)})\s*")

Name = tuple[str, ...]


def _number(text: str) -> float | None:
    return float(text) if re.fullmatch(r"\s*[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?\s*", text) else None


def _as_numbers(wanted: str, given: str) -> float | None:
    first, second = _number(wanted), _number(given)
    return None if first is None or second is None else float(abs(first - second) <= 0.01 + 0.01 * abs(second))


def _as_texts(wanted: str, given: str) -> float:
    from rapidfuzz.distance import Levenshtein

    short, long = sorted((wanted.lower(), given.lower()), key=len)
    return 1.0 if long.startswith(short) or long.endswith(short) else Levenshtein.normalized_similarity(short, long)


@lru_cache(maxsize=4096)
def _cleaned(name: str) -> str:
    name = re.sub(r"[^\w\s%.()-]", "", name).strip()
    words = ({"Aluminum": "Al", "Aluminium": "Al"} | element_symbols()).get(name, name).split()
    return "" if name.startswith("Unnamed") else " ".join(sorted(words, key=_MEASURES.__contains__))


def _name_similarity(wanted: Name, given: Name) -> float:
    first, second = (_cleaned(next(filter(None, reversed(name)), "")) for name in (wanted, given))
    if not first or not second:
        return 0.0
    return close if (close := _as_numbers(first, second)) is not None else _as_texts(first, second)


def _renamed(wanted: Sequence[Name], given: Sequence[Name]) -> list[Name]:
    """`given`, each with its partner's last part. Dummies take those that fit badly, as far as they last."""

    def last(name: Name) -> Name:
        return (next(filter(None, reversed(name)), ""),)

    first, second = (list(dict.fromkeys(map(last, names))) for names in (wanted, given))
    size = max(len(first), len(second)) + DUMMIES
    scores = [
        [
            _name_similarity(first[row], second[column])
            if row < len(first) and column < len(second)
            else DUMMY_SIMILARITY
            if row < len(first) or column < len(second)
            else 1.0
            for column in range(size)
        ]
        for row in range(size)
    ]
    pairs = {second[b][0]: first[a][0] for a, b in best_pairing(scores) if a < len(first) and b < len(second)}
    # Where names tie, as 5 and 5a do, an equal name keeps its place.
    pairs = {old: new for old, new in pairs.items() if (old,) not in first and (new,) not in second}
    return [tuple(pairs.get(each, each) if (each,) == last(name) else each for each in name) for name in given]


def _reduced(text: str) -> object:
    text = text.lower().replace("<", "").replace(">", "").strip()
    if text in ("", "/") or "na" in text or "n/a" in text:
        return (0.0,)
    numbers = [round(float(each), 3) for each in re.findall(r"\d*\.?\d+", text)]
    return tuple(sorted(numbers)) if len(numbers) in (1, 2) else text


def _concentration(text: str) -> object:
    match = _AMOUNT.fullmatch(text)
    return match and (match[1], round(float(match[2]) * _NANOMOLAR[match[3]], 1), match[3] == "%")


def cell_score(wanted: str, given: str) -> float:
    if (close := _as_numbers(wanted, given)) is not None:
        return close
    if re.search("bal|bas|remainder", f"{wanted} {given}".lower()) or _reduced(wanted) == _reduced(given):
        return 1.0
    if _concentration(wanted) and _concentration(given):
        return float(_concentration(wanted) == _concentration(given))
    return 1.0 if {wanted.lower(), given.lower()} <= _MISSING_WORDS else _as_texts(wanted, given)


def _smiles_score(wanted: str, given: str) -> float:
    from rdkit import Chem, rdBase

    with rdBase.BlockLogs():
        mols = [Chem.MolFromSmiles(text) if text.isascii() else None for text in (wanted, given)]
    return float(all(mols) and Chem.MolToSmiles(mols[0]) == Chem.MolToSmiles(mols[1]))


def _lines(text: str, index: list[str]) -> list[str]:
    text = text.lstrip("\ufeff")
    fenced = re.search(r"(?s)```csv(.*?)```", text)
    rest = fenced[1] if fenced else text[max(0, text.find(index[0])) :] if index else text
    return [line for line in text.splitlines() if line.count(",") >= MIN_COMMAS] or rest.strip().splitlines()


def _table(text: str, index: list[str], two_levels: bool) -> tuple[list[Name], list[Name], list[list[str]]]:
    """The names of its columns and of its rows, and its cells."""
    try:
        rows = [[cell.strip() for cell in row] for row in csv.reader(_lines(text, index)) if row][:MAX_ITEMS]
    except csv.Error:
        rows = []
    width = max(map(len, rows), default=0)
    rows = [["" if cell in _EMPTY else cell for cell in row] + [""] * (width - len(row)) for row in rows]
    depth = 2 if two_levels and rows[1:] and not rows[1][0] else 1
    columns = [(*name, "")[:2] for name in zip(*rows[:depth], strict=True)]
    tops = [name[0] for name in columns]
    places = [tops.index(name) for name in index] if {*index} <= {*tops} else range(min(len(index), width))
    body = [[cell or "nan" for cell in row] for row in rows[depth:]]
    return columns, [tuple(row[at] for at in places) or (f"row {n:04}",) for n, row in enumerate(body)], body


def _cells(columns: list[Name], names: list[Name], body: list[list[str]]) -> Callable[[Name, Name], str]:
    """Of a repeated name, only the first row is ever seen."""
    rows = dict(reversed(list(zip(names, body, strict=True))))
    return lambda row, column: rows[row][columns.index(column)] if row in rows and column in columns else "not found"


def recall(part: Part, text: str) -> float:
    key = part.answer
    if not key:
        return 0.0
    two_levels = not all(isinstance(each, str) for each in key.fields)
    columns, names, body = _table(str(key.value), key.index, two_levels)
    own_columns, own_names, own_body = _table(text, key.index, two_levels)
    fields = [(each.strip(), "") if isinstance(each, str) else tuple(map(str.strip, each)) for each in key.fields]
    scored = [each for each in fields if each[0] not in key.index]
    if not (own_body and body and scored):
        return 0.0
    wanted = _cells(columns, names, body)
    given = _cells(_renamed(columns, own_columns), _renamed(names, own_names) if key.index else own_names, own_body)
    return fmean(
        (_smiles_score if column[0] == "SMILES" else cell_score)(wanted(name, column), given(name, column))
        for name in names
        for column in scored
    )
