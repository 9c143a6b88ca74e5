"""Which paper a PDF is, from a quick look at its first pages."""

import re
from collections import Counter
from urllib.parse import unquote

from docproc.identity import Identity
from docproc.pdf.file import PdfFile, open_pdf
from docproc.sketch.lines import read_lines
from docproc.sketch.words import Line

PAGES_READ = 2
SUPPLEMENT_HEAD_LINES = 12
MIN_DOI_EVIDENCE = 1
MIN_TITLE_WORDS = 4
MAX_TITLE_LINES = 5

_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"|]+")
_STORED_DOI = re.compile(
    r"(?:prism:doi|pdfx:doi|crossmark:doi|dc:identifier)\b[^0-9]{0,80}?(10\.\d{4,9}/[^\s\"<]+)", re.I
)
_VERSIONED = re.compile(r"(.+\d[./-]?[.v])([1-9]\d?)")
_ARXIV = re.compile(r"^arXiv:\s?(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})v\d+\s+\[", re.MULTILINE)
_PATENT = re.compile(r"\bUS\s?((?:\d{1,2}\s?,\s?\d{3}\s?,\s?\d{3})|(?:20\d\d\s?/\s?\d{7}))\s?[AB]\s?[12l]?\b")
_SUPPLEMENT = re.compile(
    r"(?:electronic\s+)?(?:supporting|supplement(?:ary|al))\s+(?:online\s+)?(?:information|materials?|data|methods|figures)"
    r"(?:\s*\(E?SI\))?\s*(?:$|for\b|to\b|[:–—-])",
    re.IGNORECASE,
)
_CITATION = re.compile(r"^(?:\[\d+\]|\(\d+\)|\d{1,3}\.)\s+\D.*\b(?:19|20)\d\d\b")
_OTHER_WORK = re.compile(r"\b(?:see|related|comment(?:ary)? on|correction to|erratum|data|dataset|preprint of)\b", re.I)
_OWN_LEAD = re.compile(
    r"^(?:doi\b|https?://|dx\.doi|10\.)|\b(?:cite|citation|citing|published|licen[cs]e|article)\b|©", re.I
)
_LICENCE_LINK = re.compile(r"creativecommons\.org/(?:licenses/([a-z-]+)|publicdomain/(zero))/(\d\.\d)", re.IGNORECASE)


def identify(data: bytes, name: str) -> Identity:
    with open_pdf(data, name) as pdf:
        numbers = range(1, min(PAGES_READ, pdf.page_count) + 1)
        return identity_of(pdf, [read_lines(pdf.sketch(number).glyphs) for number in numbers])


def identity_of(pdf: PdfFile, pages: list[list[Line]]) -> Identity:
    """`pages` holds the lines of the first pages."""
    text = "\n".join(line.text for lines in pages for line in lines)
    first = "\n".join(line.text for line in pages[0])
    metadata, links = pdf.metadata(), pdf.links(1)
    arxiv, patent = _ARXIV.search(first), _PATENT.search(first)
    return Identity(
        doi=own_doi(pages, metadata, links),
        dois=tuple(dict.fromkeys(doi for lines in pages for doi, _ in _printed_dois(lines))),
        title=_title(metadata["title"], pages[0]),
        stored_title=metadata["title"],
        text=text,
        arxiv=arxiv[1] if arxiv else None,
        patent=re.sub(r"\D", "", patent[1]) if patent and re.search(r"patent", first, re.IGNORECASE) else None,
        is_supplement=_is_supplement(pages[0]),
        pages=pdf.page_count,
        licence=_licence(" ".join([re.sub(r"\s", "", first), *links])),
    )


def _title(stored: str, lines: list[Line]) -> str | None:
    """The stored one, unless it is only a file's name; else the largest sentence-like type on the page."""
    if len(stored.split()) >= MIN_TITLE_WORDS and not re.search(r"\.(?:docx?|pdf|indd|dvi|tex)\b", stored):
        return stored.strip()
    wordy = [line for line in lines if not line.angle and len(line.words) >= MIN_TITLE_WORDS]
    size = max((line.size for line in wordy), default=0.0)
    largest = [line.text for line in lines if not line.angle and abs(line.size - size) < 0.02 * size]
    return " ".join(largest) if 0 < len(largest) <= MAX_TITLE_LINES else None


def _trimmed(doi: str) -> str:
    doi = doi.rstrip(".,;:'’”").lower()
    for opening, closing in ("()", "[]", "{}", "<>"):
        if doi.endswith(closing) and doi.count(closing) > doi.count(opening):
            return _trimmed(doi[:-1])
    return doi


def _printed_dois(lines: list[Line]) -> list[tuple[str, str]]:
    """Each DOI with the text that leads up to it. One that is cut at the end of a line is continued."""
    found = []
    for line in lines:
        if "10." not in line.text:
            continue
        text = re.sub(r"(10\.\d{4,9}) ?/ ?", r"\1/", line.text)
        if text.endswith(("/", "-", ".")):
            below = [
                o for o in lines if 0 < o.baseline - line.baseline < 2 * line.size and o.box.x_overlap(line.box) > 0
            ]
            rest = below[0].words[0].text if below else ""
            text += rest if not text.endswith(".") or (rest[:1].islower() and any(map(str.isdigit, rest))) else ""
        found += [(_trimmed(match[0]), text[: match.start()]) for match in _DOI.finditer(text)]
    return found


def own_doi(pages: list[list[Line]], metadata: dict[str, str], links: list[str]) -> str | None:
    """The best attested DOI. One that appears only as a citation does, or in a tie, is nobody's to claim."""
    evidence: Counter[str] = Counter()
    stored = _STORED_DOI.findall(metadata["xmp"]) + _DOI.findall(f"{metadata['subject']} {metadata['title']}")
    for doi in dict.fromkeys(map(_trimmed, stored)):
        evidence[doi] += 4
    cited_from = min((line.baseline for line in pages[0] if line.text.lower().strip(" :") == "references"), default=1e9)
    front = _printed_dois([line for line in pages[0] if line.baseline < cited_from])
    later = {doi for lines in pages[1:] for doi, _ in _printed_dois(lines)}
    for doi, lead in dict(reversed(front)).items():
        if not _CITATION.match(lead) and not _OTHER_WORK.search(lead):
            evidence[doi] += 1 + bool(_OWN_LEAD.search(lead + "10.")) + 2 * (doi in later)
    linked = {_trimmed(doi) for link in links for doi in _DOI.findall(unquote(link).split("?")[0])}
    for doi in list(evidence):
        # A journal may give an article's parts DOIs of their own, which extend the article's.
        evidence[doi] += (doi in linked) + 3 * any(other.startswith(doi + ".") for other in evidence)
    # A revised article prints the DOIs of its earlier versions too.
    versions = {doi: match for doi in evidence if (match := _VERSIONED.fullmatch(doi))}
    for doi, match in versions.items():
        if any(other[1] == match[1] and int(other[2]) > int(match[2]) for other in versions.values()):
            evidence[doi] -= 1
    ranked = [*evidence.most_common(2), ("", 0), ("", 0)]
    return ranked[0][0] if ranked[0][1] >= MIN_DOI_EVIDENCE and ranked[0][1] > ranked[1][1] else None


def _is_supplement(lines: list[Line]) -> bool:
    """Papers point to their Supporting Information on page 1 too, but below the title and in small print."""
    level = [line for line in lines if line.angle == 0]
    sizes = sorted(line.size for line in level)
    return any(
        _SUPPLEMENT.match(line.text) and (index < 3 or line.size >= 0.75 * sizes[-1])
        for index, line in enumerate(level[:SUPPLEMENT_HEAD_LINES])
    )


def _licence(text: str) -> str | None:
    """The first one named: a second is usually the waiver for the article's data."""
    match = _LICENCE_LINK.search(text)
    if not match:
        return None
    return f"CC0-{match[3]}" if match[2] else f"CC-{match[1].upper()}-{match[3]}"
