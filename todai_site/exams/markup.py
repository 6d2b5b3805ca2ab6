"""A passage as HTML: blanks in place, a robot's evidence shaded and the key's evidence underlined."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString

from solvers.problems import Problem
from solvers.scores import Span
from solvers.text import sentences

CIRCLED = "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳"
EXCERPTS = 3


class Gap(NamedTuple):
    label: str
    anchor: str  # of its question


class Excerpt(NamedTuple):
    part: int
    html: SafeString


def circled(number: int) -> str:
    return CIRCLED[number - 1] if 1 <= number <= len(CIRCLED) else f"({number})"


def _piece(text: str, style: Gap | tuple[float, bool]) -> SafeString:
    if isinstance(style, Gap):
        return format_html('<a class="gap" href="#{}"><b>{}</b><span></span></a>', style.anchor, style.label)
    weight, quoted = style
    html = format_html('<mark style="--weight:{}">{}</mark>', f"{weight:.2f}", text) if weight else escape(text)
    return format_html('<u class="quoted">{}</u>', html) if quoted else html


def mark_up(
    text: str,
    shaded: Iterable[tuple[int, int, float]] = (),
    quoted: Iterable[tuple[int, int]] = (),
    gaps: Iterable[Gap] = (),
) -> SafeString:
    """Ranges are of characters and may overlap; the greatest weight wins."""
    weights, underlined = [0.0] * len(text), [False] * len(text)
    for start, end, weight in shaded:
        weights[start:end] = [max(old, weight) for old in weights[start:end]]
    for start, end in quoted:
        underlined[start:end] = [True] * len(underlined[start:end])
    styles: list[Gap | tuple[float, bool]] = list(zip(weights, underlined, strict=True))
    for gap in gaps:
        if (start := text.find(box := f"[{gap.label}]")) >= 0:
            styles[start : start + len(box)] = [gap] * len(box)
    runs = groupby(zip(text, styles, strict=True), key=lambda pair: pair[1])
    return format_html_join("", "{}", ((_piece("".join(char for char, _ in run), style),) for style, run in runs))


def locate(content: Problem, quotation: str | None) -> Span | None:
    """Where a quotation first stands in the passage, word for word."""
    for number, text in enumerate(content.parts, 1):
        if quotation and (start := text.find(quotation)) >= 0:
            return number, start, start + len(quotation), 1.0
    return None


def marked_parts(content: Problem, spans: Sequence[Span], quotations: Iterable[str], anchor: str) -> list[SafeString]:
    """Each paragraph or turn of the passage."""
    found = [span for quotation in quotations if (span := locate(content, quotation))]
    labels = content.labels if content.type == "opinion" else []
    return [
        mark_up(
            text,
            [(start, end, weight) for part, start, end, weight in spans if part == number],
            [(start, end) for part, start, end, _ in found if part == number],
            [Gap(label, f"{anchor}-blank-{index}") for index, label in enumerate(labels, 1)],
        )
        for number, text in enumerate(content.parts, 1)
    ]


def excerpts(content: Problem, spans: Sequence[Span]) -> list[Excerpt]:
    """The few sentences that hold the weightiest spans, shaded, in the passage's order."""
    held = {
        sentence: [
            (max(start - sentence.start, 0), end - sentence.start, weight)
            for part, start, end, weight in spans
            if part == number and start < sentence.end and end > sentence.start and weight > 0
        ]
        for number in {span[0] for span in spans}
        for sentence in sentences(number, content.parts[number - 1])
    }
    ranked = sorted((s for s in held if held[s]), key=lambda s: -max(weight for _, _, weight in held[s]))
    return [Excerpt(sentence.part, mark_up(sentence.text, held[sentence])) for sentence in sorted(ranked[:EXCERPTS])]
