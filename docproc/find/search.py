"""Searches by label, by structure and by substructure."""

import json
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import starmap
from pathlib import Path
from typing import Any, NamedTuple

from docproc.errors import InputError, UsageError
from docproc.find.entries import Entry
from docproc.find.index import DOCUMENT_FILE, Index, has, read_index

_INCHIKEY, _KEYS, _SCAFFOLD, _SMILES, _STATUS = map(
    Entry._fields.index, ("inchikey", "keys", "scaffold", "smiles", "status")
)
_SKELETON = slice(14)

Matches = dict[int, str]
"""How an index's entries match, by their numbers."""
Matcher = Callable[[list[Index]], list[Matches]]


class Hits(NamedTuple):
    """Those of one folder."""

    folder: str
    searched: Index
    matches: Matches

    def entry(self, number: int) -> Entry:
        return Entry._make(self.searched.rows[number])


@dataclass(frozen=True)
class Query:
    matcher: Matcher
    rdkit_version: str | None = None


def by_label(text: str) -> Query:
    """A label or a printed name. 3a also finds (S)-3a, and a scaffold labelled 3a–f."""
    from docproc.link.labels import key_of

    if not text.strip():
        raise UsageError("label: it is empty")
    wanted = f"\n{key_of(text)}\n"
    return Query(_row_by_row(lambda row: "label" if wanted in row[_KEYS] else None, lambda each: each.may_hold(wanted)))


def _row_by_row(match: Callable[[list[Any]], str | None], may_match: Callable[[Index], bool]) -> Matcher:
    return lambda indexes: [
        {number: how for number, how in enumerate(map(match, index.rows)) if how} if may_match(index) else {}
        for index in indexes
    ]


def by_smiles(text: str) -> Query:
    from rdkit import Chem, rdBase

    from docproc.find.screens import outline_bits

    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(text.strip())
        if mol is None or not mol.GetNumAtoms():
            raise UsageError(f"smiles: {text!r} is not a valid SMILES")
        smiles, key = Chem.MolToSmiles(mol), Chem.MolToInchiKey(mol)
    absent, size = ~outline_bits(mol), max(map(len, Chem.GetMolFrags(mol)))
    signs = [smiles, key[_SKELETON]] if key else [smiles]

    def may_cover(bits: str, largest: int) -> bool:
        return size <= largest and not int(bits, 16) & absent

    def may_match(index: Index) -> bool:
        return any(map(index.may_hold, signs)) or any(starmap(may_cover, index.outlines))

    @cache
    def covers(cxsmiles: str, smarts: str, options: str) -> bool:
        return bool(mol.HasSubstructMatch(Chem.MolFromSmarts(smarts))) and _covers(cxsmiles, smiles, options)

    def match(row: list[Any]) -> str | None:
        if row[_SMILES] == smiles or (key and row[_INCHIKEY] == key):
            return "exact"
        if row[_INCHIKEY]:
            return "skeleton" if row[_INCHIKEY][_SKELETON] == key[_SKELETON] else None
        if not row[_SCAFFOLD]:
            return None
        bits, largest, smarts, options = row[_SCAFFOLD]
        return "scaffold" if may_cover(bits, largest) and covers(row[_SMILES], smarts, options) else None

    return Query(_row_by_row(match, may_match))


def _covers(cxsmiles: str, smiles: str, options: str) -> bool:
    from docproc.chemistry.markush import markush_covers

    try:
        return markush_covers(cxsmiles, smiles, json.loads(options))
    except UsageError:
        return False


def by_smarts(text: str) -> Query:
    from rdkit import Chem, rdBase

    from docproc.find.substructures import containing

    with rdBase.BlockLogs():
        pattern = Chem.MolFromSmarts(text.strip())
    if pattern is None or not pattern.GetNumAtoms():
        raise UsageError(f"smarts: {text!r} is not a valid SMARTS")

    def matcher(indexes: list[Index]) -> list[Matches]:
        return [dict.fromkeys(numbers, "substructure") for numbers in containing(pattern, indexes)]

    return Query(matcher, rdBase.rdkitVersion)


def paper_folders(out: Path) -> Iterator[tuple[Path, bool]]:
    """Each with whether it is the Supporting Information of the one before. `out` may be one paper's folder."""
    if not out.is_dir():
        raise UsageError(f"{out} is not a folder; give the output folder of docproc ingest")
    inside = (out / name for name in sorted(os.listdir(out)) if not name.startswith("."))  # noqa: PTH208
    papers = [out] if has(out, DOCUMENT_FILE) else [path for path in inside if has(path, DOCUMENT_FILE)]
    if not papers:
        raise UsageError(f"{out} holds no ingested papers")
    for paper in papers:
        yield paper, False
        if has(paper, "supplements"):
            yield from ((path.parent, True) for path in sorted(paper.glob(f"supplements/*/{DOCUMENT_FILE}")))


def search(
    out: Path, query: Query, read: Callable[[Path, str | None], Index] = read_index
) -> tuple[list[Hits], list[InputError]]:
    """The hits in the order of the folders' names, and the papers that cannot be read."""
    papers, indexes, errors = [], [], []
    for folder, is_supplement in paper_folders(out):
        try:
            indexes.append(read(folder, query.rdkit_version))
        except InputError as error:
            errors.append(error)
        else:
            papers.append(("/".join(folder.parts[len(out.parts) :]) or ".", is_supplement))
    found = []
    for (name, is_supplement), index, matches in zip(papers, indexes, query.matcher(indexes), strict=True):
        # The paper has listed the compounds of its Supporting Information.
        own = {n: how for n, how in matches.items() if not index.rows[n][_STATUS]} if is_supplement else matches
        if own:
            found.append(Hits(name, index, own))
    return found, errors
