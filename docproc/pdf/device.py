"""A MuPDF device that records what a page paints, following clips, masks and transparency."""

import hashlib
import math
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from docproc.geometry import Box, bounds
from docproc.limits import Limits
from docproc.pdf.engine import Matrix, matrix_of, mupdf
from docproc.pdf.fonts import Fonts
from docproc.pdf.paths import PathReader, is_upright_rectangle
from docproc.pdf.pixels import placed_image, rgb_space
from docproc.pdf.text import TextReader
from docproc.sketch import BLACK, Colour, Glyph, Image, Path, Shape
from docproc.sketch.marks import box_of, rectangle

MIN_VISIBLE_OPACITY = 0.02
UNKNOWN_PATTERN_COLOUR: Colour = (128, 128, 128)
ROUND_CAP = 1
NOWHERE = Box(-1e9, -1e9, -1e9, -1e9)

_OPERATIONS = """fill_path stroke_path clip_path clip_stroke_path fill_text stroke_text clip_text clip_stroke_text
    ignore_text fill_shade fill_image fill_image_mask clip_image_mask pop_clip begin_mask end_mask begin_group
    end_group begin_tile end_tile"""


class Cover(NamedTuple):
    """An opaque rectangle, which hides what was painted before it."""

    box: Box
    order: int


@dataclass
class Painting:
    shapes: list[Shape] = field(default_factory=list)
    glyphs: list[Glyph] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    hidden_glyphs: list[Glyph] = field(default_factory=list)
    covers: list[Cover] = field(default_factory=list)
    drawn: int = 0
    """How many shapes and pictures it paints, those past the limit included."""
    oversized: list[tuple[Box, str]] = field(default_factory=list)
    """Where pictures lie that must not be decoded, and why."""


class _State(NamedTuple):
    clip: Box
    outline: tuple[Path, ...] = ()
    """The innermost clipping path, which is what a pattern fills."""
    opacity: float = 1.0
    plain: bool = True
    """Whether paint lands unchanged on the whole clip box: no mask, blending or shaped clip."""
    painting: bool = True
    """False while a mask or a pattern's cell is being defined."""


def _unit_square(matrix: Matrix) -> Box:
    a, b, c, d, e, f = matrix
    return bounds([(e, f), (e + a, f + b), (e + c, f + d), (e + a + c, f + b + d)])


class Recorder(mupdf.FzDevice2):  # type: ignore[misc]
    """MuPDF calls the public methods, with its context first and arguments that are not all needed."""

    def __init__(self, page: Box, fonts: Fonts, limits: Limits) -> None:
        super().__init__()
        self._limits = limits
        for operation in _OPERATIONS.split():
            getattr(self, f"use_virtual_{operation}")()
        self.painting = Painting()
        self._states = [_State(page)]
        self._paths = PathReader()
        self._text = TextReader(fonts)
        self._order = 0
        self._rgb = rgb_space()
        self._colours: dict[tuple[float, ...], Colour] = {}
        self._pattern_cell: list[tuple[Colour, tuple[Path, ...]]] = []

    def _colour(self, space: Any, values: Any, params: Any) -> Colour:
        if not space:
            return BLACK
        key = (int(space.this), *[mupdf.floats_getitem(values, index) for index in range(space.n)])
        if key not in self._colours:
            rgb = mupdf.ll_fz_convert_color(space, values, self._rgb.m_internal, None, params)
            red, green, blue = (min(255, max(0, round(255 * value))) for value in rgb[:3])
            self._colours[key] = (red, green, blue)
        return self._colours[key]

    def _next_order(self) -> int:
        self._order += 1
        return self._order

    def _is_past_limit(self) -> bool:
        self.painting.drawn += 1
        return self.painting.drawn > self._limits.shapes

    def _add_shape(self, shape: Shape) -> bool:
        state = self._states[-1]
        if not state.painting:
            self._pattern_cell.append((shape.colour, shape.paths))
            return False
        shape.opacity *= state.opacity
        visible = (
            shape.box if state.clip.covers(shape.box) else shape.box.intersection(state.clip.grown(shape.width / 2))
        )
        if visible is None or shape.opacity < MIN_VISIBLE_OPACITY:
            return False
        if visible != shape.box:
            shape.box, shape.clip = visible, state.clip
        shape.order = self._next_order()
        self.painting.shapes.append(shape)
        return True

    def fill_path(
        self, _: Any, path: Any, even_odd: int, ctm: Any, space: Any, values: Any, alpha: float, params: Any
    ) -> None:
        if self._is_past_limit() or not (outline := self._paths.read(path, matrix_of(ctm))):
            return
        paths = tuple([p if p.closed or len(p.points) < 3 else Path(p.points, True, p.curved) for p in outline.paths])
        shape = Shape(
            paths, outline.box, True, self._colour(space, values, params), even_odd=bool(even_odd), opacity=alpha
        )
        if self._add_shape(shape) and shape.opacity == 1 and self._states[-1].plain and is_upright_rectangle(paths):
            self.painting.covers.append(Cover(shape.box, shape.order))

    def stroke_path(
        self, _: Any, path: Any, pen: Any, ctm: Any, space: Any, values: Any, alpha: float, params: Any
    ) -> None:
        if self._is_past_limit():
            return
        matrix = matrix_of(ctm)
        if not (outline := self._paths.read(path, matrix)):
            return
        scale = math.sqrt(abs(matrix[0] * matrix[3] - matrix[1] * matrix[2]))
        steps = range(pen.dash_len)
        dash = tuple(mupdf.floats_getitem(pen.dash_list, index) * scale for index in steps) if steps else ()
        colour = self._colour(space, values, params)
        round_ends = pen.start_cap == ROUND_CAP
        self._add_shape(Shape(*outline, False, colour, pen.linewidth * scale, dash, round_ends, opacity=alpha))

    def _fill_clip(self, colour: Colour, pattern: str, opacity: float = 1.0) -> None:
        state = self._states[-1]
        paths = state.outline or (rectangle(state.clip),)
        self._add_shape(Shape(paths, box_of(paths), True, colour, opacity=opacity, pattern=pattern))

    def fill_shade(self, _: Any, _shade: Any, _ctm: Any, alpha: float, _params: Any) -> None:
        self._fill_clip(UNKNOWN_PATTERN_COLOUR, "gradient", alpha)

    def begin_tile(self, *_: Any) -> int:
        self._pattern_cell = []
        self._states.append(self._states[-1]._replace(painting=False))
        return 0

    def end_tile(self, _: Any) -> None:
        self._pop()
        cell, self._pattern_cell = self._pattern_cell, []
        self._fill_clip(cell[-1][0] if cell else UNKNOWN_PATTERN_COLOUR, _pattern_name(cell))

    def _read_text(self, text: Any, ctm: Any, colour: Colour, alpha: float) -> list[Glyph]:
        """Records hidden glyphs, and returns the others."""
        state = self._states[-1]
        if not state.painting:
            return []
        hidden = alpha * state.opacity < MIN_VISIBLE_OPACITY
        glyphs = self._text.read(text, matrix_of(ctm), state.clip, colour, self._next_order(), hidden)
        if hidden:
            self.painting.hidden_glyphs += glyphs
        return [] if hidden else glyphs

    def fill_text(self, _: Any, text: Any, ctm: Any, space: Any, values: Any, alpha: float, params: Any) -> None:
        self.painting.glyphs += self._read_text(text, ctm, self._colour(space, values, params), alpha)

    def stroke_text(
        self, _: Any, text: Any, _pen: Any, ctm: Any, space: Any, values: Any, alpha: float, params: Any
    ) -> None:
        # Word processors stroke the letters of a font that has no bold face.
        glyphs = self._read_text(text, ctm, self._colour(space, values, params), alpha)
        self.painting.glyphs += [replace(glyph, bold=True) for glyph in glyphs]

    def ignore_text(self, _: Any, text: Any, ctm: Any) -> None:
        self._read_text(text, ctm, BLACK, 0.0)

    def _add_image(self, native: Any, ctm: Any, alpha: float, ink: Colour | None) -> None:
        state, matrix = self._states[-1], matrix_of(ctm)
        whole = _unit_square(matrix)
        if not state.painting:
            self._pattern_cell.append((ink or UNKNOWN_PATTERN_COLOUR, (rectangle(Box(0, 0, native.w, native.h)),)))
            return
        visible = whole.intersection(state.clip)
        if visible is None or not visible.area or alpha * state.opacity < MIN_VISIBLE_OPACITY or self._is_past_limit():
            return
        for samples in filter(None, (native, native.mask)):
            if cause := self._limits.too_many_pixels(samples.w, samples.h):
                self.painting.oversized.append((visible, cause))
                return
        image = placed_image(native, matrix, whole, visible, self._next_order(), ink)
        self.painting.images.append(image)
        upright = not (matrix[1] or matrix[2]) or not (matrix[0] or matrix[3])
        if ink is None and state.plain and alpha * state.opacity == 1 and upright and not native.use_colorkey:
            self.painting.covers.append(Cover(visible, image.order))

    def fill_image(self, _: Any, image: Any, ctm: Any, alpha: float, _params: Any) -> None:
        self._add_image(image, ctm, alpha, None)

    def fill_image_mask(self, _: Any, image: Any, ctm: Any, space: Any, values: Any, alpha: float, params: Any) -> None:
        self._add_image(image, ctm, alpha, self._colour(space, values, params))

    def _push_clip(self, box: Box, outline: tuple[Path, ...] = ()) -> None:
        state = self._states[-1]
        clip = box if state.clip.covers(box) else state.clip.intersection(box) or NOWHERE
        plain = state.plain and is_upright_rectangle(outline)
        self._states.append(_State(clip, outline, state.opacity, plain, state.painting))

    def _pop(self) -> None:
        if len(self._states) > 1:
            self._states.pop()

    def clip_path(self, _: Any, path: Any, _even_odd: int, ctm: Any, _scissor: Any) -> None:
        paths, box = self._paths.read(path, matrix_of(ctm)) or ((), NOWHERE)
        self._push_clip(box, paths)

    def clip_stroke_path(self, _: Any, path: Any, pen: Any, ctm: Any, _scissor: Any) -> None:
        rect = mupdf.ll_fz_bound_path(path, pen, ctm)
        self._push_clip(Box(rect.x0, rect.y0, rect.x1, rect.y1))

    def clip_text(self, _: Any, text: Any, ctm: Any, _scissor: Any) -> None:
        # Letters used as a clip show in whatever is painted through them.
        self.painting.glyphs += self._read_text(text, ctm, BLACK, 1.0)
        self._push_clip(NOWHERE)

    def clip_stroke_text(self, context: Any, text: Any, _pen: Any, ctm: Any, scissor: Any) -> None:
        self.clip_text(context, text, ctm, scissor)

    def clip_image_mask(self, _: Any, _image: Any, ctm: Any, _scissor: Any) -> None:
        self._push_clip(_unit_square(matrix_of(ctm)))

    def pop_clip(self, _: Any) -> None:
        self._pop()

    def begin_mask(self, *_: Any) -> None:
        self._states.append(self._states[-1]._replace(painting=False))

    def end_mask(self, *_: Any) -> None:
        self._pop()
        self._states.append(self._states[-1]._replace(plain=False))

    def begin_group(
        self, _: Any, _area: Any, _space: Any, _isolated: int, _knockout: int, blend: int, alpha: float
    ) -> None:
        state = self._states[-1]
        self._states.append(state._replace(opacity=state.opacity * alpha, plain=state.plain and not blend))

    def end_group(self, _: Any) -> None:
        self._pop()


def _pattern_name(cell: list[tuple[Colour, tuple[Path, ...]]]) -> str:
    """Alike for cells that look alike, wherever they are anchored."""
    drawn = [(colour, path.points) for colour, paths in cell for path in paths]
    x0, y0 = drawn[0][1][0] if drawn else (0.0, 0.0)
    look = [(colour, [(round(x - x0, 1) + 0.0, round(y - y0, 1) + 0.0) for x, y in points]) for colour, points in drawn]
    return "tile-" + hashlib.sha256(repr(look).encode()).hexdigest()[:8]
