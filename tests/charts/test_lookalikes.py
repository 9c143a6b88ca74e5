"""Charts of less usual kinds. Each is read rightly or says what may be wrong, and its plain twin has no doubt."""

import datetime

import numpy as np
import pytest

from tests.charts.drawing import both_inks, near, new_figure, read, read_one, xs, ys

X, Y = np.arange(1, 6), np.array([12, 35, 28, 61, 47])
NAMES = ["Sham", "Low", "Mid", "High", "Top"]
DAYS = [datetime.date(2020, 1, 1) + datetime.timedelta(day) for day in range(150)]


def line(axes):
    axes.plot(X, Y, "o-")


def bars(axes):
    axes.bar(NAMES, Y)


def cut_bar(axes):
    bars(axes)
    axes.set_ylim(0, 50)


def cut_stack(axes):
    bars(axes)
    axes.bar(NAMES, Y, bottom=Y)
    axes.set_ylim(15, 130)


def periods(axes):
    line(axes)
    for start in (1.1, 3.4):
        axes.axvspan(start, start + 0.8, 0, 0.1, color="black")


def bare_inset(axes):
    line(axes)
    inset = axes.inset_axes((0.08, 0.65, 0.3, 0.3), xticks=[], yticks=[])
    inset.plot(X, Y, "s-")


def daily_curve(axes):
    axes.plot(DAYS, np.sin(np.arange(150) / 4))
    axes.set_xticks(DAYS[::31], ["Jan", "Feb", "Mar", "Apr", "May"])


def dated_points(axes):
    axes.plot([DAYS[day] for day in (0, 38, 57, 99, 121)], Y, "o-")
    axes.set_xticks(DAYS[::31], ["Jan", "Feb", "Mar", "Apr", "May"])


def two_x_axes(axes):
    line(axes)
    axes.twiny().plot(100 + 30 * X, Y[::-1], "rs-")


def stars(axes):
    bars(axes)
    axes.plot([1, 3, 4], Y[[1, 3, 4]] + 5, "k*")


def bent_arrow(axes):
    axes.plot(X, Y, "o")
    axes.annotate("wash", (2.4, 40), (1.5, 55), arrowprops={"arrowstyle": "->", "connectionstyle": "arc3,rad=.3"})


def cut_errors(axes):
    axes.errorbar(X, Y, 15, fmt="o")
    axes.set_ylim(5, 70)


def area_and_line(axes):
    axes.fill_between(X, Y)
    axes.plot(X, Y[::-1] + 9, "r")


def shaded_line(axes):
    axes.fill_between(X, Y, alpha=0.3)
    axes.plot(X, Y)


def contours(axes):
    x = np.linspace(-2, 2, 30)
    axes.contour(x, x, np.exp(-(x**2) - x[:, None] ** 2))


def dotted_thousands(axes):
    line(axes)
    axes.set_xticks(X, [f"{x}.000" for x in X])


def short_log(axes):
    axes.plot(X, [22, 27, 33, 41, 46], "o")
    axes.set_yscale("log")


def boxes(**options):
    samples = np.random.default_rng(0).standard_t(3, (60, 4)) + Y[:4] / 10
    return lambda axes: axes.boxplot(samples, tick_labels=NAMES[:4], **options)


DOUBTED = [
    (cut_bar, "beyond the edge"),
    (cut_stack, "foot of its stacks"),
    (lambda axes: axes.bar(NAMES, [30, 20, -15, 25, 60], bottom=[0, 30, 50, 35, 0]), "float or differ"),
    (lambda axes: axes.bar(2 * X, Y, [1, 1, 1.8, 0.5, 1]), "float or differ"),
    (lambda axes: axes.bar(NAMES, Y * [1, 0, 1, 1, 1]), "has no bar"),
    (periods, "mark periods"),
    (bare_inset, "an inset"),
    (daily_curve, "such as dates"),
    (dated_points, "such as dates"),
    (two_x_axes, "second x axis"),
    (stars, "stars or arrowheads"),
    (bent_arrow, "an arrow"),
    (cut_errors, "may be cut off"),
    (area_and_line, "filled area"),
    (contours, "contours"),
    (dotted_thousands, "part thousands"),
    (short_log, "may be logarithmic"),
    (lambda axes: axes.scatter(X, Y, [20, 60, 150, 700, 90]), "differ in size"),
    (lambda axes: axes.plot(["Sham", "10", "20", "30", "40"], Y, "o"), "no number"),
    (boxes(notch=True), "box plot"),
    (boxes(widths=0.1), "box plot"),
]


def drawn(draw, ink="vector"):
    figure, axes = new_figure()
    draw(axes)
    return read_one(figure, ink)


@pytest.mark.parametrize(("draw", "doubt"), DOUBTED, ids=[doubt for _, doubt in DOUBTED])
def test_what_may_be_misread_is_doubted(draw, doubt):
    assert doubt in " ".join(drawn(draw).doubts)


@pytest.mark.parametrize("draw", [line, bars, shaded_line, lambda axes: axes.plot(NAMES, Y, "o-")])
def test_a_plain_chart_is_not(draw):
    chart = drawn(draw)
    assert (chart.doubts, ys(chart.series[0])) == ([], near(Y, 55))


@pytest.mark.parametrize("marker", "^d")
def test_markers_lost_in_a_thick_line_are_doubted_in_a_picture(marker):
    chart = drawn(lambda axes: axes.plot(X, Y, f"k{marker}-", lw=2, ms=5), "raster")
    assert chart.doubts or ys(chart.series[0]) == near(Y, 55, "raster")


@both_inks
def test_powers_of_two_are_not_taken_for_the_twenties(ink):
    chart = drawn(lambda axes: axes.semilogx(2**X, Y, "o", base=2), ink)
    assert (ink == "raster" and chart.doubts) or xs(chart.series[0]) == pytest.approx(2**X, rel=0.02)


def test_a_multiplier_over_a_top_axis_is_applied():
    figure, axes = new_figure()
    axes.plot(X * 1e7, Y, "o")
    axes.xaxis.tick_top()
    assert xs(read_one(figure).series[0]) == near(X * 1e7, 4e7)


def test_a_multiplier_away_from_a_central_axis_is_applied():
    figure, axes = new_figure()
    axes.plot(X - 3.2, (Y - 40) * 1e6, "o")
    axes.spines[["left", "bottom"]].set_position("zero")
    axes.spines[["top", "right"]].set_visible(False)
    assert ys(read_one(figure).series[0]) == near((Y - 40) * 1e6, 55e6)


def test_a_tight_grid_keeps_the_panel_that_has_no_labels():
    figure, grid = new_figure(2, 2, sharex=True, sharey=True)
    for axes in grid.flat:
        line(axes)
        axes.set_xticks(X)
    assert [ys(chart.series[0]) for chart in read(figure)] == [near(Y, 55)] * 4


@pytest.mark.parametrize("marker", "o^")
def test_points_coloured_by_value_are_all_kept(marker):
    figure, axes = new_figure()
    x, y, colour = np.random.default_rng(0).uniform(0, 9, (3, 30))
    figure.colorbar(axes.scatter(x, y, c=colour, marker=marker))
    assert sorted(value for series in read_one(figure).series for value in ys(series)) == near(sorted(y), 9)


def test_dots_inside_bars_are_no_hatch():
    figure, axes = new_figure()
    axes.bar(NAMES, Y, fc="white", ec="black")
    dots = (Y[:, None] + [-8, -6, -4, -2, 5]).ravel()
    axes.plot((np.arange(5)[:, None] + [-0.2, 0.1, -0.1, 0.2, 0]).ravel(), dots, "ko", ms=3)
    assert sorted(ys(read_one(figure).series[1])) == near(sorted(dots), 70)


def test_straight_arrows_are_left_out():
    figure, axes = new_figure()
    axes.plot(X, Y, "o")
    for x in (1.2, 2.2, 3.2):
        axes.annotate("dose", (x, 40), (x + 0.5, 55), arrowprops={"arrowstyle": "-|>"})
    assert [ys(series) for series in read_one(figure).series] == [near(Y, 55)]


@pytest.mark.parametrize("count", [3, 5])
def test_a_survival_curve_keeps_its_steps_and_has_no_error_bars(count):
    figure, axes = new_figure()
    levels = np.array([100, 80, 55, 40, 15])[:count]
    axes.step(X[:count], levels, "b", where="post")
    axes.plot(X[: count - 1] + 0.5, levels[:-1], "b+")
    (steps,) = (series for series in read_one(figure).series if series.kind == "line")
    assert ys(steps) == near(np.repeat(levels, 2)[:-1], 90)
    assert {(point.y_low, point.y_high) for point in steps.points} == {(None, None)}


@pytest.mark.parametrize("foot", [0 * Y, Y - 10])
def test_stems_and_dumbbells_are_no_error_bars(foot):
    figure, axes = new_figure()
    axes.vlines(X, foot, Y, "grey")
    axes.plot(X, Y, "o")
    if foot.any():
        axes.plot(X, foot, "s")
    assert {(p.y_low, p.y_high) for series in read_one(figure).series for p in series.points} == {(None, None)}


def test_overlapping_error_bars_go_to_the_points_at_their_middles():
    figure, axes = new_figure()
    axes.errorbar(X, Y, 6, fmt="s", ecolor="black")
    axes.errorbar(X, Y - 5, 9, fmt="o", ecolor="black")
    lows = [[point.y_low for point in series.points] for series in read_one(figure).series]
    assert lows == [near(Y - 6, 70), near(Y - 14, 70)]
