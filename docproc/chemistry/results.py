"""The yield, ee and er in the text under a structure. A word such as "ee" may stand before its number or after it."""

import re
from typing import NamedTuple

from docproc.document import Molecule

OTHER_SHARES = (
    r"d\.?e\b\.?|es|[DEZ]|[Cc]onv(?:ersion|\.)?|[Ss]el(?:ectivity|\.)?|[Ii]nh(?:ibition|\.)?|[Pp]urity|[Rr]ecovery"
    r"|[Rr]ecovered|brsm|RC[CY]|PLQY|QY|PCE|EQE"
)
"""Words for percentages that are no yields."""

_NUMBER = r"\d{1,3}(?:\.\d+)?"
_PERCENT = (
    rf"(?:[<>≥~]\s?|(?<![^\s,(=:])[-–−])?(?<![\d.])(?:(?<!\w){_NUMBER}(?:%?[-–−/]|\s?±\s?)|(?<!\w)\d\d,(?=\d\s?%))?"
    rf"{_NUMBER}\s?%"
)
_RATIO = r"[<>]?(?<![\d.])\d[\d.]*\s?:\s?[\d.]*\d(?![\d.]*\s?%)"
_WORDS = {
    "yield": r"[Yy]ields?|[Yy](?= ?=)",
    "ee": r"e\.?e\b\.?",
    "other": rf"{OTHER_SHARES}|\w+(?= ?= ?{_NUMBER}\s?%)",
    "er": r"e\.?r\b\.?",
    "ratio": r"[dr]\.?r\b\.?|[EZ][/:][EZ]",
}
_TOKEN = re.compile(
    rf"(?P<percent>{_PERCENT})|(?P<two_parts>{_RATIO})|(?<![^\W\d])(?:"
    + "|".join(f"(?P<{name}>{_WORDS[name]})" for name in ("ratio", "yield", "ee", "er", "other"))
    + r")(?![\w-])"
)
_BEFORE_VALUE = re.compile(r" ?[=:]\s?| ?")
_AFTER_VALUE = re.compile(r"\s?\(?")


class _Token(NamedTuple):
    kind: str
    text: str
    gap: str
    """The text between it and the token before."""


def _tokens(text: str) -> list[_Token]:
    matches = list(_TOKEN.finditer(text))
    gaps = (text[end : each.start()] for end, each in zip([0, *(m.end() for m in matches)], matches, strict=False))
    return [_Token(str(each.lastgroup), each[0], gap) for each, gap in zip(matches, gaps, strict=True)]


def _meanings(tokens: list[_Token]) -> dict[int, str]:
    """For the values that a word names, by their indices. From the end, so that "85% yield 92% ee" comes out."""
    found: dict[int, str] = {}
    for at, word in reversed(list(enumerate(tokens))):
        if word.kind not in _WORDS:
            continue
        wanted = "two_parts" if word.kind in ("er", "ratio") else "percent"
        free = [index for index in (at - 1, at + 1) if 0 <= index < len(tokens) and index not in found]
        free = [index for index in free if tokens[index].kind == wanted]
        follows = at - 1 in free and _AFTER_VALUE.fullmatch(word.gap)
        leads = at + 1 in free and _BEFORE_VALUE.fullmatch(tokens[at + 1].gap)
        if word.text in ("D", "E", "Z") and leads and "=" not in tokens[at + 1].gap:
            continue  # The letter of a compound or a method.
        if follows and leads and not tokens[at + 1].gap.strip() and not _is_led(tokens, at - 1):
            found |= {at - 1: "unclear", at + 1: "unclear"}  # As in "85% ee 90%".
        elif leads or follows:
            found[at + 1 if leads else at - 1] = word.kind
    return found


def _is_led(tokens: list[_Token], at: int) -> bool:
    return at > 0 and tokens[at - 1].kind in _WORDS and bool(_BEFORE_VALUE.fullmatch(tokens[at].gap))


def add_results(molecule: Molecule, text: str) -> None:
    """A caption that gives several of a kind, for several conditions, is left to `caption`."""
    tokens = _tokens(text)
    meanings = {at: "yield" for at, token in enumerate(tokens) if token.kind == "percent"} | _meanings(tokens)

    def only(kind: str) -> str | None:
        printed = [re.sub(r"\s", "", tokens[at].text) for at, meaning in meanings.items() if meaning == kind]
        # 90/85% is two values, and 12,5% may be compound 12 in a yield of 5%.
        return printed[0] if len(printed) == 1 and not re.search("[/,]", printed[0]) else None

    molecule.ee, molecule.er = only("ee"), only("er")
    molecule.yield_ = (crop := only("yield")) and crop.lstrip("-–−")
