"""Finds the answer to one question in a model's reply."""

import re
from collections.abc import Sequence

from docproc.bench.graders.cleaning import same_words

_THOUGHTS = re.compile(r"(?s)<(think|thinking)>.*?</\1>")
_DECORATION = r"[ \t>#*_`-]*"
_COLON = r"[*_`]*[ \t]*[:：](?:\*\*|__)?"
_PLAIN = re.compile(rf"(?i)\banswer{_COLON}|\b(?:(?<!this )(?<!that )answer|correct (?:option|choice)) is\b:?")
_TAGGED = re.compile(r"(?is)\[answer\](.*?)\[/answer\]|<answer>(.*?)</answer>")
_BOXED = re.compile(r"\\boxed\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}")
_ECHO = re.compile(r"Part \S+ \([\d.]+ marks?\)\.?|\[figure-\d+\]")
"""Of the prompt's own headings."""
_DECLINED = re.compile(
    r"(?i)\W*(?:unknown|n/a|no answer|(?:sorry\W+)?(?:i )?(?:cannot|can['’]t|can not|am unable to|unable to|do not know"
    r"|don['’]t know)\b.*)\W*"
)


def _spelt(label: str) -> str:
    """A pattern for "a, mass" that also takes "(a) mass" and "part a - mass"."""
    words = r"[ \t,.:()\[\]/*_-]*".join(map(re.escape, re.findall(r"[^\W_]+", label)))
    return rf"(?:(?:to|for)[ \t]+)?[(\[]?(?:part[ \t]+)?[(\[]?{words}[)\]]*"


def _marker(label: str) -> re.Pattern[str]:
    # "Answer A is wrong" and "answer a) is wrong" speak of an option, not of part a.
    option = rf"(?!(?-i:\(?{label.upper()}\)?|{label}\))[ \t]+is\b)" if re.fullmatch("[a-z]", label) else ""
    return re.compile(rf"(?i)\banswer[ \t]*{option}{_spelt(label)}(?:{_COLON}|[ \t]+(?:is\b|=):?)")


def _heading(label: str) -> re.Pattern[str]:
    """Such as "(a)", "Part a:" or "a." at the start of a line."""
    return re.compile(rf"(?im)^{_DECORATION}{_spelt(label)}(?:{_COLON}|(?<=[)\]])\**|\.\**(?=\s)|\**[ \t]*$)")


def _after_last(marker: re.Pattern[str], text: str, ends: Sequence[re.Pattern[str]]) -> str | None:
    matches = list(marker.finditer(text))
    if not matches:
        return None
    rest = text[matches[-1].end() :]
    return rest[: min((found.start() for end in ends if (found := end.search(rest))), default=len(rest))]


def _opening(text: str, several_lines: bool) -> str:
    """The answer at the start of a text: its first line, or its first block for a list or a table."""
    text = text.strip()
    if fenced := re.match(r"(?s)```(?:\w*\n)?(.*?)```|\$\$(.*?)\$\$|\\\[(.*?)\\\]", text):
        return fenced[fenced.lastindex or 0].strip()
    lines = re.split(r"\n\s*\n", text)[0].splitlines() or [""]
    kept = "\n".join(lines if several_lines else lines[:1]).strip()
    return kept.removesuffix("**").rstrip() if kept.count("**") % 2 else kept


def _unlabelled(text: str, several_lines: bool, cut_off: bool) -> str:
    if tagged := list(_TAGGED.finditer(text)):
        return tagged[-1][tagged[-1].lastindex or 0].strip()
    if (rest := _after_last(_PLAIN, text, [])) is not None:
        return _opening(rest, several_lines)
    boxed = _BOXED.findall(text)
    if boxed:
        return str(boxed[-1])
    # Working that was cut off has reached no answer, whatever numbers it holds.
    is_working = cut_off and not several_lines and re.search(r"\n\s*\n", text.strip())
    return "" if is_working else _ECHO.sub("", text).strip()


def answer_in(reply: str, label: str, labels: Sequence[str], several_lines: bool = False, cut_off: bool = False) -> str:
    """Empty if there is none. `labels` are those of all the questions that this reply was asked to answer.

    The last line that starts "Answer <label>:" counts. A reply to one question needs no label, nor "Answer".
    """
    reply = _THOUGHTS.sub("", reply)
    others = [other for other in labels if other != label]
    name = label.partition(", ")[2]
    spellings = [label, name] if name and sum(other.endswith(f", {name}") for other in labels) == 1 else [label]
    ends = [_marker(other) for other in others]
    for spelling in spellings:
        if (rest := _after_last(_marker(spelling), reply, ends)) is not None:
            return _opening(rest, several_lines)
    if not others:
        return _unlabelled(reply, several_lines, cut_off)
    ends += [_heading(spelling) for other in others for spelling in (other, other.partition(", ")[2]) if spelling]
    for spelling in spellings:
        if (rest := _after_last(_heading(spelling), reply, ends)) is not None:
            return _unlabelled(rest, several_lines, cut_off)
    return ""


def whole_answer(reply: str, label: str) -> str:
    """For an answer in prose: all that follows its last marker, or all of the reply."""
    reply = _THOUGHTS.sub("", reply)
    return (_after_last(_marker(label), reply, []) or reply).strip()


def unless_declined(answer: str, possible: Sequence[str]) -> str:
    """Empty for a refusal. "Cannot be determined" is none where it is among the possible answers."""
    return "" if _DECLINED.fullmatch(answer) and not any(same_words(each, answer) for each in possible) else answer
