"""The method's flowchart."""

from collections.abc import Mapping
from typing import Any

from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.patches import FancyBboxPatch, Polygon, Rectangle

from cdtutor.documents.figures.canvas import Drawing, drawing, symbol
from cdtutor.documents.writing.fonts import font_for

# From the top down: the shape, the name of its words, its formula, and its height.
_BOXES = [
    ("end", "given", r"$X^{(0)},\ \varepsilon;\quad k \leftarrow FIRST,\ X_0^{(FIRST)} \leftarrow X^{(0)}$", 0.95),
    ("step", "", r"$i \leftarrow 1$", 0.5),
    ("step", "search", r"$X_i^{(k)} \leftarrow X_{i-1}^{(k)} + ALPHA S_i$", 0.95),
    ("test", "", r"$i = n$ ?", 0.8),
    ("test", "", r"$\Vert X_n^{(k)} - X_0^{(k)} \Vert \leq \varepsilon$ ?", 1.15),
    ("end", "result", r"$X^{*} \approx X_n^{(k)}$", 0.95),
]
_HALF, _GAP, _SIDE = 2.0, 0.42, 3.5


def flowchart(words: Mapping[str, str], font: str | None, alpha: str = "alpha", first_round: int = 1) -> Drawing:
    """`words` has given, search, result, yes and no. `alpha` is the step's letter."""
    file = font_for("".join(words.values()), font)
    lettering: dict[str, Any] = {"ha": "center", "va": "center"}
    prose: dict[str, Any] = lettering | ({"fontproperties": FontProperties(fname=file, size=10)} if file else {})

    def draw(figure: Figure) -> None:
        axes = figure.add_subplot()
        outline: dict[str, Any] = {"facecolor": "white", "edgecolor": "black", "linewidth": 0.9, "zorder": 2}

        def arrow(*corners: tuple[float, float]) -> None:
            axes.plot(*zip(*corners[:-1], strict=True), color="black", linewidth=0.9, zorder=1)
            style = {"arrowstyle": "-|>", "color": "black", "linewidth": 0.9, "shrinkA": 0, "shrinkB": 0}
            axes.annotate("", corners[-1], corners[-2], arrowprops=style)

        top = 0.0
        middles: list[float] = []
        for shape, name, formula, height in _BOXES:
            if middles:
                arrow((0, top + _GAP), (0, top))
            middles.append(middle := top - height / 2)
            if shape == "test":
                axes.add_patch(Polygon([(0, top), (_HALF, middle), (0, top - height), (-_HALF, middle)], **outline))
                axes.text(0.35, top - height - _GAP / 2, words["yes"], **prose)
            elif shape == "end":
                axes.add_patch(
                    FancyBboxPatch(
                        (-_HALF, top - height), 2 * _HALF, height, "round,pad=0,rounding_size=0.3", **outline
                    )
                )
            else:
                axes.add_patch(Rectangle((-_HALF, top - height), 2 * _HALF, height, **outline))
            formula = formula.replace("FIRST", str(first_round)).replace("ALPHA", symbol(alpha).strip("$"))
            axes.text(0, middle - 0.2 * bool(name), formula, **lettering)
            if name:
                axes.text(0, middle + 0.23, words[name], **prose)
            top -= height + _GAP
        for side, test, target, formula in (
            (1, 3, 2, r"$i \leftarrow i + 1$"),
            (-1, 4, 1, "$X_0^{(k+1)} \\leftarrow X_n^{(k)}$\n$k \\leftarrow k + 1$"),
        ):
            start, end = middles[test], middles[target]
            arrow((side * _HALF, start), (side * _SIDE, start), (side * _SIDE, end), (side * _HALF, end))
            axes.text(side * (_HALF + 0.35), start + 0.2, words["no"], **prose)
            axes.text(
                side * _SIDE, (start + end) / 2, formula, bbox={"facecolor": "white", "linewidth": 0.9}, **lettering
            )
        axes.set(xlim=(-4.8, 4.8), ylim=(top + _GAP - 0.05, 0.05))
        axes.set_axis_off()

    return drawing(5.4, 4.1, draw)
