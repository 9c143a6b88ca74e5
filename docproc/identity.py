"""Which paper a file is. `pdf.identity` reads that, and `sources` matches it with what was asked for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Identity:
    doi: str | None
    """The paper's own, in lower case."""
    dois: tuple[str, ...]
    title: str | None
    stored_title: str
    """From the file's metadata; often empty or wrong."""
    text: str
    arxiv: str | None
    patent: str | None
    is_supplement: bool
    pages: int
    licence: str | None = None
