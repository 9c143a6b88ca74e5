"""CSV that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

_FORMULA_START = ("=", "+", "-", "@")
_SIGNED_NUMBER = re.compile(r"[-+](?:[0-9]+(?:[.,][0-9]*)*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?")


def inert(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula. Numbers and lone signs stay."""
    bare = text.strip()
    if len(bare) > 1 and bare.startswith(_FORMULA_START) and not _SIGNED_NUMBER.fullmatch(bare):
        return "'" + text
    return text


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Rows as CSV. None is an empty cell."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return buffer.getvalue()


def csv_line(row: Iterable[object]) -> str:
    """Without a line end."""
    return csv_text([row]).removesuffix("\r\n")


def tab_separated(rows: Iterable[Iterable[object]]) -> str:
    """Rows as a spreadsheet takes them from the clipboard."""
    return csv_text(rows, "\t")


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """Rows as a CSV file. Without the byte-order mark, Excel garbles µ, ± and Greek letters."""
    return csv_text(rows).encode("utf-8-sig")
