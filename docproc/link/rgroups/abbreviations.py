"""The abbreviations that a paper defines for itself."""

import re
from collections.abc import Iterable, Mapping

from docproc.chemistry.labels.tokens import RAISED_DIGITS
from docproc.chemistry.markush.groups import read_group
from docproc.document import Document
from docproc.link.rgroups.parsing import VARIABLE, Definition, read_definitions
from docproc.link.rgroups.text import Text
from docproc.link.rgroups.values import is_readable, mended

FIRST_STAND_IN = 70
"""An abbreviation inside a formula is replaced by a variable, R70 and up."""
_MAY_DEFINE = re.compile(r"[A-Za-z]{2}\d*(?:</\w+>)* ?= ?(?![\d.]+(?![\d.]|-|,\d))|yl \([A-Z][A-Za-z]{1,5}\)")
_INTRODUCED = re.compile(r"(\S*[a-z]yl) \(([A-Z][A-Za-z]{1,5})\)")


def abbreviations_of(document: Document, definitions: Iterable[Definition]) -> dict[str, str]:
    """Those that the paper gives one meaning, as in "Dmb = 2,4-dimethoxybenzyl" or "2,4-dimethoxybenzyl (Dmb)"."""
    texts = [block.text for block in document.blocks] + [note.text for each in document.tables for note in each.notes]
    # Most signs in a paper are those of coupling constants, and parsing is slow.
    parsed = [Text.of_markup(text) for text in texts if _MAY_DEFINE.search(text)]
    stated = [*definitions, *(each for text in parsed if "=" in text.string for each in read_definitions(text, True))]
    pairs = [(name, values[0]) for each in stated for name, values in each.values.items() if len(values) == 1]
    pairs += [(name, value) for text in parsed for value, name in _INTRODUCED.findall(text.string)]
    meanings: dict[str, set[str]] = {}
    for name, value in pairs:
        if name.isalnum() and len(name) > 1 and not VARIABLE.fullmatch(name) and read_group(value, [1], False):
            meanings.setdefault(name, set()).add(value)
    return {name: values.pop() for name, values in meanings.items() if len(values) == 1}


def spelled_out(values: Mapping[str, str], variables: Iterable[str], known: Mapping[str, str]) -> dict[str, str]:
    """With values for the paper's abbreviations, in the values and in the scaffold's unknown labels."""
    result = {name: mended(value) for name, value in values.items()}
    result |= {name: name for name in variables if name not in result and any(each in name for each in known)}
    for number, name in enumerate(sorted(known, key=len, reverse=True), FIRST_STAND_IN):
        pattern, stand_in = re.compile(rf"{re.escape(name)}(?![a-z])"), f"R{number}"
        for key, value in list(result.items()):
            if value == name:
                result[key] = known[name]
            elif "*" not in value and pattern.search(value) and not re.fullmatch(r"R[7-9]\d", key):
                if re.fullmatch(rf"[\d,]+-{re.escape(name)}", value) and is_readable(value):
                    continue  # 3,4-DMB is a name of its own.
                raised = stand_in.translate(RAISED_DIGITS)
                result |= {key: pattern.sub(raised, value), stand_in: known[name]}
    return result
