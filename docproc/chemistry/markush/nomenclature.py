"""Substituents that are named in words, as tables give them: 2-methoxyethyl, 5-nitro-2-furyl, piperidin-4-yl.

A name is a parent with groups on its positions, or a group on a linking atom. It needs no Java.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from rdkit import Chem

from docproc.chemistry.labels.aryl import positions
from docproc.chemistry.markush.surgery import neighbours_of, parsed

MAX_NAME_LENGTH = 100

# The atoms are in the order of their locants. A carbon that two rings share has none.
_RINGS = {
    "phen": "c1ccccc1", "naphthalen naphth": "c1cccc2ccccc12", "pyridin pyrid": "n1ccccc1",
    "pyridazin": "n1ncccc1", "pyrimidin pyrimid": "n1cnccc1", "pyrazin": "n1ccncc1",
    "furan fur": "o1cccc1", "thiophen thien": "s1cccc1", "pyrrol": "[nH]1cccc1", "pyrazol": "[nH]1nccc1",
    "imidazol": "[nH]1cncc1", "oxazol 1,3-oxazol": "o1cncc1", "isoxazol 1,2-oxazol": "o1nccc1",
    "thiazol 1,3-thiazol": "s1cncc1", "isothiazol": "s1nccc1", "1,2,3-triazol": "[nH]1nncc1",
    "1,2,4-triazol": "[nH]1ncnc1", "tetrazol": "[nH]1nnnc1", "1,2,4-oxadiazol": "o1ncnc1",
    "1,3,4-oxadiazol": "o1cnnc1", "1,3,4-thiadiazol": "s1cnnc1",
    "indol": "[nH]1ccc2ccccc12", "indazol": "[nH]1ncc2ccccc12", "indolin": "N1CCc2ccccc12",
    "benzofuran benzo[b]furan": "o1ccc2ccccc12", "benzothiophen benzo[b]thiophen benzothien": "s1ccc2ccccc12",
    "benzimidazol benzo[d]imidazol": "[nH]1cnc2ccccc12", "benzoxazol benzo[d]oxazol 1,3-benzoxazol": "o1cnc2ccccc12",
    "benzothiazol benzo[d]thiazol 1,3-benzothiazol": "s1cnc2ccccc12",
    "1,3-benzodioxol benzo[d][1,3]dioxol benzo[1,3]dioxol": "O1COc2ccccc12",
    "quinolin quinol": "n1cccc2ccccc12", "isoquinolin isoquinol": "c1nccc2ccccc12",
    "quinazolin": "n1cncc2ccccc12", "quinoxalin": "n1ccnc2ccccc12",
    "azetidin": "N1CCC1", "pyrrolidin": "N1CCCC1", "piperidin piperid": "N1CCCCC1", "azepan": "N1CCCCCC1",
    "piperazin": "N1CCNCC1", "morpholin": "O1CCNCC1", "thiomorpholin": "S1CCNCC1",
    "oxetan": "O1CCC1", "tetrahydrofuran oxolan": "O1CCCC1", "tetrahydropyran tetrahydro-2H-pyran oxan": "O1CCCCC1",
}  # fmt: skip
_CHAINS = ("meth", "eth", "prop", "but", "pent", "hex", "hept", "oct", "non", "dec", "undec", "dodec")
_PARENTS = (
    {stem: smiles for stems, smiles in _RINGS.items() for stem in stems.split()}
    | {stem + end: "C" * size for size, stem in enumerate(_CHAINS, 1) for end in ("", "an")}
    | {f"cyclo{stem}": f"C1{'C' * (size - 1)}1" for size, stem in enumerate(_CHAINS[2:8], 3)}
)
_AT_ONE = frozenset({"phen", *_CHAINS, *(f"cyclo{stem}" for stem in _CHAINS)})
_AT_NITROGEN = {"morpholin": 4, "thiomorpholin": 4, "piperazin": 1, "piperidin": 1, "pyrrolidin": 1, "azetidin": 1}
"""Without a locant, a cyclic amine is attached by its nitrogen."""
_LINKS = {
    "oxy": "*O", "thio": "*S", "sulfanyl": "*S", "sulfonyl": "*S(=O)(=O)", "carbonyl": "*C(=O)", "amino": "*N",
    "methyl": "*C", "carbamoyl": "*C(=O)N", "ethynyl": "*C#C",
}  # fmt: skip
_CONTRACTED = (
    (r"(meth|eth|prop|but|phen)oxy$", r"\1yloxy"),
    (r"benzyl$", "phenylmethyl"),
    (r"benzoyl$", "phenylcarbonyl"),
    (r"anilino$", "phenylamino"),
    (r"^N-(\w+)piperazin", r"4-\1piperazin"),
    (r"^(?:normal|n)-", ""),
)
_COUNTS = {"di": 2, "bis": 2, "tri": 3, "tris": 3, "tetra": 4, "penta": 5}
_MULTIPLIED = re.compile(rf"(?:({'|'.join(sorted(_COUNTS, reverse=True))})-?)?(.+)")
_LOCANTS = re.compile(r"(?:^|-)((?:\d{1,2},)*\d{1,2}|[omp])-")

Reader = Callable[[str], Any]
"""Gives a group with one port, or None."""
Branch = tuple[int, str]


def named_group(name: str, read: Reader) -> Any:
    """A molecule with one port, or None. `read` is asked for the parts of the name."""
    if len(name) > MAX_NAME_LENGTH:
        return None
    for short, long in _CONTRACTED:
        name = re.sub(short, long, name)
    built = (_built(smiles, branches, read) for smiles, branches in (*_on_parent(name), *_on_link(name)))
    return next((group for group in built if group is not None), None)


def _on_parent(name: str) -> Iterator[tuple[str, list[Branch]]]:
    """Each reading as a parent's SMILES with what its atoms bear. The port is the branch "*"."""
    for stem in sorted((stem for stem in _PARENTS if stem in name), key=len, reverse=True):
        before, _, after = name.rpartition(stem)
        before = re.sub(r"(?:^|-)1H-$", "", before)
        if match := re.fullmatch(r"e?-(\d{1,2})-yl", after):
            place = int(match[1])
        elif stem in _AT_ONE and after == "yl":
            place = 1
        elif (match := re.fullmatch(r"(?:(.*)-)?(\d)-", before)) and after in ("yl", "e", "") and stem not in _AT_ONE:
            before, place = match[1] or "", int(match[2])
        elif stem in _AT_NITROGEN and after in ("yl", "e", "o"):
            place = _AT_NITROGEN[stem]
        else:
            continue
        mol = parsed(_PARENTS[stem])
        atoms = dict(enumerate((atom.GetIdx() for atom in mol.GetAtoms() if atom.GetDegree() < 3), 1))
        placed = _placed(before.removesuffix("-"))
        if placed is not None and all(at in atoms for at, _ in [*placed, (place, "*")]):
            yield _PARENTS[stem], [(atoms[at], text) for at, text in [*placed, (place, "*")]]


def _placed(prefixes: str) -> list[Branch] | None:
    """Each locant of "3-chloro-4,5-dimethyl" with its group."""
    level = [match for match in _LOCANTS.finditer(prefixes) if not _is_in_brackets(prefixes, match.start())]
    if not level or level[0].start():
        return None if prefixes else []
    found = []
    for match, end in zip(level, [*(each.start() for each in level[1:]), len(prefixes)], strict=True):
        places, text = positions(match[1]), prefixes[match.end() : end]
        if len(places) > 1:
            counted = _MULTIPLIED.fullmatch(text)
            if not counted or _COUNTS.get(counted[1], len(places)) != len(places):
                return None
            text = counted[2]
        found += [(place, text) for place in places]
    return found


def _is_in_brackets(text: str, at: int) -> bool:
    return sum(map(text[:at].count, "([")) > sum(map(text[:at].count, ")]"))


def _on_link(name: str) -> Iterator[tuple[str, list[Branch]]]:
    for ending, smiles in _LINKS.items():
        if name.endswith(ending) and (match := _MULTIPLIED.fullmatch(inner := name.removesuffix(ending))):
            last = parsed(smiles).GetNumAtoms() - 1 if smiles[-1] != ")" else 1
            # The tri of trifluoromethylthio counts fluorines.
            is_counted = match[1] and not re.match(r"(?:fluoro|chloro|bromo).", match[2])
            yield from [(smiles, [(last, match[2])] * _COUNTS[match[1]])] if is_counted else []
            yield smiles, [(last, inner)]


def _built(smiles: str, branches: list[Branch], read: Reader) -> Any:
    mol = parsed(smiles)
    for host, text in branches:
        atom = mol.GetAtomWithIdx(host)
        atom.SetNumExplicitHs(max(atom.GetNumExplicitHs() - 1, 0))
        if text == "*":
            mol.AddBond(host, mol.AddAtom(Chem.Atom(0)), Chem.BondType.SINGLE)
            continue
        group = read(text[1:-1] if text[:1] + text[-1:] in ("()", "[]") else text)
        ports = [each for each in group.GetAtoms() if not each.GetAtomicNum()] if group is not None else []
        if len(ports) != 1 or ports[0].GetNeighbors()[0].GetChiralTag() != Chem.ChiralType.CHI_UNSPECIFIED:
            return None
        start = mol.GetNumAtoms()
        mol.InsertMol(group)
        mol.AddBond(host, start + neighbours_of(ports[0])[0], Chem.BondType.SINGLE)
        mol.RemoveAtom(start + ports[0].GetIdx())
    return None if Chem.SanitizeMol(mol, catchErrors=True) else parsed(Chem.MolToSmiles(mol))
