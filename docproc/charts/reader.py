"""From a figure's Sketch to its charts, in order."""

from collections.abc import Sequence
from itertools import product
from statistics import median
from typing import TYPE_CHECKING

from docproc.charts.axes import find_rulers, with_drawn_signs
from docproc.charts.doubts import tracing_doubts
from docproc.charts.legend import Entry, find_entries, without_legends
from docproc.charts.lookalikes import arrow_doubts, series_doubts
from docproc.charts.marks import MIN_PICTURE_SIDE_PX, Marks
from docproc.charts.naming import choose_axes, name_from_labels, name_from_legend
from docproc.charts.numbers import find_numbers
from docproc.charts.panels import Panel, find_panels, is_evident, is_ticked_scale
from docproc.charts.plot import Plot, drop_strays, read_plot
from docproc.charts.signs import is_marker_sign
from docproc.charts.spines import find_spines
from docproc.charts.text import Text
from docproc.charts.titles import take_axis_title, take_letter, take_multiplier, take_title
from docproc.charts.unreadable import find_unreadable, is_shaded
from docproc.charts.values import as_chart
from docproc.charts.vector import vector_marks
from docproc.document import Chart
from docproc.geometry import Box
from docproc.sketch import Sketch
from docproc.sketch.lines import read_lines
from docproc.sketch.words import Line

if TYPE_CHECKING:
    from docproc.charts.raster.scan import Scan


def read_charts(sketch: Sketch, page: int) -> list[Chart]:
    """One for each panel of a figure, without ids. Outlined lettering must have been read."""
    # A scan's own OCR layer is too rough for tick labels, and is read anew.
    glyphs = [glyph for glyph in sketch.glyphs if glyph.origin != "ocr"]
    live = read_lines([glyph for glyph in glyphs if not is_marker_sign(glyph)])
    scans = _scans(sketch, live)
    numbers = find_numbers(live + [line for scan in scans for line in scan.lines])
    if len(numbers) < 2:
        return find_unreadable(sketch, [scan.picture for scan in scans], [], page)
    em = median(number.size for number in numbers)
    marks = vector_marks(sketch.shapes, [glyph for glyph in glyphs if is_marker_sign(glyph)], em)
    spines = find_spines(sum((scan.marks for scan in scans), marks), em)
    panels = find_panels(spines, find_rulers(spines, with_drawn_signs(numbers, marks.rules)), em)
    charts = _read_panels(panels, scans, live, marks, sketch, page, em) if panels else []
    return charts + find_unreadable(sketch, [scan.picture for scan in scans], charts, page)


def _read_panels(
    panels: list[Panel], scans: list["Scan"], live: list[Line], marks: Marks, sketch: Sketch, page: int, em: float
) -> list[Chart]:
    """`marks` are the vector ones."""
    skeleton = sum((scan.marks for scan in scans), marks)
    sources = {panel: scan for panel in panels for scan in scans if scan.shows(panel)}
    ticks = {word for panel in panels for ruler in panel.rulers for label in ruler.labels for word in label.words}
    for panel, scan in sources.items():
        scan.read_around(panel, ticks, em)
    lines = live + [line for scan in scans for line in scan.lines]
    text = Text(lines)
    untaken = [line for line in lines if ticks.isdisjoint(line.words)]
    keys = sum((scan.keys(untaken, em) for scan in scans if scan in sources.values()), marks)
    entries = find_entries(text, ticks, keys, panels, bool(sources))
    marks = without_legends(marks, entries)
    plots = []
    for panel in panels:
        insets = _insets(panel, panels, em)
        plot, own = Plot(panel, panel in sources), _own_marks(marks, panel, insets, em)
        if plot.traced:
            tracing = sources[panel].trace(panel, entries, insets, em)
            own, plot.doubts, plot.shaded = own + tracing.marks, tracing.doubts, tracing.shaded
        plot.shaded = plot.shaded or is_shaded(own.patches, sketch.images, panel.frame)
        read_plot(plot, own, skeleton, text, entries, sketch, em)
        plots.append(plot)
    _read_surroundings(plots, text, entries, em)
    loose = find_numbers(text.free())
    charts = [as_chart(plot, loose, page) for plot in plots]
    return [chart for chart, panel in zip(charts, panels, strict=True) if _is_chart(chart, panel)]


def _is_chart(chart: Chart, panel: Panel) -> bool:
    has_curves = chart.kind == "curve" and chart.origin == "vector" and any(map(is_ticked_scale, panel.rulers))
    return bool(chart.series) or has_curves or is_evident(panel)


def _scans(sketch: Sketch, live: Sequence[Line]) -> list["Scan"]:
    if not any(max(image.columns, image.rows) >= MIN_PICTURE_SIDE_PX for image in sketch.images):
        return []
    from docproc.charts.raster.picture import pictures_of
    from docproc.charts.raster.scan import Scan

    return [Scan(picture, live) for picture in pictures_of(sketch.images, sketch.box)]


def _insets(panel: Panel, panels: Sequence[Panel], em: float) -> list[Box]:
    return [
        other.frame.grown(0.5 * em)
        for other in panels
        if other.frame.area < 0.6 * panel.frame.area
        and panel.frame.holds(other.frame.centre)
        # A colour bar is a lone axis, whose plot is only guessed.
        and (panel.frame.grown(em).covers(other.frame) or all(r.spine.drawn or r.labels for r in other.rulers))
    ]


def _own_marks(marks: Marks, panel: Panel, insets: Sequence[Box], em: float) -> Marks:
    roomy = panel.frame.grown(max(em, 0.25 * panel.frame.width), max(em, 0.3 * panel.frame.height))
    return marks.where(
        lambda box: panel.reach.holds(box.centre) and roomy.covers(box) and not any(i.covers(box) for i in insets)
    )


def _read_surroundings(plots: Sequence[Plot], text: Text, entries: Sequence[Entry], em: float) -> None:
    """Each kind of text is taken for all panels before the next, less certain kind."""
    panels = [plot.panel for plot in plots]
    text.take(word for panel in panels for ruler in panel.rulers for label in ruler.labels for word in label.words)
    for panel in panels:
        for ruler in panel.rulers:
            borrowers = [own for other in panels for own in other.rulers if own.shared and own.scale is ruler.scale]
            take_multiplier(ruler, panel.frame, text, em)
            for borrower in borrowers:
                borrower.scale = ruler.scale
    extents = [plot.labelled for plot in plots]
    for plot, extent in zip(plots, extents, strict=True):
        panel = plot.panel
        plot.level_title = take_axis_title(text, panel.frame, extent, False, panel.level.side or 1, em)
        plot.upright_title = take_axis_title(text, panel.frame, extent, True, panel.upright.side or -1, em)
        if panel.second:
            plot.second_title = take_axis_title(text, panel.frame, extent, True, panel.second.side, em)
    _share_titles(plots)
    for plot, extent in zip(plots, extents, strict=True):
        plot.letter = take_letter(text, plot.panel.frame, extent, em)
    for plot in plots:
        plot.title = take_title(text, plot.panel.frame, em)
        plot.doubts += name_from_legend(plot.series, entries, plot.panel, panels, plot.traced)
        drop_strays(plot)
        plot.doubts += arrow_doubts(plot.series, text, plot.panel.frame, em)
        name_from_labels(plot.series, text, plot.panel, plot.leaders, em)
        plot.doubts += series_doubts(plot.series, plot.panel, text, plot.traced, em)
        plot.doubts += tracing_doubts(plot.series, bool(plot.categories)) if plot.traced else []
        if plot.panel.second:
            plot.doubts += choose_axes(plot.series, plot.panel, (plot.upright_title, plot.second_title))


def _share_titles(plots: Sequence[Plot]) -> None:
    """A shared axis has its title where it has its labels."""
    for plot, other in product(plots, repeat=2):
        if plot.panel.level.shared and plot.panel.level.scale is other.panel.level.scale:
            plot.level_title = plot.level_title or other.level_title * (not other.panel.level.shared)
        if plot.panel.upright.shared and plot.panel.upright.scale is other.panel.upright.scale:
            plot.upright_title = plot.upright_title or other.upright_title * (not other.panel.upright.shared)
