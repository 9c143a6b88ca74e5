"""Recall of a table's values, whose rows are known by their index columns."""

import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from functools import lru_cache

from docproc.bench.graders.cleaning import typed
from docproc.bench.graders.collections import MAX_ITEMS, best_pairing, table_rows
from docproc.bench.graders.numbers import same_number
from docproc.bench.graders.structures import canonical
from docproc.bench.problem import Answer

_MISSING = re.compile(r"(?:nan|n/?a|n\.a\.?|nd|n\.d\.?|none|null|not(?:found|determined|tested|reported)|[-—/])*")
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_ONE_AMOUNT = re.compile(r"[<>≤≥]?=?\s?-?\d+(?:\.\d+)?\s?(?![\d.])[^±(;,]*")
_BASIS = re.compile(r"\b(wt|at|mol|vol)\b\.?\s?%")
_BALANCE = re.compile(r"(?:bal(?:ance)?|base|rem(?:ainder)?|rest)\b")

Record = dict[int, str]


@lru_cache(maxsize=8192)
def _flat(text: str) -> str:
    """Without spacing and typesetting, and with numbers as their values."""
    text = re.sub(r"[\s^{}\ufeff]", "", unicodedata.normalize("NFKC", typed(text)))
    return _NUMBER.sub(lambda match: match[0].rstrip("0").rstrip(".") if "." in match[0] else match[0], text)


def _is_missing(cell: str) -> bool:
    return bool(_MISSING.fullmatch(_flat(cell).casefold()))


def _name(levels: list[str]) -> frozenset[str]:
    """Of a column, by its lowest heading: "IC50 (5-HT1A)" is "5HT1A (IC50)"."""
    heading = next((each for each in reversed(levels) if each.strip() and each.strip().lower() != "nan"), "")
    return frozenset(
        filter(None, (_flat(word).casefold().replace("-", "") for word in re.split(r"[\s()\[\]_,]", heading)))
    )


def _columns(key: Answer) -> list[list[str]]:
    """The index columns, then the scored ones."""
    fields = [[each] if isinstance(each, str) else each for each in key.fields]
    return [[name] for name in key.index] + [each for each in fields if each[0] not in key.index]


def _records(text: str, columns: list[list[str]]) -> tuple[list[Record], set[int]]:
    """Each row's cells by the number of their column among `columns`, and the numbers that the table has."""
    rows = table_rows((re.findall(r"(?s)```\w*\n(.*?)```", text) or [text])[-1])[:MAX_ITEMS]
    two_levels = any(len(each) > 1 for each in columns) and rows[1:] and _is_missing("".join(rows[1][:1]))
    head, body = rows[: 1 + bool(two_levels)], rows[1 + bool(two_levels) :]
    width = max(map(len, head), default=0)
    names = [_name([row[at] for row in head if at < len(row)]) for at in range(width)]
    places: dict[int, int] = {}
    for number, column in enumerate(columns):
        free = (at for at, name in enumerate(names) if name == _name(column) and at not in places.values())
        if (place := next(free, None)) is not None:
            places[number] = place
    # Whatever the first column is called, it names the rows.
    if width and 0 not in places and 0 not in places.values():
        places[0] = 0
    found = [{n: row[at] for n, at in places.items() if at < len(row) and not _is_missing(row[at])} for row in body]
    return list(filter(None, found)), set(places)


@lru_cache(maxsize=65536)
def _same_cell(wanted: str, given: str, is_smiles: bool) -> bool:
    if is_smiles:
        return (canonical(wanted.strip(), True) or wanted) == (canonical(given.strip(), True) or given)
    if _flat(wanted) == _flat(given) or all(_BALANCE.match(each.strip().lower()) for each in (wanted, given)):
        return True
    if not _NUMBER.search(wanted):
        return _flat(wanted).casefold() == _flat(given).casefold()
    bases = {basis for each in (wanted, given) for basis in _BASIS.findall(each)}
    if len(bases) < 2 and all(_ONE_AMOUNT.fullmatch(typed(each)) for each in (wanted, given)):
        with suppress(ValueError):
            return same_number(Answer(kind="number", value=wanted, tolerance=0.01), given)
    return False


def _by_index(records: list[Record], key: Answer) -> dict[object, list[Record]]:
    """Without an index, rows are known by their position."""
    aliases = {_flat(name).casefold(): _flat(other).casefold() for name, other in key.aliases.items()}
    groups: dict[object, list[Record]] = defaultdict(list)
    for position, record in enumerate(records):
        names = [_flat(record.get(number, "")).casefold() for number in range(len(key.index))]
        groups[tuple(aliases.get(name, name) for name in names) or position].append(record)
    return groups


def score_records(key: Answer, given: str) -> float:
    """Right values over the key's values. A value where the key has none costs as much as a missing one."""
    columns = _columns(key)
    wanted, present = _records(str(key.value), columns)
    scored = sorted(present - set(range(len(key.index))))
    total = sum(number in record for record in wanted for number in scored)
    if not total:
        raise ValueError("the table has no value in the columns that `fields` names")

    def right(first: Record, second: Record) -> float:
        shared = (number for number in scored if number in first and number in second)
        return sum(_same_cell(first[n], second[n], _name(columns[n]) == {"smiles"}) for n in shared)

    def invented(first: Record, second: Record) -> int:
        return sum(number in second and number not in first for number in scored)

    won = extra = 0.0
    found = _by_index(_records(given, columns)[0], key)
    for name, rows in _by_index(wanted, key).items():
        # The small term settles ties in favour of the row that invents less.
        fits = [[right(a, b) - invented(a, b) / (len(scored) + 1) for b in found.get(name, [])] for a in rows]
        for first, second in best_pairing(fits):
            won += right(rows[first], found[name][second])
            extra += invented(rows[first], found[name][second])
    return won / (total + extra)
