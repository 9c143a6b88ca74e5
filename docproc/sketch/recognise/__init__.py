"""Reads single glyphs by their shape, with a small network trained on open fonts (see models/glyphs)."""

from docproc.sketch.recognise.classes import (
    MARKERS,
    UNKNOWN,
    Metrics,
    implied_setting,
    is_class,
    metrics,
    pen_span,
    stem_letter,
)
from docproc.sketch.recognise.network import recognise
from docproc.sketch.recognise.reading import Reading

__all__ = [
    "MARKERS",
    "UNKNOWN",
    "Metrics",
    "Reading",
    "implied_setting",
    "is_class",
    "metrics",
    "pen_span",
    "recognise",
    "stem_letter",
]
