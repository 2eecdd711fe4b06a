"""Where the time goes, as SVG."""

from itertools import pairwise

_STAGES = (("Words", "#0f766e"), ("Answer", "#f59e0b"), ("First audio", "#7c6bd6"))
_LEFT, _WIDTH, _ROW = 230, 500, 28


def chart(bars: dict[tuple[str, str], list[float]]) -> str:
    """For each kind of speech and system, the seconds at which each stage is done."""
    scale = _WIDTH / max(times[-1] for times in bars.values())
    parts, y, last_kind = (
        [_text(16, 26, "From the end of speech, at the median", bold=True)],
        24,
        "",
    )
    for number, (stage, colour) in enumerate(_STAGES):
        x = 440 + 100 * number
        parts += [_box(x, 14, 14, 14, colour), _text(x + 20, 26, stage)]
    for (kind, name), times in sorted(bars.items(), key=lambda bar: bar[0][0]):
        if kind != last_kind:
            y, last_kind = y + _ROW + 8, kind
            parts.append(_text(16, y + 4, kind.capitalize(), bold=True))
        y += _ROW
        parts.append(_text(16, y, name))
        for (start, end), (_, colour) in zip(pairwise([0, *times]), _STAGES, strict=True):
            parts.append(_box(_LEFT + start * scale, y - 14, (end - start) * scale, 18, colour))
        parts.append(_text(_LEFT + times[-1] * scale + 8, y, f"{1000 * times[-1]:.0f} ms"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="820" height="{y + 24}" '
        'font-family="sans-serif" font-size="14" fill="#1c2526">\n'
        + "\n".join([_box(0, 0, 820, y + 24, "#fff"), *parts, "</svg>\n"])
    )


def _box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.1f}" y="{y}" width="{width:.1f}" height="{height}" fill="{colour}"/>'


def _text(x: float, y: float, text: str, bold: bool = False) -> str:
    return f'<text x="{x:.1f}" y="{y}" font-weight="{700 if bold else 400}">{text}</text>'
