"""Draws errors shown against the share checked, as SVG."""

from collections.abc import Mapping, Sequence

Point = tuple[float, float]

_WIDTH, _HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 640, 400, 64, 24, 24, 56
MOST_CHECKED = 0.6
_STEP = 0.05
# Told apart by dash as well as by colour.
_PENS = ('stroke="#0072B2"', 'stroke="#D55E00" stroke-dasharray="7 5"')


def draw(curves: Mapping[str, Sequence[Point]], marks: Mapping[str, Point]) -> str:
    """Each point is the share sent to the editor, and the share wrong among the rest."""
    highest = max(y for points in [*curves.values(), marks.values()] for _, y in points)
    steps = int(highest / _STEP) + 1

    def place(x: float, y: float) -> tuple[int, int]:
        across, up = x / MOST_CHECKED, y / (steps * _STEP)
        return (
            round(_LEFT + across * (_WIDTH - _LEFT - _RIGHT)),
            round(_HEIGHT - _BOTTOM - up * (_HEIGHT - _TOP - _BOTTOM)),
        )

    def text(x: int, y: int, words: str, anchor: str = "middle", turn: int = 0) -> str:
        where = f"translate({x} {y}) rotate({turn})"
        return f'<text transform="{where}" text-anchor="{anchor}">{words}</text>'

    parts = [f'<rect width="{_WIDTH}" height="{_HEIGHT}" fill="white"/>']
    for step in range(steps + 1):
        x, y = place(0, step * _STEP)
        parts.append(f'<path d="M{x} {y}H{_WIDTH - _RIGHT}" stroke="#ddd"/>')
        parts.append(text(x - 8, y + 5, f"{step * _STEP:.0%}", "end"))
    for tenth in range(round(MOST_CHECKED * 10) + 1):
        x, y = place(tenth / 10, 0)
        parts.append(text(x, y + 20, f"{tenth / 10:.0%}"))
    parts.append(text((_WIDTH + _LEFT) // 2, _HEIGHT - 12, "Phrases sent to the editor"))
    parts.append(text(18, (_HEIGHT - _BOTTOM) // 2, "Wrong among those shown unchecked", turn=-90))
    for row, ((name, points), pen) in enumerate(zip(curves.items(), _PENS, strict=False)):
        path = "L".join("{} {}".format(*place(*point)) for point in points)
        key_x, key_y = _WIDTH - 210, _TOP + 18 + 22 * row
        parts.append(f'<path d="M{path}M{key_x} {key_y}h36" fill="none" stroke-width="2.5" {pen}/>')
        parts.append(text(key_x + 44, key_y + 5, name, "start"))
    for name, point in marks.items():
        x, y = place(min(point[0], MOST_CHECKED), point[1])
        parts += [f'<circle cx="{x}" cy="{y}" r="4"/>', text(x + 8, y - 6, name, "start")]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" '
        f'font-family="sans-serif" font-size="14">\n' + "\n".join(parts) + "\n</svg>\n"
    )
