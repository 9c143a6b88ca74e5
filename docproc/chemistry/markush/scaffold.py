"""A CXSMILES as a molecule whose variables are marked on its atoms, so that they survive any edit."""

import re
from functools import lru_cache
from typing import Any

from rdkit import Chem

from docproc.chemistry.markush.surgery import atoms_of, parsed
from docproc.errors import UsageError

MAX_CXSMILES_LENGTH = 5000
NAME = "markushName"
"""On a dummy atom: the variable that it stands for."""
LOOSE = "markushLoose"
"""On the loose end of a bond drawn into a ring: its index in the CXSMILES."""
HOST = "markushHost"
"""Followed by a loose end's index, on the atoms that may take it."""
UNIT = "markushUnit"
"""Followed by a number, on the atoms of a repeated unit: the variable that counts it."""
LIMITS = "markushLimits"
"""On those atoms too, where the CXSMILES limits the count: "2-6"."""
ORIGINAL = "markushIndex"

_SPELLING = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉′’´ʹ", "01234567890123456789''''", " _^") | {ord("″"): "''"}
_LABELS = re.compile(r"\$(.*?)(?:\$(?=,|$)|$)")
_LINKS = re.compile(r"LN:((?:\d+:\d+\.\d+(?:\.\d+\.\d+)?,?)+)")
_POSITIONS = re.compile(r"(?<![A-Za-z])m:((?:\d+:\d+(?:\.\d+)*,?)+)")
_UNITS = re.compile(r"Sg:n:([\d,]+):((?:&#\d+;|[^:|])*)")
_COUNTED_LABEL = re.compile(r"(?<=[)\]])[a-z](?![a-z])")
WITH_BEARER = re.compile(r"([NOS])H?((?:R\d{0,2}'{0,2}){1,2})")
_RANGE = re.compile(r"(\d+)(?:[-–](\d+))?")


def variable_name(text: str) -> str:
    """One spelling for R¹, R₁, R_1 and _R1."""
    return re.sub(r"_[pe]$", "", text.strip()).translate(_SPELLING)


def parts_of(name: str) -> list[str]:
    """The variables that "R1+R2" or "NR1R2" gives together. Any other name is its own only part."""
    whole = WITH_BEARER.fullmatch(name)
    return re.findall(r"R[\d']*", whole[2]) if whole else name.split("+")


def read_scaffold(cxsmiles: str) -> Any:
    return Chem.RWMol(_read(cxsmiles))


@lru_cache(maxsize=512)
def _read(cxsmiles: str) -> Any:
    if len(cxsmiles) > MAX_CXSMILES_LENGTH:
        raise UsageError(f"the CXSMILES is longer than {MAX_CXSMILES_LENGTH} characters")
    smiles, _, extension = cxsmiles.partition("|")
    extension = extension.strip().removesuffix("|")
    if (mol := parsed(re.sub(r"\[R(\d{1,2})\]", r"[*:\1]", smiles.strip()))) is None:
        raise UsageError(f"{smiles.strip()!r} is not a SMILES")
    for atom in atoms_of(mol):
        atom.SetIntProp(ORIGINAL, atom.GetIdx())
    _mark_aromatic(mol)
    _mark_positions(mol, extension)
    _mark_names(mol, extension)
    _mark_units(mol, extension)
    return mol


def _atom(mol: Any, index: str) -> Any:
    if int(index) >= mol.GetNumAtoms():
        raise UsageError(f"the CXSMILES refers to atom {index}, but has only {mol.GetNumAtoms()} atoms")
    return mol.GetAtomWithIdx(int(index))


def _entries(pattern: re.Pattern[str], extension: str) -> list[list[str]]:
    return [entry.split(":") for field in pattern.findall(extension) for entry in field.split(",") if entry]


def _mark_aromatic(mol: Any) -> None:
    """A SMILES has no small letter for a * in an aromatic ring."""
    for ring in map(list, Chem.GetSymmSSSR(mol)):
        real = [atom for index in ring if (atom := mol.GetAtomWithIdx(index)).GetAtomicNum()]
        if len(ring) in (5, 6) and real and all(atom.GetIsAromatic() for atom in real):
            for bond in (mol.GetBondBetweenAtoms(a, b) for a, b in zip(ring, ring[1:] + ring[:1], strict=True)):
                if not bond.GetBeginAtom().GetAtomicNum() * bond.GetEndAtom().GetAtomicNum():
                    bond.SetBondType(Chem.BondType.AROMATIC)


def _mark_positions(mol: Any, extension: str) -> None:
    for end, hosts in _entries(_POSITIONS, extension):
        if (atom := _atom(mol, end)).GetAtomicNum() or atom.GetDegree() != 1:
            raise UsageError(f"the position variation starts at atom {end}, which is no * with one bond")
        atom.SetIntProp(LOOSE, int(end))
        for host in hosts.split("."):
            _atom(mol, host).SetBoolProp(f"{HOST}{int(end)}", True)


def _unescaped(text: str) -> str:
    return re.sub(r"&#(\d{1,5});", lambda match: chr(int(match[1])), text)


def _mark_names(mol: Any, extension: str) -> None:
    dummies = [atom for atom in atoms_of(mol) if not atom.GetAtomicNum() and not atom.HasProp(LOOSE)]
    for atom in dummies:
        if number := atom.GetAtomMapNum() or atom.GetIsotope():
            atom.SetProp(NAME, f"R{number}")
        atom.SetAtomMapNum(0)
        atom.SetIsotope(0)
    match = _LABELS.search(re.sub(r"\$_AV:[^$]*\$", "", extension))
    fields = re.findall(r"((?:&#\d+;|[^;])*);", match[1] + ";") if match else []
    names = {i: name for i, field in enumerate(fields) if (name := variable_name(_unescaped(field).strip("$")))}
    # Written by hand, the list often has the wrong number of semicolons. Its order still says which is which.
    if len(names) == len(dummies):
        names = {atom.GetIdx(): name for atom, name in zip(dummies, names.values(), strict=True)}
    for atom in dummies:
        if (name := names.get(atom.GetIdx(), "star")) != "star" and not re.fullmatch(r"AP\d", name):
            atom.SetProp(NAME, name)


def _mark_units(mol: Any, extension: str) -> None:
    units = [([atom], "-".join(limits.split(".")[:2])) for atom, limits in _entries(_LINKS, extension)]
    for (index,), _ in units:
        # [C] is how a link node is often written, and means no carbene.
        if (atom := _atom(mol, index)).GetChiralTag() == Chem.ChiralType.CHI_UNSPECIFIED and not atom.GetTotalNumHs():
            atom.SetNoImplicit(False)
            atom.SetNumRadicalElectrons(0)
    units += [(re.findall(r"\d+", atoms), _unescaped(count) or "n") for atoms, count in _UNITS.findall(extension)]
    unnamed = [number for number, (_, count) in enumerate(units) if _RANGE.fullmatch(count)]
    for number, (atoms, count) in enumerate(units):
        name = count if number not in unnamed else "n" if len(units) == 1 else f"n{unnamed.index(number) + 1}"
        for atom in (_atom(mol, index) for index in atoms):
            atom.SetProp(f"{UNIT}{number}", name)
            if number in unnamed:
                atom.SetProp(LIMITS, count)


def prop_names(atom: Any) -> list[str]:
    """By their indices, since RDKit ends an iteration over them with a slow exception."""
    names = atom.GetPropNames()
    return [names[index] for index in range(len(names))]


def sites(mol: Any) -> list[Any]:
    """The dummy atoms that have a name."""
    return [atom for atom in atoms_of(mol) if atom.HasProp(NAME)]


def loose_ends(mol: Any) -> list[Any]:
    return [atom for atom in atoms_of(mol) if atom.HasProp(LOOSE)]


def hosts_of(mol: Any, end: Any) -> list[int]:
    key = f"{HOST}{end.GetIntProp(LOOSE)}"
    return [atom.GetIdx() for atom in atoms_of(mol) if atom.HasProp(key)]


def units(mol: Any) -> dict[str, list[Any]]:
    """The atoms of each repeated unit, by the key that marks them."""
    found: dict[str, list[Any]] = {}
    for atom in atoms_of(mol):
        for key in prop_names(atom):
            if key.startswith(UNIT):
                found.setdefault(key, []).append(atom)
    return found


def counter_in(text: str) -> str | None:
    """The n of a label such as (CH2)n."""
    match = _COUNTED_LABEL.search(text)
    return match[0] if match else None


def with_count(text: str, count: int) -> str:
    return re.sub(r"\([^()]*\)0|\[[^\[\]]*\]0|(?<=[)\]])1(?!\d)", "", _COUNTED_LABEL.sub(str(count), text, count=1))


def counts_in(text: str) -> range | None:
    """The counts that "3" or "1-4" stands for."""
    match = _RANGE.fullmatch(text.replace(" ", "")) if len(text) < 12 else None
    return range(int(match[1]), int(match[2] or match[1]) + 1) if match else None


def counter_of(count: str) -> tuple[str, int]:
    """A unit's count such as "n-1", as its variable and what is added to that."""
    match = re.fullmatch(r"([a-z])([-+–]\d)", count)
    return (match[1], int(match[2].replace("–", "-"))) if match else (count, 0)


def variables(mol: Any) -> list[str]:
    """The names that want a value, counts first."""
    counts = [counter_of(atoms[0].GetProp(key))[0] for key, atoms in units(mol).items()]
    names = [atom.GetProp(NAME) for atom in sites(mol)]
    return list(dict.fromkeys(counts + [counter_in(name) or name for name in names]))
