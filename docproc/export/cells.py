"""Cells that several CSV files write alike."""

import re

from docproc.geometry import Box

_NOT_A_NUMBER_BUT_READ_AS_ONE = re.compile(
    r"\d+(?:[-/:]\d+(?:\.\d+)?){1,2}|\d+[eE]\d+|0\d+|\(\d+(?:\.\d+)?\)|\d{1,3}(?:,\d{3})+"
)
"""A spreadsheet turns 5-7 into a date, 98:2 into a time, 007 into 7 and (3) into −3."""


def kept_as_text(text: str) -> str:
    return "'" + text if _NOT_A_NUMBER_BUT_READ_AS_ONE.fullmatch(text) else text


def box_text(box: Box) -> str:
    return " ".join(f"{value:g}" for value in box)
