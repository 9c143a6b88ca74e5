"""A variable's value, written as in a paper or as SMILES, as a piece of a molecule."""

import re
from collections.abc import Sequence
from typing import Any

from rdkit import Chem

from docproc.chemistry.labels.bonding import Attachment
from docproc.chemistry.labels.formula import FIRST_GENERIC, parse_label
from docproc.chemistry.markush.nomenclature import named_group
from docproc.chemistry.markush.scaffold import NAME, counter_in, read_scaffold, variable_name
from docproc.chemistry.markush.spelling import spellings, uncapitalised
from docproc.chemistry.markush.surgery import parsed
from docproc.errors import UsageError

MAX_VALUE_LENGTH = 1000
_ORDERS = {Chem.BondType.DOUBLE: 2, Chem.BondType.TRIPLE: 3}


def order_of(bond: Any) -> int:
    return _ORDERS.get(bond.GetBondType(), 1)


def ports_of(group: Any) -> list[Any]:
    """The dummy atoms that stand for the scaffold, in the order of their numbers."""
    ports = [atom for atom in group.GetAtoms() if not atom.GetAtomicNum() and not atom.HasProp(NAME)]
    return sorted(ports, key=lambda atom: atom.GetAtomMapNum())


def read_group(text: str, orders: Sequence[int], bare_smiles: bool = True) -> Any:
    """A molecule with a port for each of the bonds, or None. With `bare_smiles`, a SMILES may lack its first *."""
    if not 0 < len(text) <= MAX_VALUE_LENGTH:
        return None
    if "*" in text and (group := _from_smiles(text)) is not None:
        ports = ports_of(group)
        fits = len(ports) == len(orders) and all(port.GetDegree() == 1 for port in ports)
        return group if fits and sorted(order_of(p.GetBonds()[0]) for p in ports) == sorted(orders) else None
    if counter_in(text) and len(orders) <= 2:
        group = parsed("*[*:1]" if len(orders) == 1 else "*([*:1])[*:2]")
        group.GetAtomWithIdx(0).SetProp(NAME, text)
        return group
    for spelling in spellings(text):
        if (group := _from_label(spelling, orders)) is not None:
            return group
    if list(orders) == [1]:
        for spelling in filter(re.compile("[a-z]{3}").search, map(uncapitalised, spellings(text))):
            if (group := named_group(spelling, lambda part: read_group(part, [1], False))) is not None:
                return group
    if bare_smiles and list(orders) == [1] and "*" not in text:
        return parsed("*" + text)
    return None


def _from_smiles(text: str) -> Any:
    if "|" not in text:
        return parsed(text)
    try:
        return read_scaffold(text)
    except UsageError:
        return None


def _from_label(text: str, orders: Sequence[int]) -> Any:
    attachments = [Attachment(-min(number, 1), order) for number, order in enumerate(orders)]
    fragment = parse_label(text, attachments)
    group = parsed(fragment.smiles) if fragment else None
    if fragment is None or group is None:
        return None
    for atom in group.GetAtoms():
        if (number := atom.GetAtomMapNum()) >= FIRST_GENERIC:
            atom.SetProp(NAME, variable_name(fragment.names[number - FIRST_GENERIC]))
            atom.SetAtomMapNum(0)
    return group


def is_bond(text: str) -> bool:
    """Whether the value says that a linker is left out."""
    return bool(re.fullmatch(r"(?:an? )?(?:single |direct )?bond|absent|none|null|[-–—−]", text.strip().lower()))
