"""Tags that lay a keyless problem out as on paper. They need `css/paper.css`, and no database row.

`anchor` starts the ids of a problem's paragraphs and blanks, so each problem on a page needs its own.
"""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from django import template

from solvers.problems import Problem
from solvers.scores import Span
from todai_site.exams import markup
from todai_site.exams.models import ProblemType

register = template.Library()
register.filter("circled", markup.circled)


class Field(NamedTuple):
    """The form field of one blank."""

    name: str
    label: str
    choice: int | None


@register.filter
def type_name(problem_type: str) -> str:
    return str(ProblemType(problem_type).label)


@register.inclusion_tag("exams/paper/passage.html")
def passage(
    content: Problem, anchor: object, spans: Sequence[Span] = (), quotations: Iterable[str] = ()
) -> dict[str, Any]:
    """`spans` are shaded by weight, and `quotations` are underlined."""
    parts = markup.marked_parts(content, spans, quotations, f"p{anchor}")
    speakers = [turn.speaker for turn in content.turns] if content.type == "opinion" else [""] * len(parts)
    return {"parts": zip(speakers, parts, strict=True), "discussion": content.type == "opinion", "anchor": f"p{anchor}"}


@register.inclusion_tag("exams/paper/questions.html")
def questions(content: Problem, anchor: object, fields: Sequence[Field] = ()) -> dict[str, Any]:
    """With a field for each blank they can be answered; without, they are only shown."""
    blanks: list[dict[str, Any]] = [
        {"label": label, "id": f"p{anchor}-blank-{index + 1}", "field": fields[index] if fields else None}
        for index, label in enumerate(content.labels)
    ]
    if content.type != "title":
        return {"questions": zip(blanks, content.questions, strict=True)}
    rows = {given.paragraph: {"given": given.title} for given in content.given}
    rows |= {blank.paragraph: row for blank, row in zip(content.blanks, blanks, strict=True)}
    return {"rows": sorted(rows.items()), "headings": content.options, "anchor": f"p{anchor}"}


@register.inclusion_tag("exams/paper/excerpts.html")
def excerpts(content: Problem, spans: Sequence[Span]) -> dict[str, Any]:
    """The sentences that a robot relied on, without the rest of the passage."""
    return {"excerpts": markup.excerpts(content, spans), "discussion": content.type == "opinion"}
