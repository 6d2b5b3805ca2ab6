"""Reading a text that is longer than a model takes, without leaving any of it out."""

from collections.abc import Callable


def windows(text: str, fits: Callable[[str], bool]) -> list[str]:
    """The text whole if it fits, and otherwise in overlapping parts that do."""
    if fits(text) or len(text) < 40:
        return [text]
    # Two halves that overlap by a fifth, cut between words where there are any.
    head_end, tail_start, middle = len(text) * 3 // 5, len(text) * 2 // 5, len(text) // 2
    head = text[: space if (space := text.rfind(" ", middle, head_end)) >= 0 else head_end]
    tail = text[space + 1 if (space := text.find(" ", tail_start, middle)) >= 0 else tail_start :]
    return windows(head, fits) + windows(tail, fits)


def note(count: int) -> str:
    return f"The text is longer than the model takes at once, so it was read in {count} overlapping parts."
