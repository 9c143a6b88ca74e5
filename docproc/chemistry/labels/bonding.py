"""The search for the bonds between a label's units that satisfy every valence."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from docproc.chemistry.labels.tokens import METALS, VALENCES, Unit

MAX_STEPS = 3000
"""Of the search through one reading; real formulas need a few dozen."""
_BOND_SIGNS = {1: "", 2: "=", 3: "#"}
_OXO_BEARERS = frozenset({"C", "S", "P", "N", "Se", "As", "I", "Te"})

Waiting = tuple[tuple[int, str], ...]
"""Branches that are written before their atom, each with the valence that it takes."""


class Attachment(NamedTuple):
    """A bond that is drawn to a label."""

    place: int = 0
    """The index of the character that it points at; negative from the end."""
    order: int = 1


def is_terminal(unit: Unit) -> bool:
    return unit.kind in ("group", "ylidene", "generic") or (
        unit.kind == "atom" and VALENCES.get(unit.text, (0,))[0] == 1
    )


def _counted_together(units: list[Unit], index: int) -> bool:
    """Whether this is a further one of H2 or Me3, which all belong to one atom."""
    return index > 0 and units[index] == units[index - 1]._replace(order=0) and is_terminal(units[index])


def _valences(unit: Unit, charge: int, alone: bool) -> Sequence[int]:
    if unit.kind == "generic":
        return range(9) if alone else (1, 2, 3) if unit.text[0] in "XYZ" else (1,)
    if unit.kind != "atom":
        return (1,) if unit.kind == "group" else (2,)
    if unit.text in METALS:
        return range(9)
    if unit.text in ("N", "O", "S", "P", "Se", "As", "Te", "F", "Cl", "Br", "I"):
        return [valence + charge for valence in VALENCES[unit.text]] + ([6] if (unit.text, charge) == ("P", -1) else [])
    return [valence - (charge if unit.text == "B" else abs(charge)) for valence in VALENCES[unit.text]]


def dummies(bonds: Sequence[tuple[int, Attachment]]) -> list[str]:
    return [f"({_BOND_SIGNS[bond.order]}[*:{number}])" for number, bond in bonds]


class _Centre(NamedTuple):
    """A backbone unit with what has been bound to it so far."""

    unit: int
    used: int
    branches: tuple[str, ...]


class Search:
    """`external` has the bonds at each unit. In a `mirrored` label each hydrogen stands before its atom."""

    def __init__(
        self,
        units: list[Unit],
        external: dict[int, list[tuple[int, Attachment]]],
        charges: dict[int, int],
        mirrored: bool,
    ) -> None:
        self._units, self._external, self._charges, self._mirrored = units, external, charges, mirrored
        self._steps = 0

    def run(self) -> Iterator[str]:
        """The SMILES of each solution, likeliest first."""
        lead = ""
        if len(self._external.get(0, ())) == 1 and self._units[0].kind in ("group", "chain"):
            ((number, bond),) = self._external[0]
            lead = f"[*:{number}]{_BOND_SIGNS[bond.order]}"
        return (lead + found for found in self._rest(0, None, ()))

    def _valences(self, index: int) -> Sequence[int]:
        return _valences(self._units[index], self._charges.get(index, 0), len(self._units) == 1)

    def _valences_of(self, centre: _Centre) -> Sequence[int]:
        """Sulfur and iodine keep their lowest valence when they bear hydrogen."""
        lowest_only = "([H])" in centre.branches and self._units[centre.unit].text in ("S", "Se", "I")
        return self._valences(centre.unit)[: 1 if lowest_only else None]

    def _atom(self, index: int, hydrogens: int = 0) -> str:
        unit, charge = self._units[index], self._charges.get(index, 0)
        if unit.kind != "atom":
            return f"<{unit.text}>" if unit.kind == "generic" else unit.text
        return f"[{unit.isotope}{unit.text}{f'H{hydrogens}' if hydrogens else ''}{f'{charge:+d}' if charge else ''}]"

    def _written(self, centre: _Centre) -> str:
        hydrogens = centre.branches.count("([H])") if self._units[centre.unit].kind == "atom" else 0
        return self._atom(centre.unit, hydrogens) + "".join(b for b in centre.branches if not hydrogens or b != "([H])")

    def _as_branch(self, index: int) -> tuple[int, str] | None:
        """The valence that the unit takes, and its SMILES, if it can hang on another."""
        unit = self._units[index]
        if index in self._external:
            return None
        if unit.kind == "ylidene":
            return 2, f"(={unit.text})"
        if unit.kind == "atom" and unit.text in ("O", "S"):
            order = self._valences(index)[0]
            return (order, f"({_BOND_SIGNS[order]}{self._atom(index)})") if order < 3 else None
        return (1, f"({self._atom(index)})") if is_terminal(unit) and 1 in self._valences(index) else None

    def _bears(self, index: int, branches: Sequence[tuple[int, str]]) -> bool:
        unit = self._units[index]
        if unit.kind == "group":
            return not branches
        return unit.text in _OXO_BEARERS or unit.text in METALS or all(order == 1 for order, _ in branches)

    def _rest(self, index: int, centre: _Centre | None, waiting: Waiting) -> Iterator[str]:
        """The SMILES from the current centre on."""
        self._steps += 1
        if self._steps > MAX_STEPS or sum(order for order, _ in waiting) > 6:
            return
        if index == len(self._units):
            if centre and not waiting and centre.used in self._valences_of(centre):
                yield self._written(centre)
            return
        steps = (self._as_centre, self._on_next) if self._may_link(index, centre) else (self._on_next, self._as_centre)
        for step in (self._on_last, *steps):
            yield from step(index, centre, waiting)

    def _is_hydrogen(self, index: int) -> bool:
        return self._units[index].kind == "atom" and self._units[index].text == "H"

    def _may_link(self, index: int, centre: _Centre | None) -> bool:
        """Whether an O or S is likelier in the backbone than on the next atom, as in CH2OSO2Me and HOCH2."""
        before, own, after, beyond = ["", *(unit.text for unit in self._units), "", ""][index : index + 4]
        outwards = centre is not None and any(at <= centre.unit for at in self._external)
        is_lone = (own == "O" and "O" not in (before, after)) or (own == "S" and after == "C")
        is_hydroxy = index == 1 and before == "H"
        return is_lone and (is_hydroxy or (not self._mirrored and (outwards or beyond == "O")))

    def _on_last(self, index: int, centre: _Centre | None, waiting: Waiting) -> Iterator[str]:
        branch = self._as_branch(index)
        if not branch or not centre or waiting or (self._mirrored and self._is_hydrogen(index)):
            return
        grown = _Centre(centre.unit, centre.used + branch[0], (*centre.branches, branch[1]))
        if self._bears(centre.unit, [branch]) and grown.used <= max(self._valences(centre.unit)):
            yield from self._rest(index + 1, grown, ())

    def _on_next(self, index: int, centre: _Centre | None, waiting: Waiting) -> Iterator[str]:
        branch, parted = self._as_branch(index), not waiting and _counted_together(self._units, index)
        if branch and not parted and (self._mirrored or not centre or not self._is_hydrogen(index)):
            yield from self._rest(index + 1, centre, (*waiting, branch))

    def _as_centre(self, index: int, previous: _Centre | None, waiting: Waiting) -> Iterator[str]:
        bonds, unit = self._external.get(index, []), self._units[index]
        # A group's SMILES is attached by its first atom, so nothing can be written after it.
        is_group = unit.kind == "ylidene" or (unit.kind == "group" and len(self._units) > 1)
        if is_group or not self._bears(index, waiting) or (unit.order and previous and waiting):
            return
        used = sum(order for order, _ in waiting) + sum(bond.order for _, bond in bonds)
        leads = index == 0 and len(bonds) == 1 and unit.kind in ("group", "chain")
        branches = (*(smiles for _, smiles in waiting), *([] if leads else dummies(bonds)))
        if unit.kind == "chain" and (waiting or (bonds and not leads and previous is None)):
            return
        if previous is None:
            yield from self._rest(index + 1, _Centre(index, used, branches), ())
            return
        written = max(each.order for each in self._units[previous.unit + 1 : index + 1])
        for valence in self._valences_of(previous):
            order = valence - previous.used
            fits = order in _BOND_SIGNS and written in (0, order) and used + order <= max(self._valences(index))
            fits = fits and (order == 1 or "I" not in (unit.text, self._units[previous.unit].text))
            for found in self._rest(index + 1, _Centre(index, used + order, branches), ()) if fits else ():
                yield self._written(previous) + _BOND_SIGNS[order] + found
