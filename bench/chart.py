"""One chart of all machines: how many times as fast pixkiln is as the fastest peer, in each case."""

import math
from html import escape

from results import JOB_PARTS, Match, Row, digits, library_of, matches

# These stand out from white and from black alike.
TEXT, AHEAD, BEHIND = "#747d88", "#2f81f7", "#d9730d"
NAMES_WIDTH, PANEL_WIDTH, LONGEST_BAR, ROW_HEIGHT = 110, 370, 215, 21


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def hardest(results: Row) -> dict[tuple[bool, str], Match]:
    """By whether it is a job, and its name."""
    rivals = sorted((match for match in matches(results) if match.rival), key=lambda match: -match.ratio)
    return {(match.job is not None, match.name): match for match in rivals}


def title_of(results: Row) -> str:
    machine = results["machine"]
    return f"{machine['cores']} CPU cores" if machine["type"] == "cpu" else str(machine["device"])


def draw_chart(all_results: list[Row]) -> str:
    panels = [hardest(results) for results in all_results]
    parts = ("cases", *JOB_PARTS)
    order = [
        (part != "cases", row["name"]) for part in parts for each in all_results for row in each.get(part, [])
    ]
    rows = [key for key in dict.fromkeys(order) if any(key in panel for panel in panels)]
    ratios = [match.ratio for panel in panels for match in panel.values()]
    low, high = math.log10(min(*ratios, 1)), math.log10(max(*ratios, 10))
    bold = 'font-weight="bold"'

    def x_of(panel: int, ratio: float) -> float:
        return NAMES_WIDTH + panel * PANEL_WIDTH + LONGEST_BAR * (math.log10(ratio) - low) / (high - low)

    heading = "How many times as fast pixkiln is as the fastest peer"
    shapes = [text(0, 16, heading, f'font-size="16" {bold}')]
    shapes += [text(x_of(i, 1), 44, title_of(results), bold) for i, results in enumerate(all_results)]
    y, group = 44, None
    for is_job, name in rows:
        if is_job != group:
            y, group = y + (ROW_HEIGHT + 6) * is_job, is_job
            shapes.append(text(0, y, "File to file" if is_job else "Operations", bold))
        y += ROW_HEIGHT
        shapes.append(text(8, y, name, 'font-family="monospace"'))
        for i, panel in enumerate(panels):
            if (match := panel.get((is_job, name))) is None:
                shapes.append(
                    text(x_of(i, 1) + 7, y, "no peer measured", 'font-style="italic" font-size="11"')
                )
                continue
            left, right = sorted((x_of(i, 1), x_of(i, match.ratio)))
            size = f'x="{left:.0f}" y="{y - 12}" width="{max(right - left, 2):.0f}" height="15"'
            shapes.append(f'<rect {size} fill="{AHEAD if match.ratio >= 1 else BEHIND}"/>')
            shapes.append(text(right + 7, y, f"{digits(match.ratio, 2)}\u00d7 {library_of(match.peer)}"))
    for i in range(len(panels)):
        for tick in (10**power for power in range(int(high) + 1)):
            line = f'<path d="M{x_of(i, tick):.0f} {y + 10 if tick > 1 else 51}V{y + 15}" stroke="{TEXT}"/>'
            shapes += [line, text(x_of(i, tick), y + 29, f"{tick}\u00d7", 'text-anchor="middle"')]
        shapes.append(f'<path d="M{x_of(i, 10**low):.0f} {y + 10}h{LONGEST_BAR}" stroke="{TEXT}"/>')
    shapes.append(text(0, y + 29, "log scale", 'font-style="italic" font-size="11"'))
    width, height = NAMES_WIDTH + PANEL_WIDTH * len(panels), y + 36
    frame = f'width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
    style = f'font-family="sans-serif" font-size="13" fill="{TEXT}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {frame} {style}><title>{heading}</title>'
    return "\n".join([start, *shapes, "</svg>\n"])
