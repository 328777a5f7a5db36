"""Draws the table of a suite as a bar chart.

scripts/bench code | python3 bench/chart.py code > docs/generated-code.svg
scripts/bench kernels | python3 bench/chart.py kernels > docs/whole-kernels.svg
"""

import math
import re
import sys

ROW, LABELS, DOUBLING, TOP = 13, 230, 80, 40
TICKS = [0.25, 0.5, 1, 2, 4, 8, 16, 32]
# For each suite: the chart's title, a pattern for a row of its table, and the label of that row.
CHARTS = {
    "code": ("Speed over the same loop with PoCL's library", r"(\w+) +\| (\w+) +\|", "{}({})"),
    "kernels": ("Speed over the quicker of Intel's runtime and PoCL", r"(\w+) +\|", "{}"),
}


def position(ratio: float) -> float:
    return LABELS + DOUBLING * math.log2(min(max(ratio, TICKS[0]), TICKS[-1]) / TICKS[0])


def main() -> None:
    title, names_pattern, label = CHARTS[sys.argv[1]]
    cells = re.findall(rf"^\| {names_pattern}.*?([\d.]+)x ", sys.stdin.read(), re.MULTILINE)
    loops = sorted(((float(ratio), label.format(*names)) for *names, ratio in cells), reverse=True)
    width, bottom = position(TICKS[-1]) + 50, TOP + ROW * len(loops)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{bottom + 10}"', end=" ")
    print('font-family="sans-serif" font-size="11"><rect width="100%" height="100%" fill="white"/>')
    print(f'<text x="{LABELS}" y="14" font-size="13">{title}</text>')
    for tick in TICKS:
        print(f'<path d="M{position(tick):.0f} {TOP - 4}V{bottom}" stroke="#ccc"/>', end="")
        print(f'<text x="{position(tick):.0f}" y="{TOP - 8}" text-anchor="middle">{tick}x</text>')
    for row, (ratio, name) in enumerate(loops):
        y, (left, right) = TOP + ROW * row, sorted((position(1), position(ratio)))
        colour = "#2b6cb0" if ratio >= 1 else "#c53030"
        print(f'<text x="{LABELS - 8}" y="{y + 10}" text-anchor="end">{name}</text>', end="")
        print(f'<path d="M{left:.0f} {y + 6}H{right:.0f}" stroke="{colour}" stroke-width="9"/>', end="")
        print(f'<text x="{right + 4:.0f}" y="{y + 10}">{ratio:.2f}</text>')
    print("</svg>")


main()
