"""Sets and tables. Their items are graded by the other graders, and each right item earns its share."""

import csv
import json
import re
from collections.abc import Callable, Sequence

from docproc.bench.graders.cleaning import same_words, typed, unwrapped
from docproc.bench.graders.numbers import amounts
from docproc.bench.problem import Answer

MAX_ITEMS = 500

Grade = Callable[[Answer, str], float]

_BULLET = re.compile(r"^\s*(?:[-*•]|\d{1,2}[.)])\s+")
_SEPARATORS = (r"[;\n]", r"[;\n]|,\s+(?![^()]*\))|\s+and\s+|\s+&\s+", r"[;\n,]|\s+and\s+", r"[;,\s]+")
"""From the most careful on, since items may hold commas and spaces themselves."""
_RULE = re.compile(r"[\s|:+=-]*(?:--|:-|-:|\|-\|)[\s|:+=-]*")
_PLAIN_NUMBER = re.compile(r"[<>≤≥]?\s?[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?(?:\s?%|\s[^\d\s]\S*)?")


def best_pairing(scores: Sequence[Sequence[float]]) -> list[tuple[int, int]]:
    """Rows with columns, for the highest sum."""
    from scipy.optimize import linear_sum_assignment

    return list(zip(*linear_sum_assignment(scores, True), strict=True)) if scores and scores[0] else []


def _best_sum(scores: Sequence[Sequence[float]]) -> float:
    return sum(scores[row][column] for row, column in best_pairing(scores))


def _json(text: str) -> list[object] | None:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, list) and value else None


def _item_lists(given: str) -> list[list[str]]:
    text = unwrapped(given)
    if listed := _json(text):
        return [[str(item) for item in listed]]
    text = "\n".join(_BULLET.sub("", line) for line in text.splitlines())
    texts = [text, text[1:-1]] if re.fullmatch(r"(?s)\{.*\}|\[.*\]|\(.*\)", text) else [text]
    split = [re.split(separator, each) for each in texts for separator in _SEPARATORS]
    cleaned = ([unwrapped(item.strip(" ,").removeprefix("and ")) for item in items] for items in split)
    return [list(each) for each in dict.fromkeys(tuple(dict.fromkeys(filter(None, items))) for items in cleaned)]


def _item_key(key: Answer, kind: str, value: str, **changes: object) -> Answer:
    return key.model_copy(update={"kind": kind, "value": value, "names": [], **changes})


def score_set(key: Answer, given: str, grade: Grade) -> float:
    """Right items over all the distinct items of both lists, so that an extra item costs as a missing one does."""
    values = [value for value in key.value if isinstance(value, str)]
    if isinstance(key.value, str) or not values or key.of in ("set", "table"):
        raise ValueError("a set's value is a list of texts")
    wanted = [_item_key(key, key.of, value) for value in values]
    best = 0.0
    for items in _item_lists(given):
        if 0 < len(items) <= MAX_ITEMS and best < 1:
            right = _best_sum([[grade(each, item) for item in items] for each in wanted])
            best = max(best, right / (len(wanted) + len(items) - right))
    return best


def table_rows(given: str) -> list[list[str]]:
    text = re.sub(r"```\w*", "", given).strip()
    if listed := _json(text):
        if isinstance(first := listed[0], dict):
            listed = [list(first), *([row.get(name, "") for name in first] for row in listed if isinstance(row, dict))]
        return [[str(cell) for cell in row] for row in listed if isinstance(row, list)]
    if "</tr>" in text:
        return [re.findall(r"(?s)<t[dh][^>]*>(.*?)</t[dh]>", row) for row in text.split("</tr>")[:-1]]
    lines = [line for line in text.splitlines() if line.strip() and not _RULE.fullmatch(line)]
    piped = [line.strip().removeprefix("|").removesuffix("|").split("|") for line in lines if "|" in line]
    if len(piped) > sum("," in line and "|" not in line for line in lines):
        return [[cell.strip() for cell in row] for row in piped]
    delimiter = max("\t;,", key=lambda mark: (sum(mark in line for line in lines), mark in "".join(lines[:1])))
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []
    return [row for row in rows if len(row) > 1] or rows


def _name_and_unit(heading: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.+?)\s?(?:\((.+)\)|\[(.+)\]| / (.+))", typed(heading))
    return (match[1], match[match.lastindex or 0]) if match else (heading, "")


def _places(header: list[str], first: list[str]) -> list[int] | None:
    """Where each of the key's columns is in the first row given; None if that row is no header."""
    names = [_name_and_unit(cell)[0] for cell in first]
    found = [
        next((n for n, cell in enumerate(first) if same_words(heading, cell)), None)
        if any(same_words(heading, cell) for cell in first)
        else next((n for n, name in enumerate(names) if same_words(_name_and_unit(heading)[0], name)), None)
        for heading in header
    ]
    if all(place is None for place in found):
        return None
    free = iter(place for place in range(len(first) + len(header)) if place not in found)
    return [next(free) if place is None else place for place in found]


def _with_unit(cell: str, unit: str) -> str:
    """A bare number is in its heading's unit, however it is typeset."""
    text = typed(cell)
    is_bare = unit and text.rstrip("}")[-1:].isdigit() and not any(each.unit for each in amounts(cell))
    return f"{text} {unit}" if is_bare else cell


def _cell_score(key: Answer, column: int, wanted: tuple[str, str], given: tuple[str, str], grade: Grade) -> float:
    """Each side is a cell and its heading's unit."""
    if not wanted[0].strip():
        return float(typed(given[0]) in ("", "-", "—"))
    is_number = _PLAIN_NUMBER.fullmatch(typed(wanted[0]))
    kind = key.columns[column] if key.columns else "number" if is_number else "text"
    if kind != "number":
        return grade(_item_key(key, kind, wanted[0]), given[0])
    return grade(_item_key(key, kind, _with_unit(*wanted), unit_optional=True), _with_unit(*given))


def score_table(key: Answer, given: str, grade: Grade) -> float:
    """Right cells over the cells of the longer table. Rows and named columns may come in any order."""
    table = [row for row in key.value if isinstance(row, list)]
    if len(table) < 2 or len({len(row) for row in table}) > 1 or len(key.columns) not in (0, len(table[0])):
        raise ValueError(
            "a table's value is a list of rows of equal length, the header first, with a kind for each column"
        )
    (header, *body), rows = table, table_rows(given)
    if not 0 < len(rows) <= MAX_ITEMS:
        return 0.0
    places = _places(header, rows[0])
    has_header = places is not None or (len(rows) == len(table) and not re.search(r"\d", "".join(rows[0])))
    places = places or list(range(len(header)))
    rows = [[row[place] if place < len(row) else "" for place in places] for row in rows]
    units = [_name_and_unit(heading)[1] for heading in header]
    given_units = [_name_and_unit(heading)[1] for heading in rows.pop(0)] if has_header else [""] * len(header)

    def row_score(wanted: list[str], row: list[str]) -> float:
        pairs = zip(zip(wanted, units, strict=True), zip(row, given_units, strict=True), strict=True)
        return sum(_cell_score(key, column, *pair, grade) for column, pair in enumerate(pairs))

    right = _best_sum([[row_score(wanted, row) for row in rows] for wanted in body])
    return right / (max(len(body), len(rows)) * len(header))
