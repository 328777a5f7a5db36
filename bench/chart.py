"""Draws the table of `scripts/bench code` as a bar chart.

scripts/bench code | python3 bench/chart.py > docs/generated-code.svg
"""

import math
import re
import sys

ROW, LABELS, DOUBLING, TOP = 13, 230, 80, 40
TICKS = [0.5, 1, 2, 4, 8, 16, 32]


def position(ratio: float) -> float:
    return LABELS + DOUBLING * math.log2(min(max(ratio, TICKS[0]), TICKS[-1]) / TICKS[0])


def main() -> None:
    cells = re.findall(r"^\| (\w+) +\| (\w+) +\|.*?([\d.]+)x ", sys.stdin.read(), re.MULTILINE)
    loops = sorted(((float(ratio), f"{name}({ty})") for name, ty, ratio in cells), reverse=True)
    width, bottom = position(TICKS[-1]) + 50, TOP + ROW * len(loops)
    print(f'<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0f}" height="{bottom + 10}"', end=" ")
    print('font-family="sans-serif" font-size="11"><rect width="100%" height="100%" fill="white"/>')
    print(f'<text x="{LABELS}" y="14" font-size="13">Speed over the same loop with PoCL\'s library</text>')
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
