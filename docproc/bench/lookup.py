"""Looks compounds up in what docproc has extracted: for the find_compound tool, and as the model docproc/lookup."""

import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from docproc.chemistry.markush import expand_markush
from docproc.errors import UsageError
from docproc.find.entries import Entry
from docproc.find.index import Index
from docproc.find.search import Query, by_label, by_smiles

MAX_HITS_SHOWN = 10

Rows = list[list[Any]]
"""A paper's compounds, as in its search index."""

_QUOTED = r"""["“'](?P<quoted>\S(?:[^\n]*\S)?)["”']"""
_TAG = re.compile(rf"(?i)\bSMILES\b[^\n\"“]*?\s{_QUOTED}")
_PRESENCE = re.compile(rf"(?i)\b(?:does|is)\b[^\n\"“]*?{_QUOTED}[^\n]*\b(?:document|paper|patent)\b")
_MARKUSH = re.compile(r"(?m)^(?P<scaffold>\S+ \|.*\|)(?P<assignments>.*)$")
_ASSIGNMENT = re.compile(r"([\w']+) *= *(\S+?)(?= *, +[\w']+ *=|[ ,]*$)")
_MATCHES = {
    "exact": "this structure",
    "skeleton": "another stereoisomer",
    "scaffold": "a generic structure that covers it",
}


def _hits(query: Query, rows: Rows) -> list[tuple[Entry, str]]:
    (matches,) = query.matcher([Index.of(rows)])
    return [(Entry._make(rows[number]), how) for number, how in matches.items()]


def _by_label(label: str, rows: Rows) -> list[tuple[Entry, str]]:
    """A descriptor may be written after the number, as in 22(S)."""
    turned = re.sub(r"^(\w+?) ?(\([RSEZ\d,]+\))$", r"\2-\1", label)
    return _hits(by_label(label), rows) or _hits(by_label(turned), rows)


def find_compound(text: str, rows: Rows) -> str:
    """What the tool says of a label, a name or a SMILES."""
    hits = []
    with suppress(UsageError):
        hits = _by_label(text, rows) or _hits(by_smiles(text), rows)
    lines = [
        f"- {entry.label or entry.name or 'no label'}: {entry.smiles or 'no structure was read'}"
        + f" ; page {entry.pages}" * bool(entry.pages)
        + (f" ; {_MATCHES[how]}" if how in _MATCHES else "")
        + " [doubtful: the paper's own data disagree]" * (entry.status == "conflict")
        for entry, how in hits[:MAX_HITS_SHOWN]
    ]
    more = [f"and {len(hits) - len(lines)} more"] * (len(hits) > len(lines))
    return "\n".join(lines + more) or "No compound that was read matches. The reader may have missed it."


def _structure_of(label: str, rows: Rows) -> str:
    """Nothing if different structures have that label."""
    entries = [entry for entry, _ in _by_label(label, rows) if entry.inchikey]
    named = [entry for entry in entries if entry.label == label] or entries
    found = {entry.smiles for entry in [each for each in named if each.status] or named}
    return found.pop() or "" if len(found) == 1 else ""


def _answer(question: str, rows: Rows) -> str:
    if markush := _MARKUSH.search(question):
        return expand_markush(markush["scaffold"], dict(_ASSIGNMENT.findall(markush["assignments"])))
    # Where no structure was read at all, a molecule's absence says nothing.
    if any(Entry._make(row).smiles for row in rows):
        if asked := _PRESENCE.search(question):
            return "Yes" if _hits(by_smiles(asked["quoted"]), rows) else "No"
        if asked := _TAG.search(question):
            return _structure_of(asked["quoted"], rows)
    return ""


def lookup_answer(texts: Sequence[str], rows: Rows) -> str:
    """From the texts of a prompt, the last first, and its papers' compounds. Empty where it abstains."""
    for text in reversed(texts):
        if any(pattern.search(text) for pattern in (_MARKUSH, _PRESENCE, _TAG)):
            with suppress(UsageError):
                return _answer(text, rows)
            break
    return ""
