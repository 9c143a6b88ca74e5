"""The ways in which lists and tables write a substituent, beyond those of atom labels."""

import re
from collections.abc import Iterator

from docproc.chemistry.labels.aryl import one_of, positions
from docproc.chemistry.labels.formula import parse_label

_WORDS = {
    "hydrogen": "H", "fluoro": "F", "fluorine": "F", "chloro": "Cl", "chlorine": "Cl", "bromo": "Br", "bromine": "Br",
    "iodo": "I", "iodine": "I", "hydroxyl": "OH", "hydroxy": "OH", "nitro": "NO2", "cyano": "CN", "amino": "NH2",
    "dimethylamino": "NMe2", "trifluoromethyl": "CF3", "trifluoromethoxy": "OCF3", "methoxy": "OMe", "ethoxy": "OEt",
    "phenoxy": "OPh", "benzyloxy": "OBn", "acetoxy": "OAc", "acetamido": "NHAc", "methylthio": "SMe",
    "carboxy": "CO2H", "methylsulfonyl": "SO2Me", "phenyl": "Ph", "methyl": "Me", "ethyl": "Et",
    "oxygen": "O", "sulfur": "S", "carboxyl": "CO2H", "azido": "N3", "mercapto": "SH", "sulfamoyl": "SO2NH2",
    "carbamoyl": "CONH2", "tert-butyl": "tBu", "t-butyl": "tBu", "sec-butyl": "sBu", "s-butyl": "sBu",
    "i-butyl": "iBu", "i-propyl": "iPr", "cyclo-": "c", "4-tolyl": "pTol", "3-tolyl": "mTol", "2-tolyl": "oTol",
}  # fmt: skip
_LOCANTS = r"(?:\d{1,2}'?(?:,\d{1,2}'?)*|[omp])"
_WORD = re.compile("|".join(sorted(_WORDS, key=len, reverse=True)))
_DASHES = str.maketrans("−–—‐‑", "-----")
_NEXT_GROUP = re.compile(rf"(?:(?<=[^\d'])|(?<=[A-Za-z)]\d)|(?<=[A-Za-z)]\d\d))[-,;](?={_LOCANTS}-)")
_PLACED = re.compile(rf"({_LOCANTS})-(.+)")


def tidied(text: str) -> str:
    return re.sub(r"\s+", "", text.translate(_DASHES)).replace("′", "'").strip("-")


def uncapitalised(text: str) -> str:
    return re.sub(r"[A-Z](?=[a-z]{3})", lambda match: match[0].lower(), text)


def spellings(text: str) -> Iterator[str]:
    """The text itself, then what it may be in the spelling of atom labels."""
    text = tidied(text)
    yield text
    if text[:1] == "(" and text.find(")") == len(text) - 1:
        yield text[1:-1]
    if re.search(r"[a-z]{4}", text):
        yield (lower := uncapitalised(text))
        if not _ends_in_parent(lower):
            yield _WORD.sub(lambda match: _WORDS[match[0]], lower)
    if match := re.fullmatch(r"([23]),([34])-\(?(?:OCH2O|methylenedioxy)\)?-?(?:C6H3|Ph|phenyl)", text):
        yield from {"23": ["1,3-benzodioxol-4-yl"], "34": ["1,3-benzodioxol-5-yl"]}.get(match[1] + match[2], [])
    if match := re.fullmatch(rf"({_LOCANTS}-.+?)-?(?:Bn|benzyl)", text):
        yield "CH2(" + _WORD.sub(lambda word: _WORDS[word[0]], match[1]) + "-Ph)"


def _ends_in_parent(name: str) -> bool:
    """Then symbols in place of its words would be attached by the wrong end: 4-methylphenoxy is not 4-MeOPh."""
    last = next((word for word in _WORD.finditer(name) if word.end() == len(name)), None)
    before = name[: last.start()] if last and last[0] != "phenyl" else ""
    return before[-1:].islower() or bool(re.match(rf"{_LOCANTS}-.", before))


def placed_groups(text: str) -> list[tuple[int, str]]:
    """ "2,4-Cl2" or "3-Cl-4-F" as each locant with its group; empty for a text without locants."""
    found = []
    for part in _NEXT_GROUP.split(tidied(text)):
        if not (match := _PLACED.fullmatch(part)):
            return []
        places = positions(match[1].replace("'", ""))
        group = one_of(match[2], len(places), parse_label)
        found += [(place, group) for place in places]
    return found
