"""The search index in a paper's folder, which spares a look-up from parsing JSON and SMILES.

After a head, it has a line for each field of Index but the last, which is a screen and an RDKit binary for each
entry. A search parses only what it needs. The index holds nothing that document.json lacks, and is made anew if it is
missing or does not fit.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, reduce
from io import BytesIO
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO
from zlib import crc32

from docproc.errors import InputError
from docproc.find.entries import SHOWN_FIELDS, Entry, entries_of
from docproc.sources.files import write_whole
from docproc.spreadsheet import csv_line

if TYPE_CHECKING:
    from docproc.document import Document

INDEX_FILE = ".find-index"
DOCUMENT_FILE = "document.json"
LAYOUT = 3
SCREEN_BYTES = 256
READ_BYTES = 32_768
"""Most indexes take one read."""


@dataclass(frozen=True)
class Index:
    doi: str | None
    rows_json: bytes
    outlines_json: bytes
    printed_json: bytes = b"[]"
    sizes_json: bytes = b"[]"
    pieces_line: bytes = b""
    data: bytes = b""

    @classmethod
    def of(cls, rows: list[list[Any]]) -> "Index":
        """For searches by label and by structure."""
        return cls(None, json_line(rows), _outlines_line(map(Entry._make, rows)))

    @cached_property
    def rows(self) -> list[list[Any]]:
        """The fields of an Entry. Few are ever wanted as objects."""
        return list(json.loads(self.rows_json))

    def may_hold(self, text: str) -> bool:
        """Whether some field has this text in it, without parsing any."""
        return json.dumps(text)[1:-1].encode() in self.rows_json

    @property
    def outlines(self) -> list[tuple[str, int]]:
        """The first two fields of each Generic, which mostly show that no row need be parsed."""
        return list(json.loads(self.outlines_json.decode()))

    @cached_property
    def printed(self) -> list[str]:
        """Each entry's shown fields as CSV. Writing those of a common pattern takes longer than finding them."""
        return list(json.loads(self.printed_json))

    @cached_property
    def pieces(self) -> dict[str, str]:
        """For each, a hexadecimal number with a bit for every entry that has it."""
        words = self.pieces_line.decode().split()
        return dict(zip(words[::2], words[1::2], strict=True))

    def screens(self) -> list[int]:
        starts = range(0, self._offsets[0], SCREEN_BYTES)
        return [int.from_bytes(self.data[start : start + SCREEN_BYTES]) for start in starts]

    @cached_property
    def _offsets(self) -> list[int]:
        sizes = json.loads(self.sizes_json)
        return list(accumulate(sizes, initial=len(sizes) * SCREEN_BYTES))

    def binary(self, number: int) -> bytes:
        """Empty for an entry without a structure."""
        return self.data[self._offsets[number] : self._offsets[number + 1]]


def json_line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _outlines_line(entries: Iterable[Entry]) -> bytes:
    return json_line([entry.scaffold[:2] for entry in entries if entry.scaffold])


def index_bytes(document: "Document", stored: bytes = b"") -> bytes:
    """`stored` is its document.json, so that an edit of that is noticed."""
    from rdkit import Chem, rdBase

    from docproc.find.pieces import pieces_of
    from docproc.find.screens import screen_bits

    entries = list(entries_of(document))
    with rdBase.BlockLogs():
        mols = [Chem.MolFromSmiles(entry.smiles.partition(" ")[0]) if entry.smiles else None for entry in entries]
    binaries = [bytes(mol.ToBinary()) if mol else b"" for mol in mols]
    screens = [(screen_bits(mol) if mol else 0).to_bytes(SCREEN_BYTES) for mol in mols]
    owners: dict[str, int] = defaultdict(int)
    for number, mol in enumerate(mols):
        for piece in pieces_of(mol) if mol else ():
            owners[piece] |= 1 << number
    pieces = " ".join(f"{piece} {bits:x}" for piece, bits in owners.items()).encode() + b"\n"
    printed = [csv_line(entry[: len(SHOWN_FIELDS)]) for entry in entries]
    texts = json_line(entries) + _outlines_line(entries) + json_line(printed)
    structures = b"".join([json_line([len(each) for each in binaries]), pieces, *screens, *binaries])
    head = {
        "made_for": [LAYOUT, len(stored), crc32(texts), rdBase.rdkitVersion, crc32(structures)],
        "document": crc32(stored),
        "doi": document.source.doi,
    }
    return json_line(head) + texts + structures


def _checksum(parts: list[bytes]) -> int:
    return reduce(lambda so_far, part: crc32(part, so_far), parts, 0)


def _parsed(head: Any, rest: BinaryIO, document_size: int, rdkit_version: str | None) -> Index | None:
    texts = [rest.readline(), rest.readline(), rest.readline()]
    structures = [rest.readline(), rest.readline(), rest.read()] if rdkit_version else []
    wanted = [LAYOUT, document_size, _checksum(texts), *([rdkit_version, _checksum(structures)] if structures else [])]
    return Index(head["doi"], *texts, *structures) if head["made_for"][: len(wanted)] == wanted else None


def index_from(data: bytes, rdkit_version: str | None, document_size: int = 0) -> Index | None:
    """Of `index_bytes`. None if they are another layout's or another RDKit's."""
    stored = BytesIO(data)
    return _parsed(json.loads(stored.readline()), stored, document_size, rdkit_version)


def _stored_document(folder: Path) -> tuple["Document", bytes]:
    from docproc.document import Document

    path = folder / DOCUMENT_FILE
    try:
        stored = path.read_bytes()
        return Document.model_validate_json(stored), stored
    except OSError as error:
        raise InputError(str(path), f"cannot be opened ({error.strerror})") from None
    except ValueError:
        raise InputError(str(path), "is not a document that this docproc can read") from None


def read_document(folder: Path) -> "Document":
    return _stored_document(folder)[0]


def has(folder: Path | str, name: str) -> bool:
    """Making a Path for each of thousands of papers would take longer than searching them."""
    return os.access(f"{folder}/{name}", os.F_OK)


def _stored_index(folder: Path, rdkit_version: str | None) -> Index | None:
    document = os.stat(f"{folder}/{DOCUMENT_FILE}")  # noqa: PTH116
    with open(f"{folder}/{INDEX_FILE}", "rb", READ_BYTES) as stored:  # noqa: PTH123
        head = json.loads(stored.readline().decode())
        # An edit need not change the size, and a copy changes the time.
        if document.st_mtime_ns > os.fstat(stored.fileno()).st_mtime_ns:
            if crc32((folder / DOCUMENT_FILE).read_bytes()) != head["document"]:
                return None
            with suppress(OSError):
                (folder / INDEX_FILE).touch()
        return _parsed(head, stored, document.st_size, rdkit_version)


def read_index(folder: Path, rdkit_version: str | None = None) -> Index:
    """What serves a substructure search is read only for an `rdkit_version`, which it must have been made by."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        if index := _stored_index(folder, rdkit_version):
            return index
    document, stored = _stored_document(folder)
    data = index_bytes(document, stored)
    with suppress(OSError):  # The folder may be someone else's.
        write_whole(folder / INDEX_FILE, data)
    index = index_from(data, rdkit_version, len(stored))
    assert index is not None
    return index
