"""Charts."""

from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel, Field

from docproc.document.base import BBox, Reading, import_pandas
from docproc.document.markup import unescape, without_emphasis

if TYPE_CHECKING:
    import pandas

ChartKind = Literal["bar", "line", "scatter", "curve", "pie", "heat_map", "3d", "unknown"]
SeriesKind = Literal["bar", "line", "scatter", "curve"]
AxisScale = Literal["linear", "log", "category", "relative", "unknown"]

_POINT_COLUMNS = ("group", "x", "y", "x_precision", "y_precision", "x_low", "x_high", "y_low", "y_high", "printed")
COLUMNS = ("series", *_POINT_COLUMNS, "x_title", "y_title")


def _optional(description: str, default: Any = None) -> Any:
    """A field that is left out of the JSON when unset, since a curve has thousands of points."""
    return Field(default=default, description=description, exclude_if=lambda value: value is default)


class Tick(BaseModel):
    value: float | str
    at: float = Field(description="Its place on the page, along the axis.")


class Axis(BaseModel):
    title: str | None = Field(default=None, description="As printed, with its unit.")
    unit: str | None = None
    scale: AxisScale = Field(
        default="unknown",
        description="relative: no numbers are printed, and values run from 0 to 1 across the plot. "
        "unknown: not calibrated, see `problem`.",
    )
    range: tuple[float, float] | None = Field(
        default=None, description="At the plot's left and right, or foot and top."
    )
    ticks: list[Tick] = Field(default=[], description="The labels that the scale rests on.")
    arbitrary: bool = Field(default=False, description="Whether its units are arbitrary.")
    broken: bool = False
    shared: bool = Field(default=False, description="Whether its labels stand at another panel.")
    factor: float | None = Field(default=None, description="A multiplier printed at its end. Values include it.")
    problem: str | None = Field(default=None, description="Why it could not be calibrated.")


class DataPoint(BaseModel):
    x: float | str = Field(description="A category is a string, also for horizontal bars.")
    y: float = Field(description="For a part of a stacked bar: its own length.")
    group: str | None = _optional("The outer label of a category on two levels.")
    x_precision: float | None = _optional("How far x may be off through the reading, either way.")
    y_precision: float | None = _optional("How far y may be off through the reading, either way.")
    x_low: float | None = _optional("Where an error bar ends.")
    x_high: float | None = _optional("Where an error bar ends.")
    y_low: float | None = _optional("Where an error bar ends.")
    y_high: float | None = _optional("Where an error bar ends.")
    printed: bool = _optional("Whether y is a printed number that agrees with the mark.", False)
    at: tuple[float, float] | None = _optional("Its place on the page.")


class Series(BaseModel):
    name: str | None = None
    kind: SeriesKind | None = Field(default=None, description="A curve is given at its drawn resolution.")
    axis: Literal["y", "y2"] = "y"
    colour: str | None = Field(default=None, description="As #rrggbb.")
    points: list[DataPoint] = []


class Chart(Reading):
    """One panel. Without series, `doubts` says why."""

    kind: ChartKind
    figure: str | None = Field(default=None, description="The id of its figure.")
    panel: str | None = Field(default=None, description="Its letter, without brackets.")
    title: str | None = None
    origin: Literal["vector", "raster"] = "vector"
    plot: BBox | None = Field(default=None, description="The area between the axes.")
    x_axis: Axis | None = Field(default=None, description="For horizontal bars, the upright axis of categories.")
    y_axis: Axis | None = None
    y2_axis: Axis | None = Field(default=None, description="A second y axis, on the right.")
    horizontal: bool = Field(default=False, description="Whether y runs from left to right.")
    stacked: bool = False
    series: list[Series] = Field(default=[])
    image: str | None = Field(default=None, description="The points over the original, relative to the paper's folder.")

    def axis_of(self, series: Series) -> Axis | None:
        return self.y2_axis if series.axis == "y2" else self.y_axis

    def rows(self) -> list[dict[str, float | str | bool | None]]:
        """One for each point. Text keeps its script tags; a series without a name is called by its number."""
        rows = []
        for number, series in enumerate(self.series, start=1):
            name = {"series": _cell(series.name or f"series {number}")}
            titles = {"x_title": _title(self.x_axis), "y_title": _title(self.axis_of(series))}
            rows += [name | {key: _cell(getattr(p, key)) for key in _POINT_COLUMNS} | titles for p in series.points]
        return rows

    def to_pandas(self) -> "pandas.DataFrame":
        """The `rows` as a data frame."""
        numeric = [column for column in _POINT_COLUMNS if column.startswith(("y", "x_"))]
        frame: pandas.DataFrame = import_pandas().DataFrame(self.rows(), columns=list(COLUMNS))
        return frame.astype(dict.fromkeys(numeric, float))


def named_axes(chart: Chart) -> list[tuple[str, Axis]]:
    named = (("x", chart.x_axis), ("y", chart.y_axis), ("second y", chart.y2_axis))
    return [(name, axis) for name, axis in named if axis]


def _cell(value: float | str | bool | None) -> float | str | bool | None:
    return unescape(without_emphasis(value)) if isinstance(value, str) else value


def _title(axis: Axis | None) -> float | str | bool | None:
    return _cell(axis.title) if axis else None
