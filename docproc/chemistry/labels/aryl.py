"""Substituted phenyl groups written as text: p-MeOC6H4, 3,5-(CF3)2C6H3, 4-F-Ph, C6H4-4-Br, C6H4Cl-p."""

import re
from collections.abc import Callable, Iterator

_POSITIONS = {"o": 2, "m": 3, "p": 4}
_LOCANTS = r"(?:[2-6](?:,[2-6])*|[omp])"
_RING = r"(?:C6H(?P<hydrogens>[1-4]?)|Ph)"
_FORMS = (
    re.compile(rf"\(?(?P<groups>{_LOCANTS}-?[A-Za-z(].*?)-?{_RING}"),
    re.compile(rf"{_RING}-?\(?(?P<groups>{_LOCANTS}-.+)"),
    re.compile(rf"{_RING}-?(?P<group>.+)-(?P<locants>{_LOCANTS})$"),
)
_NEXT_GROUP = re.compile(rf"[-,](?={_LOCANTS}-)(?<![-,(][2-6],)(?<!^[2-6],)")
_GROUP = re.compile(rf"({_LOCANTS})-?(.+)")
_MULTIPLIER = re.compile(r"^(?:[Dd]i|[Tt]ri|[Tt]etra)-?")

Substituent = Callable[[str], str | None]
"""Gives the SMILES of a one-valent group's text, starting at the atom that is attached."""


def aryl_groups(text: str, at: int, substituent: Substituent) -> Iterator[tuple[str, int]]:
    """The SMILES of each substituted phenyl group that starts at this place, and where its text ends."""
    for form in _FORMS:
        if match := form.match(text, at):
            fields = match.groupdict()
            groups = fields.get("groups") or f"{fields['locants']}-{fields['group']}"
            if groups.count(")") > groups.count("("):
                groups = groups.removesuffix(")")
            placed = _placed(groups, substituent)
            hydrogens = fields["hydrogens"]
            if placed and (hydrogens is None or int(hydrogens or 1) + len(placed) == 5):
                # The ring's number must differ from any that a substituent opens.
                ring = "".join(f"c({placed[place]})" if place in placed else "c" for place in range(2, 7))
                yield (
                    f"c%99{ring}%99"
                    if 6 not in placed
                    else f"c%99{ring[: ring.rindex('c(' + placed[6])]}c%99{placed[6]}",
                    match.end(),
                )


def positions(locants: str) -> list[int]:
    """Of "2,4" or "p"."""
    return [_POSITIONS.get(place) or int(place) for place in locants.split(",")]


def one_of(groups: str, count: int, is_group: Callable[[str], object]) -> str:
    """The group that stands at each of so many positions. The 2 of 2,4-Cl2 counts it, and that of 2,4-NO2 does not."""
    if count == 1:
        return groups
    bare = _MULTIPLIER.sub("", groups)
    # I3 could be one group, but never is.
    return bare if is_group(bare) and not re.fullmatch(r"I\d", bare) else bare.removesuffix(str(count))


def _placed(groups: str, substituent: Substituent) -> dict[int, str]:
    placed: dict[int, str] = {}
    for part in _NEXT_GROUP.split(groups):
        if not (match := _GROUP.fullmatch(part)):
            return {}
        places = positions(match[1])
        name = one_of(match[2], len(places), substituent)
        smiles = substituent(name[1:-1] if name[:1] == "(" and name[-1:] == ")" else name)
        if smiles is None or any(place in placed for place in places):
            return {}
        placed |= dict.fromkeys(places, smiles)
    return placed
