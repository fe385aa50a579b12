"""The chart of encoding speed, as SVG."""

from dataclasses import dataclass
from html import escape

from harness.results import Results, mean
from harness.roster import OURS, REFERENCE
from harness.tables import models_in, number

WIDTH, TOP, LEFT, LONGEST_BAR = 760, 84, 112, 470
BAR, GROUP_GAP = 15, 14
# Mid tones, so that one picture reads on both light and dark pages.
INK = "#7d8590"
SERIES = {"tokload": "#2f81f7", "fastest exact peer of each text": "#d98324", REFERENCE: "#8b949e"}


@dataclass(frozen=True)
class Group:
    model: str
    speeds: list[float]  # In the order of SERIES.


def groups_of(results: Results) -> list[Group]:
    usual = [
        cell for cell in results.of("encode", "bulk") if results.lead(cell, "speed", REFERENCE)
    ]
    groups = []
    for model, cells in models_in(usual).items():
        rows = [
            [
                results.figure(cell, engine or "", "speed")
                for engine in (OURS, results.best_peer(cell, "speed"), REFERENCE)
            ]
            for cell in cells
        ]
        groups.append(Group(model, [mean(column) or 0 for column in zip(*rows, strict=True)]))
    return groups


def text(x: float, y: float, content: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}"{style and " " + style}>{escape(content)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    size = f'width="{max(width, 1):.1f}" height="{BAR - 2}"'
    return f'<rect x="{x:.0f}" y="{y:.0f}" {size} rx="2" fill="{colour}"/>'


def draw(results: Results) -> str:
    groups = groups_of(results)
    if not groups:
        raise SystemExit(f"the chart needs bulk encode cells of {OURS} and {REFERENCE}")
    scale = LONGEST_BAR / max(speed for group in groups for speed in group.speeds)
    title = "Encoding on one thread, MB/s"
    parts = [
        text(8, 20, title, 'font-size="17" font-weight="600"'),
        text(8, 40, "4 KiB documents in bulk, from a new process; geometric mean over the texts"),
    ]
    for x, (name, colour) in zip((LEFT, LEFT + 100, LEFT + 350), SERIES.items(), strict=True):
        parts += [bar(x, 56, BAR - 2, colour), text(x + BAR + 4, 67, name.replace("-", " "))]
    y = TOP
    for group in groups:
        parts.append(text(LEFT - 10, y + 26, group.model, 'text-anchor="end" font-weight="600"'))
        for row, (speed, colour) in enumerate(zip(group.speeds, SERIES.values(), strict=True)):
            label, style = number(speed), ""
            if row == 0:
                label += f" ({speed / group.speeds[1]:.1f}x the peer)"
                style = f'fill="{colour}" font-weight="600"'
            parts.append(bar(LEFT, y, speed * scale, colour))
            parts.append(text(LEFT + speed * scale + 6, y + 11, label, style))
            y += BAR
        y += GROUP_GAP
    opening = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y}" '
        f'viewBox="0 0 {WIDTH} {y}" role="img" fill="{INK}" font-size="13" '
        'font-family="Helvetica, Arial, sans-serif">'
    )
    return "\n".join([opening, f"<title>{title}</title>", *parts, "</svg>\n"])
