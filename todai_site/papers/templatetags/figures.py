from django import template

register = template.Library()


@register.filter
def of_questions(score: dict[str, int] | None) -> str:
    if not score or not score["questions"]:
        return "–"
    return f"{score['correct'] / score['questions']:.0%} ({score['correct']} / {score['questions']})"
