"""A scan is read upright, and its items are reported on the page as displayed."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pydantic import BaseModel

from docproc.document import Document
from docproc.geometry import Box

if TYPE_CHECKING:
    from docproc.sketch.scan import Pose


def _boxed(value: object, page: int | None) -> Iterator[tuple[BaseModel, str, int | None]]:
    """Every field that holds a box, with the page that the box is on."""
    if isinstance(value, list):
        for each in value:
            yield from _boxed(each, page)
    elif isinstance(value, BaseModel):
        page = getattr(value, "page", page)
        for name, field in value:
            yield from [(value, name, page)] if isinstance(field, Box) else _boxed(field, page)


def put_back(document: Document, poses: dict[int, "Pose"]) -> None:
    """Move every box and chart point from the upright page, on which it was found, to the page as displayed."""
    for size in document.pages:
        if pose := poses.get(size.page):
            size.width, size.height = round(pose.displayed.width, 2), round(pose.displayed.height, 2)
    moved = {number: pose for number, pose in poses.items() if pose.quarters or pose.skew}
    # An item can be reached twice, and must move only once.
    fields = {(id(model), name): (model, name, page) for model, name, page in _boxed(document, None)} if moved else {}
    for model, name, page in fields.values():
        if page in moved:
            setattr(model, name, moved[page].back(getattr(model, name)).rounded())
    for chart in (chart for chart in document.charts if chart.page in moved):
        for point in (point for series in chart.series for point in series.points):
            point.at = point.at and moved[chart.page].back(Box(*point.at, *point.at)).rounded()[:2]
