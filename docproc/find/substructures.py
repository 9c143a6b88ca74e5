"""The entries that contain a pattern. Screens rule most out, pieces rule many in, and RDKit decides on the rest."""

from collections import Counter
from functools import reduce
from itertools import chain
from operator import or_
from typing import Any

from rdkit import rdBase
from rdkit.Chem import rdSubstructLibrary

from docproc.find.index import Index
from docproc.find.pieces import is_local, lies_in
from docproc.find.screens import screen_bits

MIN_CANDIDATES_FOR_PIECES = 10_000
"""Fewer are tested sooner than all pieces are read."""
MAX_PIECES = 600
"""The commonest are tried. Each takes as long as several molecules."""
_ALL_CORES = 0

Numbers = list[list[int]]
"""For each index, some of its entries."""


def containing(pattern: Any, indexes: list[Index]) -> Numbers:
    candidates = _screened(pattern, indexes)
    is_common = sum(map(len, candidates)) >= MIN_CANDIDATES_FOR_PIECES
    settled = _by_pieces(pattern, indexes) if is_common and is_local(pattern) else [0] * len(indexes)
    found: Numbers = [[] for _ in indexes]
    holder, open_ones = rdSubstructLibrary.CachedMolHolder(), []
    for index, numbers, bits, own in zip(indexes, candidates, settled, found, strict=True):
        for number in numbers:
            if bits >> number & 1:
                own.append(number)
            elif binary := index.binary(number):
                holder.AddBinary(binary)
                open_ones.append((own, number))
    library = rdSubstructLibrary.SubstructLibrary(holder)
    for at in library.GetMatches(pattern, numThreads=_ALL_CORES, maxResults=len(open_ones)) if open_ones else ():
        own, number = open_ones[at]
        own.append(number)
    return [sorted(numbers) for numbers in found]


def _screened(pattern: Any, indexes: list[Index]) -> Numbers:
    wanted = screen_bits(pattern)
    return [[number for number, bits in enumerate(index.screens()) if bits & wanted == wanted] for index in indexes]


def _by_pieces(pattern: Any, indexes: list[Index]) -> list[int]:
    """For each index, a bit for every entry that certainly has the pattern."""
    papers = Counter(chain.from_iterable(index.pieces for index in indexes))
    with rdBase.BlockLogs():
        holding = {piece for piece, _ in papers.most_common(MAX_PIECES) if lies_in(pattern, piece)}
    owners = ([int(index.pieces[each], 16) for each in holding.intersection(index.pieces)] for index in indexes)
    return [reduce(or_, own, 0) for own in owners]
