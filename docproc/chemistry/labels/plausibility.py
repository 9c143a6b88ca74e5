"""Valences alone allow readings that no author means: NCCH2 is no ketenimine, and MeSO2NH has no nitro group."""

import re
from functools import cache
from typing import Any, Literal

Verdict = Literal["usual", "unusual", "absurd"]
"""An unusual reading stands only if there is no usual one."""

_ABSURD = "[$([S,P][N+](=O)[O-]),$([O;X2][Cl,Br,I;X1]),$([S;!H0;!X2;!X1]),$(S#C)]"
_UNUSUAL = "[$([CX2](=C)=[C,N,O]),$([NX2]=[CX3]),$(N=C=N),$([OH]C=C),$(OO),$([S;!X1]=C)]"
_NAME = re.compile(r"<[^>]*>")


@cache
def _pattern(smarts: str) -> Any:
    from rdkit import Chem

    return Chem.MolFromSmarts(smarts)


def verdict(smiles: str) -> Verdict:
    """`smiles` has each generic group as <name>."""
    from rdkit import Chem

    mol = Chem.MolFromSmiles(_NAME.sub("*", smiles), sanitize=False)
    if mol is None:
        return "absurd"
    mol.UpdatePropertyCache(strict=False)
    if "[*:1]" in smiles and mol.HasSubstructMatch(_pattern(_ABSURD)):
        return "absurd"
    return "unusual" if mol.HasSubstructMatch(_pattern(_UNUSUAL)) else "usual"
