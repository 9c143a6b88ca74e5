"""Markers that are set as text."""

from docproc.charts.marks import Form, Look, Marker
from docproc.sketch import Glyph

_SQUARE, _CIRCLE, _DIAMOND = (Form((reach,) * 4, 1.0) for reach in (1.0, 0.71, 0.5))
_UP, _DOWN = Form((0.5, 0.5, 1.0, 1.0), 1.0), Form((1.0, 1.0, 0.5, 0.5), 1.0)
_SOLID_SIGNS = {
    "●": _CIRCLE,
    "•": _CIRCLE,
    "■": _SQUARE,
    "▪": _SQUARE,
    "◆": _DIAMOND,
    "♦": _DIAMOND,
    "▲": _UP,
    "▼": _DOWN,
}
_OPEN_SIGNS = {
    "○": _CIRCLE,
    "❍": _CIRCLE,
    "□": _SQUARE,
    "❏": _SQUARE,
    "◇": _DIAMOND,
    "◊": _DIAMOND,
    "△": _UP,
    "▽": _DOWN,
}


def is_marker_sign(glyph: Glyph) -> bool:
    return glyph.text in _SOLID_SIGNS or glyph.text in _OPEN_SIGNS


def sign_marker(glyph: Glyph) -> Marker:
    solid = glyph.text in _SOLID_SIGNS
    form = (_SOLID_SIGNS if solid else _OPEN_SIGNS)[glyph.text]
    look = Look(glyph.colour if solid else None, glyph.colour, form)
    return Marker(glyph.box.centre, glyph.box, look, 0.03 * glyph.size, glyph.order)
