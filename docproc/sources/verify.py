"""Whether a download is the paper that was asked for. Indexes do point at the wrong file."""

import html
import re
import unicodedata
from collections.abc import Mapping
from enum import Enum

from docproc.identity import Identity
from docproc.sources.identifiers import without_version
from docproc.sources.services.preprints import is_preprint_doi

MIN_TEXT_CHARS = 100
"""With less, the pages are a scan."""
MIN_TITLE_CHARS = 12
TITLE_PIECE_CHARS = 8
MIN_TITLE_SHARE = 0.8
FRONT_CHARS = 3000
"""How far into the text a paper's own title may stand. Later, it may be a reference."""
NOTICE_CHARS = 500

_NOTICE = re.compile(
    r"^(?:(?:author|publisher) )?(?:correction|corrigendum|erratum|retraction|comment on|reply to)\b",
    re.IGNORECASE | re.MULTILINE,
)


class Verdict(Enum):
    RIGHT = "it is the paper"
    UNCHECKED = "nothing in it could be compared with the paper's DOI or title"
    SUPPLEMENT = "it is Supporting Information"
    OTHER_PAPER = "it is another paper"


def check_paper(identity: Identity, known: Mapping[str, str], title: str | None, is_direct: bool) -> Verdict:
    """`is_direct` says that the file's address follows from the identifier, rather than from an index."""
    doi = known.get("doi")
    if identity.is_supplement:
        return Verdict.SUPPLEMENT
    if doi and identity.doi == doi:
        return Verdict.RIGHT
    titled = _has_title(identity.text, title) if title else False
    if doi and identity.doi and not is_preprint_doi(identity.doi):
        # A repository's cover sheet has a DOI of its own, and cites the paper. So does a correction.
        is_notice = _NOTICE.search(identity.text[:NOTICE_CHARS]) and not _NOTICE.match(title or "")
        is_copy = titled and (is_direct or doi in identity.dois) and not is_notice
        return Verdict.RIGHT if is_copy else Verdict.OTHER_PAPER
    if is_direct:
        stated, wanted = without_version(identity.arxiv or ""), without_version(known.get("arxiv", ""))
        return Verdict.OTHER_PAPER if stated and wanted and stated != wanted and not titled else Verdict.RIGHT
    if titled:
        return Verdict.RIGHT
    comparable = len(identity.text) >= MIN_TEXT_CHARS and len(letters(title or "")) >= MIN_TITLE_CHARS
    return Verdict.OTHER_PAPER if comparable else Verdict.UNCHECKED


def _has_title(text: str, title: str) -> bool:
    """Whether most of a title stands in one place near the start of a text, whatever its line breaks and signs."""
    wanted = title_letters(title)
    if len(wanted) < MIN_TITLE_CHARS:
        return False
    front = letters(text)[:FRONT_CHARS]
    pieces = [wanted[start : start + TITLE_PIECE_CHARS] for start in range(0, len(wanted), TITLE_PIECE_CHARS)]
    windows = (front[start : start + 2 * len(wanted)] for start in range(0, len(front), len(wanted) // 2))
    return any(sum(piece in window for piece in pieces) >= MIN_TITLE_SHARE * len(pieces) for window in windows)


def title_letters(title: str) -> str:
    """Services give titles with HTML in them."""
    return letters(re.sub(r"</?\w+>", "", html.unescape(title)))


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))
