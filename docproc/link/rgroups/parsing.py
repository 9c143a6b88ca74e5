"""Definitions in a line of text: "3a: R¹ = R² = H, 85%", "R = H (3a), Me (3b)", "X = O, S or NH"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Literal, NamedTuple

from docproc.chemistry.markush.scaffold import variable_name
from docproc.chemistry.markush.spelling import placed_groups
from docproc.chemistry.structure import Doubt
from docproc.geometry import Box
from docproc.link.rgroups.numbers import NUMBER, members, split
from docproc.link.rgroups.text import Text
from docproc.link.rgroups.values import is_name

MAX_TEXT_LENGTH = 3000
UNNAMED = ""
"""The name of a value that is printed without one."""
UNSURE_LETTERS = Doubt("letters of its definition are uncertain", 0.8)

_GROUP = r"(?:HetAr|Het|Ar|Alk|Nu|EWG|[PLDF]G|R[a-f]?|[AEGLMQTVWXYZ])(?:[\d⁰¹²³⁴-⁹]{1,2}[a-z]?)?['″]{0,3}"
_COUNT = r"[kmnpqxy]"
_WITH_BEARER = r"[NOS]H?(?:R[\d¹²³⁴-⁹]?['″]{0,2}){1,2}"
VARIABLE = re.compile(f"{_WITH_BEARER}|{_GROUP}|{_COUNT}")
_AND = r"\s*(?:,|\+|-|/|&|\band\b)\s*"
_LIGAND = r"[AEGLMQTVW]\d+[a-z]?, ?(?:R|Ar|[XYZ])"
"""In "L1, R = Ph", L1 is a compound's number."""
_COLON_FOR_SIGN = re.compile(r"(?<![^\s,;:(])((?:R|Ar)[\d¹²³⁴-⁹']{0,2} ?):")
_SIGN_FOR_COLON = re.compile(r"((?:^|[,;] )\d{1,3}[a-z]{0,2} ?)=")
_SLASH_FOR_COMMA = re.compile(r"(?<=\d[a-z])/(?=\d{1,3}[a-z]\b)")
_NUMBER_THEN_VALUE = re.compile(r"\(?(?:\d{1,3}[a-z][):,]?|[a-z][):]) (?=[\w(-])")
_HEAD = re.compile(
    rf"(?<![^\s,;:(=.)\[])(?:(?<!=)(?<!= )(?!{_LIGAND})({_GROUP}(?:{_AND}{_GROUP})+|{_COUNT}(?:{_AND}{_COUNT})+)"
    rf"|({VARIABLE.pattern}|(?<!=)(?<!= )[A-Za-z][A-Za-z\d]{{1,9}}))\s*=\s*"
)
_WORD = re.compile(r"[,;:]|(?:[^\s,;:]|(?<=[\d'N]),(?=[\dN][\d,'N]*-)|(?<=\d):(?=\d)|(?<=H),(?=H\b))+")
_RESULT = re.compile(
    r"[<>~≥]?\d[\d.-]*(?:%.*|:\d[\d.]*|min|°C)?|%|h|-|e\.?[er]\.?|d\.?[re]\.?|n\.?[dr]\.?|N\.?[DR]\.?"
    r"|yields?|traces?|not?|quant\.?|major|minor|[Mm]ethod|isolated|r\.?t\.?|reflux"
)
_JOINING = frozenset({",", ":", "or", "and", "for", "in", "&"})
_PREFIX = re.compile(r"^(?:\([^()]{1,8}\)|rac|cis|trans)-(?=\d{1,3}[a-z]{0,2}$)")


@dataclass(eq=False)
class Definition:
    """What is said of some compounds, or with no labels, of a whole scheme."""

    labels: list[str] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=dict)
    """Several for a name are alternatives. An empty one is drawn."""
    text: str = ""
    box: Box | None = None
    page: int = 0
    doubts: list[Doubt] = field(default_factory=list)
    label_first: bool = True
    name: str | None = None
    """The compound's, as in "R = H, cularine (4)"."""


class _Token(NamedTuple):
    kind: Literal["label", "names", "value", "result", "title", "stop"]
    text: str
    start: int
    end: int


def names_in(head: str) -> list[str]:
    """ "R1-R3" is three names, and "R1+R2" is one for both together."""
    names = [variable_name(each) for each in re.split(_AND, head.strip())]
    ends = re.fullmatch(r"(\D+)(\d+)-\1(\d+)", "-".join(names))
    if ends and "-" in head and int(ends[3]) - int(ends[2]) > 1:
        return [f"{ends[1]}{number}" for number in range(int(ends[2]), int(ends[3]) + 1)]
    return ["+".join(names)] if re.search(r"[+-]", head) and len(names) == 2 else names


def _without_asides(string: str) -> str:
    """Brackets that stand apart from a formula only separate. The length stays the same."""
    letters, opened = list(string), []
    for index, letter in enumerate(string):
        if letter in "([":
            opened.append(index)
        elif letter in ")]":
            start = opened.pop() if opened else None
            inner = string[start + 1 : index] if start is not None else ""
            apart = not start or string[start - 1] in " ,;:" or NUMBER.fullmatch(inner) or re.search("[%=]", inner)
            if apart and string[index + 1 : index + 2] in " ,;:.":
                letters[index] = ";" if "=" in inner else ","
                letters[index if start is None else start] = ","
    return re.sub(r"\.(?= [A-Z]|$)", ";", "".join(letters))


def _tokens(text: Text) -> list[_Token]:
    string = _SIGN_FOR_COLON.sub(r"\1:", _COLON_FOR_SIGN.sub(r"\1=", text.string[:MAX_TEXT_LENGTH]))
    string = _without_asides(_SLASH_FOR_COMMA.sub(",", string))
    heads = list(_HEAD.finditer(string))
    starts = [0, *(head.end() for head in heads)]
    ends = [*(head.start() for head in heads), len(string)]
    found: list[_Token] = []
    for head, start, end in zip([None, *heads], starts, ends, strict=True):
        names, words = head and (head[1] or head[2]), list(_WORD.finditer(string, start, end))
        # In "R = a) Me, b) Et", each number stands before its value.
        if head and _NUMBER_THEN_VALUE.match(text.string, start, end) and not re.match(rf"{_COUNT}\b", head[0]):
            words = words[words[0][0] == "," :]
            found.append(_Token("label", words[0][0], head.start(), words[0].end()))
            words = words[1 + (words[1][0] in _JOINING) :]
        found += [_Token("names", names, *head.span())] if head and names else []
        found += _stretch(text, words, names, end < len(string))
    return found


def _stretch(text: Text, words: list[re.Match[str]], head: str | None, before_head: bool) -> Iterator[_Token]:
    """The words between two equals signs."""
    counts = bool(head and re.match(rf"{_COUNT}\b", head))
    phrase: list[re.Match[str]] = []
    in_results = False
    for index, word in enumerate([*words, None]):
        kind = None
        if word is not None and word[0] not in _JOINING:
            following = [each[0] for each in words[index + 1 : index + 4]]
            leads = before_head and all(each in _JOINING or each == ";" or NUMBER.fullmatch(each) for each in following)
            if word[0] == ";":
                kind, in_results = "stop", False
            elif not (head and index == 0) and _is_label(text, word, following, leads, head, counts or in_results):
                kind, in_results = "label", False
            elif head and (index == 0 or (counts and word[0].isdigit() and not in_results)):
                kind = "value"
            else:
                heads_result = following[:1] == [":"] and not re.fullmatch(r"(?:\d+[a-z]+)?", "".join(following[1:2]))
                in_results = in_results or bool(_RESULT.fullmatch(word[0])) or heads_result
                kind = "result" if in_results else "value"
        if phrase and kind != "value":
            yield from _phrase(phrase, after_sign=bool(head) and phrase[0] is words[0])
            phrase = []
        if word is not None and kind == "value":
            phrase.append(word)
        elif word is not None and kind:
            yield _Token(kind, _PREFIX.sub("", word[0]).rstrip("."), *word.span())  # type: ignore[arg-type]


def _phrase(words: list[re.Match[str]], after_sign: bool) -> Iterator[_Token]:
    """A value, a compound's name, or the one and then the other."""
    cut = 0 if not after_sign else 1 if not words[0][0].endswith("yl") else len(words)
    if not is_name(" ".join(each[0] for each in words[cut:])):
        cut = len(words)
    kinds: tuple[Literal["value", "title"], ...] = ("value", "title")
    for kind, part in zip(kinds, (words[:cut], words[cut:]), strict=True):
        if part:
            yield _Token(kind, " ".join(each[0] for each in part), part[0].start(), part[-1].end())


def _is_label(
    text: Text, word: re.Match[str], following: list[str], leads: bool, head: str | None, among_numbers: bool
) -> bool:
    """`leads` says that only numbers and punctuation stand between it and the next name."""
    label = _PREFIX.sub("", word[0]).rstrip(".")
    opens = not text.string[: word.start()].strip("([ ")
    if re.fullmatch(r"[a-z](?:-[a-z])?", label):
        after_label = re.search(r"\d[a-z](?:,[a-z])*, ?$", text.string[: word.start()])
        marked = text.string[word.end() : word.end() + 1] == ")" and text.string[: word.start()][-1:] in "( "
        return (
            (label != "h" and (leads or marked)) or bool(after_label) or (opens and (leads or following[:1] == [":"]))
        )
    if not NUMBER.fullmatch(label) or following[:1] in (["%"], ["h"], ["equiv"], ["steps"]):
        return False
    if text.is_bold(*word.span()) and not text.is_bold(0, len(text.string)):
        return True
    if not label[0].isdigit():
        return opens and (leads or following[:1] == [":"] or text.is_bold(*word.span()))
    bracketed = text.string[word.start() - 1 : word.start()] == "(" and not re.fullmatch(r"\d+[hd]", label)
    lettered = bool(split(label)[1]) and not among_numbers
    return opens or bracketed or lettered or following[:1] == [":"] or (leads and (not among_numbers or not following))


def read_definitions(text: Text, prose: bool = False) -> list[Definition]:
    """In `prose`, only values that follow an equals sign count."""
    tokens = _tokens(text)
    kinds = [token.kind for token in tokens if token.kind in ("label", "names", "value")]
    label_first = (kinds[: kinds.index("names")][-1:] if "names" in kinds else kinds[:1]) == ["label"]
    found = [_definition(text, run, label_first, prose) for run in _runs(tokens, label_first)]
    for earlier, later in pairwise(found):
        if not (prose and label_first):
            inherit_names(earlier, later, same_line=True)
    return [
        each for each in found if (each.labels or each.values or each.name) and not (prose and UNNAMED in each.values)
    ]


def inherit_names(earlier: Definition, later: Definition, same_line: bool = False) -> None:
    """In "R = H (3a), Me (3b)", the second value is R's too."""
    if not later.labels or list(later.values) != [UNNAMED] or not earlier.values:
        return
    *fixed, last = earlier.values
    if not fixed or (same_line and not later.label_first and len(_parts(later.values[UNNAMED], len(fixed) + 1)) == 1):
        later.values = earlier.values | {last: later.values[UNNAMED]}
    elif len(parts := _parts(later.values[UNNAMED], len(earlier.values))) == len(earlier.values):
        later.values = {name: [part] for name, part in zip(earlier.values, parts, strict=True)}


def _parts(values: list[str], count: int) -> list[str]:
    """Those of "Me/H", if that makes one for each of `count` names."""
    parts = values[0].split("/") if len(values) == 1 else []
    return parts if len(parts) == count else values


def _runs(tokens: list[_Token], label_first: bool) -> Iterator[list[_Token]]:
    """The tokens of each definition."""
    run: list[_Token] = []
    titles_lead = bool(tokens) and tokens[0].kind == "title"
    for token in tokens:
        kinds = {each.kind for each in run}
        again = token.kind == "names" and any(each.kind == "names" and each.text == token.text for each in run)
        if label_first:
            opens = token.kind == "label" or (token.kind == "title" and titles_lead)
            parts = opens and bool(kinds - {"label", "title", "stop"})
        else:
            parts = token.kind in ("names", "value") and "label" in kinds
        if parts or again:
            yield run
            run = []
        run.append(token)
    yield from [run] if run else []


def _on_one_ring(values: list[str], labels: list[str]) -> list[str]:
    """For one compound, "2-Cl, 4-F" is two groups rather than a choice."""
    places = [[place for place, _ in placed_groups(value)] for value in values]
    taken = [place for own in places for place in own]
    is_one_compound = len(labels) == 1 and split(labels[0])[1]
    return (
        [",".join(values)] if is_one_compound and values and all(places) and len(set(taken)) == len(taken) else values
    )


def _definition(text: Text, run: list[_Token], label_first: bool, prose: bool) -> Definition:
    if (first := next((i for i, token in enumerate(run) if token.kind == "names"), None)) is not None:
        opened = any(token.kind == "label" for token in run[:first])
        kept = ("label", "title", "result") if opened else ("label", "title")
        run = [token for index, token in enumerate(run) if index >= first or token.kind in kept]
    found = Definition(text=text.string[run[0].start : run[-1].end], label_first=label_first)
    found.box = text.box(run[0].start, run[-1].end)
    heads: list[list[str]] = [[UNNAMED]]
    listed: dict[tuple[str, ...], list[str]] = {}
    for previous, token in zip([None, *run], run, strict=False):
        if token.kind == "label":
            stem = split(found.labels[-1])[0] if found.labels and not split(members(token.text)[0])[0] else ""
            found.labels += [stem + each for each in members(token.text)]
        elif token.kind == "names":
            chained = heads.pop() if previous and previous.kind == "names" else []
            listed.pop(tuple(chained), None)
            heads.append(chained + names_in(token.text))
            listed[tuple(heads[-1])] = []
        elif token.kind == "stop" and prose:
            heads.append([])
        elif token.kind == "value":
            # In "R = (CH2)nMe (n = 1, 2) or Bn", the list goes back to R.
            outer = len(heads) > 2 and previous is not None and previous.kind == "stop"
            listed.setdefault(tuple(heads[-1 - outer] if heads[-1] else ()), []).append(token.text)
        if token.kind in ("label", "names", "value") and text.is_unsure(token.start, token.end):
            found.doubts = [UNSURE_LETTERS]
    for names, printed in listed.items():
        values = _parts(printed, len(names)) if len(names) > 1 else _on_one_ring(printed, found.labels)
        paired = len(found.labels) == 1 and len(names) == len(values) > 1
        found.values |= {name: [values[i]] if paired else values or [""] for i, name in enumerate(names)}
    titles = [token.text for token in run if token.kind == "title"]
    if len(titles) == 1 and len(found.labels) <= 1 and not prose:
        found.name = titles[0]
    return found
