"""Whether a molecule falls under a generic structure.

The variables are filled one at a time, and a value is dropped as soon as the structure so far is no part of the
molecule. So the work grows with the sum of the options, not with their product.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from rdkit import Chem, rdBase

from docproc.chemistry.markush.classes import Atoms, class_test
from docproc.chemistry.markush.expanding import MAX_STEPS, placements
from docproc.chemistry.markush.filling import MAX_REPEATS, fill, with_branches
from docproc.chemistry.markush.groups import order_of, read_group
from docproc.chemistry.markush.scaffold import (
    HOST,
    LOOSE,
    NAME,
    counts_in,
    hosts_of,
    parts_of,
    prop_names,
    read_scaffold,
    sites,
    units,
    variable_name,
    variables,
)
from docproc.chemistry.markush.surgery import atoms_of, finished, main_part, neighbours_of, parsed, reach, remove_atoms
from docproc.errors import UsageError

MAX_MATCHES = 200
MAX_TRIALS = 20_000

Test = Callable[[Atoms], bool]


def markush_covers(
    cxsmiles: str, smiles: str, options: Mapping[str, str | int | Iterable[str | int]] | None = None
) -> bool:
    """Whether some choice among the options makes the generic structure this molecule.

    An option is a value as for `expand_markush`, a range of counts ("1-4") or a class ("C1-C6 alkyl", "halogen",
    "aryl"). A variable without options may be anything that its name allows. Counter-ions are ignored, and so is
    stereochemistry that only one side gives. Raises UsageError for a structure that cannot be read.
    """
    listed = {
        variable_name(name): [str(each).strip() for each in ([values] if isinstance(values, str | int) else values)]
        for name, values in (options or {}).items()
    }
    with rdBase.BlockLogs():
        return _Search(_target(smiles), listed).finds(read_scaffold(cxsmiles), 0)


@lru_cache(maxsize=16)
def _target(smiles: str) -> Any:
    if not smiles.isascii() or (mol := Chem.MolFromSmiles(smiles)) is None or not mol.GetNumAtoms():
        raise UsageError(f"{smiles!r} is not a SMILES")
    return main_part(mol)


@lru_cache(maxsize=1024)
def _query_atom(smarts: str) -> Any:
    return Chem.AtomFromSmarts(smarts)


def fixed_part(scaffold: Any) -> Any:
    """A query that every molecule which it covers contains."""
    return _pattern(scaffold)[0]


def most_atoms(scaffold: Any, options: Mapping[str, Iterable[str]]) -> int | None:
    """No molecule that it covers has more heavy atoms. None with a count, a class or a nested variable."""
    total = int(scaffold.GetNumAtoms())
    for site in sites(scaffold):
        listed = options.get(site.GetProp(NAME), ())
        groups = [
            None if class_test(each) else read_group(each, list(map(order_of, site.GetBonds()))) for each in listed
        ]
        if not groups or any(group is None or sites(group) for group in groups):
            return None
        total += max(group.GetNumAtoms() for group in groups if group) - site.GetDegree() - 1
    joint = any(parts_of(name) != [name] for name in options)
    return None if joint or units(scaffold) else total


def _pattern(mol: Any, one_atom: int | None = None) -> tuple[Any, dict[int, int]]:
    """What is settled so far, as a query, with the query's atom for each of the molecule's.

    Repeated units and counter-ions are left out. A linker is too, except the one that is taken to be `one_atom`.
    """
    left_out = {atom.GetIdx() for atoms in units(mol).values() for atom in atoms}
    left_out |= {atom.GetIdx() for atom in atoms_of(mol) if not atom.GetAtomicNum()}
    parts = sorted(Chem.GetMolFrags(mol), key=len)[:-1]
    left_out |= {index for part in parts if left_out.isdisjoint(part) for index in part}
    query, places = Chem.RWMol(), {}
    for atom in atoms_of(mol):
        if atom.GetIdx() == one_atom:
            places[atom.GetIdx()] = query.AddAtom(_query_atom("*"))
        elif atom.GetIdx() not in left_out and atom.GetAtomicNum() != 1:
            is_open = not left_out.isdisjoint(neighbours_of(atom)) or any(HOST in key for key in prop_names(atom))
            degree = sum(each.GetAtomicNum() != 1 or each.GetIsotope() > 0 for each in atom.GetNeighbors())
            smarts = f"[#{atom.GetAtomicNum()}{'' if is_open else f'D{degree}'}]"
            places[atom.GetIdx()] = query.AddAtom(_query_atom(smarts))
    any_bond = Chem.BondFromSmarts("~")
    for bond in mol.GetBonds():
        if (a := bond.GetBeginAtomIdx()) in places and (b := bond.GetEndAtomIdx()) in places:
            query.ReplaceBond(query.AddBond(places[a], places[b]) - 1, any_bond)
    return query, places


class _Search:
    def __init__(self, target: Any, options: dict[str, list[str]]) -> None:
        self._target, self._options, self._trials = target, options, 0
        self._flat = Chem.MolToSmiles(target, isomericSmiles=False)

    def finds(self, mol: Any, depth: int) -> bool:
        self._trials += 1
        if self._trials > MAX_TRIALS:
            raise UsageError("the generic structure is too open to compare a molecule with")
        query, _ = _pattern(mol)
        if depth > MAX_STEPS or (query.GetNumAtoms() and not self._target.HasSubstructMatch(query)):
            return False
        if not (names := variables(mol)):
            return any(map(self._is_target, placements(mol)))
        for step in self._steps(mol, min(names, key=partial(self._turn, mol))):
            try:
                filled = step()
            except UsageError:
                continue
            if self.finds(filled, depth + 1):
                return True
        return False

    def _turn(self, mol: Any, name: str) -> tuple[int, bool]:
        """Counts and linkers first, since they hold the structure together, and bonds drawn into rings last."""
        site = _site(mol, name)
        kind = 0 if site is None else 1 if site.GetDegree() != 1 else 3 if _is_loose(site) else 2
        return kind, name not in self._options

    def _is_target(self, draft: Any) -> bool:
        with suppress(UsageError):
            mol = main_part(finished(draft))
            if Chem.MolToSmiles(mol, isomericSmiles=False) == self._flat:
                pairs = ((self._target, mol), (mol, self._target))
                return any(whole.HasSubstructMatch(part, useChirality=True) for whole, part in pairs)
        return False

    def _steps(self, mol: Any, name: str) -> Iterator[Callable[[], Any]]:
        listed, site = self._options.get(name), _site(mol, name)
        if site is None:
            counts = range(min(self._target.GetNumAtoms(), MAX_REPEATS) + 1)
            allowed = [n for n in counts if not listed or any(n in (counts_in(each) or ()) for each in listed)]
            yield from (partial(fill, mol, name, str(count)) for count in allowed)
            return
        for key in (key for key in self._options if key != name and name in parts_of(key)):
            yield from (partial(fill, mol, key, value) for value in self._options[key])
        tests = [test for each in listed or [name.rstrip("0123456789'")] if (test := class_test(each))]
        anything = not listed and not tests
        values = [each for each in listed or [] if not class_test(each)] + ["H", "bond"] * anything
        yield from (partial(fill, mol, name, value) for value in values)
        if tests or anything:
            yield from self._as_found(mol, site, lambda atoms: anything or any(test(atoms) for test in tests))

    def _as_found(self, mol: Any, site: Any, test: Test) -> Iterator[Callable[[], Any]]:
        """The values that the molecule itself has in the variable's place."""
        index, linker = site.GetIdx(), site.GetDegree() > 1
        query, places = _pattern(mol, index if linker else None)
        bearers = hosts_of(mol, site.GetNeighbors()[0]) if _is_loose(site) else neighbours_of(site)
        found: dict[tuple[tuple[int, str], ...], None] = {}
        for match in self._target.GetSubstructMatches(query, uniquify=False, maxMatches=MAX_MATCHES):
            taken = set(match) - {match[places[index]]} if linker else set(match)
            starts = [
                (bearer, other)
                for bearer in bearers
                if bearer in places
                for other in neighbours_of(self._target.GetAtomWithIdx(match[places[bearer]]))
                if other not in taken and (not linker or other == match[places[index]])
            ]
            branches = [(bearer, text) for bearer, start in starts if (text := self._branch(start, taken, test))]
            found |= dict.fromkeys([(branch,) for branch in branches] + [tuple(branches)] * _is_loose(site))
        if _is_loose(site):
            yield from (partial(with_branches, mol, index, [(i, parsed(s)) for i, s in each]) for each in found)
        else:
            yield from (partial(fill, mol, site.GetProp(NAME), s) for s in dict.fromkeys(each[0][1] for each in found))

    def _branch(self, start: int, taken: set[int], test: Test) -> str | None:
        """The SMILES of the part of the molecule from this atom on, with * where it meets the rest."""
        members = reach(self._target, start, taken)
        if not test([self._target.GetAtomWithIdx(index) for index in members]):
            return None
        piece = Chem.RWMol(self._target)
        Chem.RemoveStereochemistry(piece)
        Chem.Kekulize(piece, clearAromaticFlags=True)
        for index in members:
            for other in taken.intersection(neighbours_of(self._target.GetAtomWithIdx(index))):
                kind = piece.GetBondBetweenAtoms(index, other).GetBondType()
                piece.AddBond(index, piece.AddAtom(Chem.Atom(0)), kind)
        remove_atoms(piece, set(range(self._target.GetNumAtoms())).difference(members))
        return str(Chem.MolToSmiles(piece))


def _site(mol: Any, name: str) -> Any:
    return next((atom for atom in sites(mol) if atom.GetProp(NAME) == name), None)


def _is_loose(site: Any) -> bool:
    return bool(site.GetDegree() == 1 and site.GetNeighbors()[0].HasProp(LOOSE))
