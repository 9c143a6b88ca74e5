"""Charts that invite a wrong reading."""

import numpy as np
import pytest

from docproc.sketch import ocr
from tests.charts.drawing import both_inks, by_name, near, new_figure, read, read_one, xs, ys

X, Y = [1, 2, 3, 4, 5], [12, 35, 28, 61, 47]


@both_inks
def test_a_table_under_the_bars_gives_their_values(ink):
    figure, axes = new_figure()
    names, values = ["Water", "Ether", "Hexane", "Brine"], [41.25, 18.75, 65.15, 30.45]
    axes.bar(range(4), values, 0.4, color="black")
    axes.set(xlim=(-0.5, 3.5), ylim=(-20, 80), xticks=[], yticks=range(0, 81, 20))
    axes.hlines([0, -10], -0.5, 3.5, "black", lw=0.8)
    axes.vlines([0.5, 1.5, 2.5], -20, 0, "black", lw=0.8)
    for at, (name, value) in enumerate(zip(names, values, strict=True)):
        axes.text(at, -5, name, ha="center", va="center")
        axes.text(at, -15, value, ha="center", va="center")
    (series,) = read_one(figure, ink).series
    assert (xs(series), ys(series)) == (names, values)


@both_inks
def test_the_keys_of_a_framed_legend_are_not_points(ink):
    figure, axes = new_figure()
    axes.plot(X, Y, "o-", label="Run A")
    axes.plot(X, np.divide(Y, 2), "s-", label="Run B")
    axes.legend(loc="upper left")
    assert ys(by_name(read_one(figure, ink))["Run A"]) == near(Y, 55, ink)


def test_a_chromatogram_with_marked_points_keeps_its_curve():
    figure, axes = new_figure()
    x = np.linspace(0, 30, 3000)
    noise = np.random.default_rng(0).normal(0, 0.5, len(x))
    y = 100 * np.exp(-(((x - 14.3) / 0.1) ** 2)) + noise
    axes.plot(x, y, "k", lw=0.3)
    axes.plot(x[::40], y[::40], "bo", mfc="none")
    (curve,) = (series for series in read_one(figure).series if series.kind == "curve")
    assert max(ys(curve)) == pytest.approx(y.max(), abs=0.3)


def test_an_arrow_gives_its_label_to_the_curve_at_its_tip():
    figure, axes = new_figure()
    x = np.linspace(0, 10, 300)
    axes.plot(x, np.sin(x), x, 5 + np.sin(x))
    axes.text(1, 6.3, "Lower")
    axes.plot([2.2, 4], [6.1, -0.7], "k", lw=0.6)
    assert max(ys(by_name(read_one(figure))["Lower"])) == pytest.approx(1, abs=0.02)


def test_gaps_in_an_even_series_are_doubted_in_a_picture():
    figure, axes = new_figure()
    x = np.delete(np.arange(14), [5, 6])
    axes.plot(x, 40 - x**1.3, "o")
    assert any("has gaps" in doubt for doubt in read_one(figure, "raster").doubts)


def test_a_spectrum_without_a_y_axis_is_relative():
    figure, axes = new_figure()
    x = np.linspace(10, 80, 500)
    axes.plot(x, np.exp(-(((x - 40) / 3) ** 2)))
    axes.set(yticks=[], ylim=(-1, 3))
    chart = read_one(figure)
    assert (chart.y_axis.scale, max(ys(chart.series[0]))) == ("relative", pytest.approx(0.5, abs=0.005))


def test_a_swarm_of_coloured_squares_is_no_heat_map():
    figure, axes = new_figure()
    x, y = np.random.default_rng(0).uniform(0, 10, (2, 3000))
    axes.scatter(x, y, c=x, marker="s")
    assert sum(len(series.points) for series in read_one(figure).series) == 3000


def test_micrographs_with_scale_bars_never_reach_the_recogniser(monkeypatch):
    figure, grid = new_figure(2, 2)
    for seed, axes in enumerate(grid.flat):
        axes.imshow(np.random.default_rng(seed).uniform(0.2, 0.9, (60, 80)), cmap="gray", vmin=0, vmax=1)
        axes.text(45, 52, "50 µm", backgroundcolor="white")
        axes.axis("off")
    monkeypatch.setattr(ocr, "read_line", lambda *_: pytest.fail("text was recognised"))
    assert read(figure, "raster") == []


def test_a_shared_axis_lends_its_multiplier_and_its_title():
    figure, pair = new_figure(1, 2, (7, 3), sharey=True)
    for axes in pair:
        axes.plot(X, np.multiply(Y, 1e-8), "o")
    pair[0].set_ylabel("Current (A)")
    _, right = read(figure)
    assert (right.y_axis.title, ys(right.series[0])) == ("Current (A)", near(np.multiply(Y, 1e-8), 5e-7))


@pytest.mark.parametrize("marker", "os^")
@pytest.mark.parametrize(("offset", "count", "doubted"), [(0.04, 9, True), (0.5, 10, False)])
def test_a_marker_that_hides_behind_another_is_doubted_in_a_picture(marker, offset, count, doubted):
    figure, axes = new_figure()
    axes.plot([1, 2.1, 3.5, 4, 5.2, 6.6, 7, 8.3, 9.1, 3.5 + offset], [3, 8, 5, 1, 9, 4, 7, 2, 6, 5 + offset], marker)
    chart = read_one(figure, "raster")
    assert len(chart.series[0].points) == count
    assert ["points may be missing" in doubt for doubt in chart.doubts] == [True] * doubted


def test_a_thick_line_does_not_pass_for_hidden_markers():
    figure, axes = new_figure()
    axes.plot(X, Y, "ko-", lw=2.5, ms=5)
    assert read_one(figure, "raster").doubts == []


def test_a_multiplier_may_be_written_with_a_dot():
    figure, axes = new_figure()
    axes.plot(X, Y, "o")
    axes.text(0, 1.02, "·10⁴", transform=axes.transAxes)
    assert ys(read_one(figure).series[0]) == near(np.multiply(Y, 1e4), 55e4)


def temperatures(label):
    figure, axes = new_figure(size=(6, 3.4))
    axes.plot(X, Y, "o")
    axes.set_xticks(X, [label.format(290 + 10 * x) for x in X])
    return read_one(figure)


def test_kelvin_is_not_a_thousand():
    assert xs(temperatures("{} K").series[0]) == ["300 K", "310 K", "320 K", "330 K", "340 K"]
    assert "may be a unit" in temperatures("{}K").doubts[0]
