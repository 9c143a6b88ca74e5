"""Links a table's footnote marks to its notes, and reads its cells as quantities with their units."""

import re
from decimal import Decimal
from typing import Literal

from docproc.document import Cell, Quantity, Table
from docproc.document.markup import plain, without_emphasis
from docproc.document.outline import Outline, Row, bare_text, split_marks
from docproc.tables.quantities import Style, read_quantity
from docproc.tables.units import (
    COUNT_AND_SHARE,
    Unit,
    as_named,
    bracketed_units,
    has_loose_power,
    heading_unit,
    read_unit,
)

_Source = Literal["column", "row", "caption"]

_NAMES = re.compile(
    r"(?:(?:entry|run|exp(?:eriment|t)?|sample|compounds?|co?m?pds?|comp|peak|lot|batch|serial|s|sl|sr|id|cas|carbon"
    r"|atom|identification|accession|reaction|structure)\.? ?(?:no|nr|number|#|id|code)\.?"
    r"|entry|run|sample|compounds?|co?m?pds?\.?|comp\.|no\.?|nr\.?|#|id|code|position|pos\.|substrate|product|ligand"
    r"|catalyst|cat\.|complex|inhibitor|refs?\.?|references?|cas|pdb(?: id| code)?"
    r"|literature|lit\.|source|date|hmbc|cosy|noesy|roesy)",
    re.IGNORECASE,
)
"""Headings of columns whose numbers are names."""
_CORRELATIONS = re.compile(r"HMBC|COSY|NOESY|ROESY|TOCSY")
_COUNTS = re.compile(r"n|N|no\.? .*|number.*|[pP](?:[- ]value)?|[rR]2?|df|[FtZ]|pH|year|.*ratio|.*index", re.IGNORECASE)
_STATISTICS = re.compile(
    r"(?:a?OR|HR|RR|β)(?: ?[(\[]?95 ?% ?CI[)\]]?)?|SI|PDI|CV|RSD|χ2|[Ss]ig\.?|[pP][- ](?:for )?(?:trend|interaction)"
    r"|[FtTzZ][- ](?i:value|score|statistic)|(?i:skewness|kurtosis|hill slope|(?:log|ln) ?[A-Z]\w?)"
)
_P_VALUE = re.compile(r"[pP](?:[- ][Vv]alues?)?")
_CONDITION = re.compile(
    r"(?i:\b(?:time|temp|conc|dos[ae]|age\b|days?\b|wavelength|pressure|frequency|depth))|^[tTcC] ?[(\[/]"
)
_VARIED = re.compile(r"(?i:different|various|varying|function of|effects? of|influence of)(?: [^\s(]+){1,2} ?[(\[]")
"""In a caption, before the unit of a condition."""
_TWO_KINDS = re.compile(r"\bJ\b.{0,9}Hz|Å.*\bangles")
_OTHER_BRACKET = re.compile(r"[(\[](?:n|N|%? ?ee|[de]\.?r\.?|IQR|range|SI|[Cc]alcd?\.?|[Ff]ound|(?:mult.*)?J\b.*)[)\]]")
_LETTERED = re.compile(r"\d ?(?:[a-f]{2,3}|[abcef]|[A-F]{2,3}|[BDERI])$")
"""A number with the letters of a significance test or of a compound, which no unit has."""
_TIME_UNITS = frozenset(["ps", "ns", "µs", "ms", "s", "min", "h", "d", "week", "month", "year"])
_UNITS_HEADING = re.compile(r"units?", re.IGNORECASE)
_NO_UNIT_ROW = re.compile(r"[A-Z][a-z]?|[dl]|min|years?|days?")
"""Under another heading a bare unit is a unit, but these are as often names."""
_NMR = re.compile(r"δ|NMR|mult")
_MEAN_AND_ERROR = re.compile(r"(?i:mean|average) ?\((?:SD|SEM?|s\.d\.|s\.e\.(?:m\.)?)\)")
_DECIMAL_COMMA = re.compile(r"(?<![\d,.])(?:\d+,(?:\d{1,2}|\d{4,})|0,\d+|\d{4,},\d+)(?![\d,.])")
_DECIMAL_POINT = re.compile(r"(?<![\d,.])(?:\d+\.(?:\d{1,2}|\d{4,})|0\.\d+|\d{1,3}(?:,\d{3})+\.\d+)(?![\d,.])")
_GROUPED_BY_POINTS = re.compile(r"[1-9]\d{0,2}\.\d{3}(?:(?:\.\d{3})+(?:,\d+)?|,\d+)")
_POWER_OR_UNIT = re.compile(r"(?<=\d)(?:[eE][-−+]?\d+| ?x ?10\S*| [^\W\d]{1,4}(?:/\w+)?)$")
_LIST = re.compile(r"\d,\d{1,2},\d")
_NUMBER_WITH_POWER = re.compile(r"\b\d+ ?[×x·] ?10<sup>[^<]*</sup>")
_CONCISE = re.compile(r"\d\.\d+\(\d{1,2}\)")


def _decimal_sign(texts: list[str]) -> Literal[".", ",", "unknown"]:
    """Judged by the cells that are nothing but numbers, so that 1,2-diol has no say."""
    numbers = [text for text in (_POWER_OR_UNIT.sub("", text) for text in texts) if not re.search(r"[^\W\d]", text)]
    grouped = any(map(_GROUPED_BY_POINTS.fullmatch, numbers))
    commas = grouped + sum(bool(_DECIMAL_COMMA.search(text)) for text in numbers)
    if not commas or any(map(_LIST.search, numbers)):
        return "."
    points = sum(bool(_DECIMAL_POINT.search(text)) for text in numbers)
    if points:
        return "." if points > 4 * commas else "unknown"
    return "," if grouped or commas > 1 or any(re.search(r"\b0,|,\d*0\b|±", text) for text in numbers) else "unknown"


def _one_unit(texts: list[str]) -> Unit | None:
    """The innermost heading that has a unit gives it."""
    return next((unit for text in reversed(texts) if (unit := heading_unit(text))), None)


def _row_unit(row: Row, cell: Cell, outline: Outline) -> Unit | None:
    for column, other in enumerate(row.places):
        headings = outline.headings(column)
        if other and headings and _UNITS_HEADING.fullmatch(plain(bare_text(headings[-1]))):
            return read_unit(bare_text(other).strip("()[]"))
    return _one_unit(_row_texts(row, cell))


def _row_texts(row: Row, cell: Cell) -> list[str]:
    """The nearest label on the left serves tables that are folded into two halves."""
    labels = [other for other in row.places[: cell.col] if other and not other.quantity]
    return [bare_text(label) for label in (row.section, *labels[:1], *labels[1:][-1:]) if label]


def _scaled(quantity: Quantity, power: int) -> Quantity:
    numbers = quantity.model_dump(include={"value", "uncertainty", "low", "high"}, exclude_none=True)
    scaled = {name: float(Decimal(repr(number)).scaleb(power)) for name, number in numbers.items()}
    return quantity.model_copy(update=scaled | {"factor": float(f"1e{power}")})


def _may_be_letters(quantity: Quantity) -> bool:
    """Whether the cell's unit may be a mark, as the d and the ns of a significance test are."""
    return bool(re.fullmatch("[A-Za-z]|ns", quantity.printed_unit or ""))


def _stands_under(quantity: Quantity, unit: Unit | None, text: str) -> bool:
    """Whether a cell's own unit can be believed under a heading with this one."""
    own, expression = quantity.unit or quantity.printed_unit or "", (unit and unit.expression) or ""
    # "12 ± 5%" under a heading in µM has a relative error, and "120 ± 5%" may have one.
    if quantity.uncertainty is not None and text.count("%") == 1 and expression != "%":
        return not unit and (quantity.value or 0) <= 100
    if not unit or not _may_be_letters(quantity):
        return not (unit and unit.power)
    return own in (expression, expression[1:]) or {own, expression} <= _TIME_UNITS


def _with_unit(quantity: Quantity, offers: dict[_Source, Unit | None], text: str) -> Quantity | None:
    given = {source: unit for source, unit in offers.items() if unit}
    if quantity.printed_unit:
        return quantity if _stands_under(quantity, next(iter(given.values()), None), text) else None
    if quantity.kind in ("missing", "trace", "balance") or not given:
        return quantity
    source, unit = next(iter(given.items()))
    if unit.power and re.search(r"10<sup>[-−–+]?\d|\d[eE][-−–+]?\d", text):
        return None  # The cell may repeat the heading's power, or replace it.
    if len({(other.expression, other.power) for other in given.values()}) > 1:
        return None if any(other.power for other in given.values()) else quantity
    quantity = _scaled(quantity, unit.power) if unit.power else quantity
    if not unit.printed:
        return quantity
    return quantity.model_copy(update={"unit": unit.expression, "printed_unit": unit.printed, "unit_from": source})


def _caption_unit(table: Table, outline: Outline) -> Unit | None:
    """A caption's one unit is for all the values, if nothing in the table has another."""
    caption = without_emphasis(table.caption or "")
    units = bracketed_units(caption)
    labels = [cell for cell in table.cells if cell.header or not cell.quantity]
    if len({unit.expression for unit in units}) != 1 or any(heading_unit(bare_text(cell)) for cell in labels):
        return None
    if not outline.header or has_loose_power(_NUMBER_WITH_POWER.sub("", caption)) or _TWO_KINDS.search(caption):
        return None
    before = caption[: max(caption.find(bracket + units[0].printed) for bracket in "([") + 1]
    if any(match.end() == len(before) for match in _VARIED.finditer(before)):
        return None
    return as_named(units[0], " ".join(before.split()[-3:]))


def _bracket_style(style: Style, names: str) -> Style:
    """`names` are a cell's headings and its row's label."""
    is_other = bool(COUNT_AND_SHARE.search(names) or _OTHER_BRACKET.search(names))
    return style._replace(bracket_is_error=bool(_MEAN_AND_ERROR.search(names)) and not is_other, concise=not is_other)


def _read_column(cells: list[Cell], headings: list[str], labels: dict[int, str], style: Style) -> None:
    heading, last_heading = " ".join(headings), plain(headings[-1]) if headings else ""
    if _NAMES.fullmatch(last_heading) or _CORRELATIONS.search(last_heading):
        return
    texts = [bare_text(cell) for cell in cells]
    style = style._replace(concise_integers=any(map(_CONCISE.search, texts)))
    is_lettered = any(map(_LETTERED.search, texts))
    for cell, text in zip(cells, texts, strict=True):
        is_compound = re.fullmatch(r"<b>\d+</b>", cell.text) and cell.col == 0
        # 10² may be ten with note 2.
        raised = re.fullmatch(r"10<sup>(\d)</sup>", text)
        own_style = _bracket_style(style, f"{plain(heading)} {labels.get(cell.row, '')}")
        quantity = None if is_compound or (raised and raised[1] in style.marks) else read_quantity(text, own_style)
        cell.quantity = None if quantity and is_lettered and _may_be_letters(quantity) else quantity
    is_measured = heading_unit(heading) or bracketed_units(heading)
    if not is_measured and not any(cell.quantity and cell.quantity.kind != "missing" for cell in cells):
        for cell in cells:
            cell.quantity = None


def _is_unitless(headings: list[str]) -> bool:
    """A count or a p value has no unit, whatever its row or its group measures."""
    names = [plain(re.sub("<sup>[a-z*]</sup>$", "", text)).strip() for text in headings]
    is_count = any(_COUNTS.fullmatch(name) or _STATISTICS.fullmatch(name) for name in names[-1:])
    return is_count or any(map(_P_VALUE.fullmatch, names)) or any(map(COUNT_AND_SHARE.fullmatch, names))


def _column_unit(texts: list[str], counts: bool) -> Unit | None:
    # Over the headings 24 and 48, "Time (h)" gives their unit and not that of the values.
    if len(texts) > 1 and re.fullmatch(r"[\d.,]+", texts[-1]) and _CONDITION.search(plain(texts[-2])):
        return _one_unit(texts[:-2])
    unit = _one_unit(texts[-1:] if counts else texts)
    if len(texts) > 1 and not _NO_UNIT_ROW.fullmatch(texts[-1]) and read_unit(texts[-1].strip("()[]")):
        # A heading that is only a unit is read with the name above it.
        own = unit or heading_unit(f"{texts[-2]} ({texts[-1].strip('()[]')})")
        return own and as_named(own, texts[-2])
    return unit


def _add_units(table: Table) -> None:
    outline = Outline(table)
    in_caption = _caption_unit(table, outline)
    readings = []
    for row in outline.rows:
        for column, cell in enumerate(row.places):
            if not (cell and cell.quantity and (cell.row, cell.col) == (row.number, column)):
                continue
            texts = [bare_text(heading) for heading in row.headings(column)]
            counts = _is_unitless(texts)
            offers: dict[_Source, Unit | None] = {"column": _column_unit(texts, counts)}
            if column >= outline.label_columns and not counts:
                offers |= {"row": _row_unit(row, cell, outline), "caption": in_caption}
            if texts[-1:] == ["N (%)"] and cell.text.isdigit():
                offers = {}  # A count, where 4.52 would be nitrogen.
            ambiguous = any(map(has_loose_power, texts + _row_texts(row, cell)))
            readings.append((cell, None if ambiguous else _with_unit(cell.quantity, offers, cell.text)))
    for each, quantity in readings:
        each.quantity = quantity


def interpret(table: Table) -> None:
    """Sets `marks` and `quantity` on the cells."""
    known = frozenset(note.mark for note in table.notes if note.mark)
    for cell in table.cells:
        cell.marks = split_marks(cell.text, known)[1]
    body = [cell for cell in table.cells if not cell.header]
    outline = Outline(table)
    headings = [[bare_text(cell) for cell in outline.headings(column)] for column in range(outline.width)]
    is_nmr = _NMR.search(" ".join([table.caption or "", *(text for texts in headings for text in texts)]))
    style = Style(_decimal_sign([plain(bare_text(cell)) for cell in body]), letter_units=not is_nmr, marks=known)
    labels = {cell.row: plain(bare_text(cell)) for cell in body if cell.col == 0}
    for column, texts in enumerate(headings):
        _read_column([cell for cell in body if cell.col == column], texts, labels, style)
    _add_units(table)
