"""Finding the tasks that cannot be imported, such as true or false, or a summary with gaps."""

import re

from todai_site.examfile.typed import cues
from todai_site.examfile.typed.lines import Line
from todai_site.examfile.typed.outline import PROSE, Outline

_GAP = re.compile(rf"{cues.GAP}|[(\[]\s*\d+\s*[)\]]")


def find_other_tasks(outline: Outline) -> set[Line]:
    """Each runs from its instruction to the next instruction, or to what clearly is not part of it."""
    found: set[Line] = set()
    said: list[Line] = []  # the instructions of the task at hand
    inside = False
    for block in outline.blocks:
        if outline.instructs(block) and not (inside and _is_aside(block)):
            if _starts_task(block) or outline.above(block) not in said:
                said = []
            said = [*said[-7:], block]
            inside = _is_other(said)
            if inside:
                found.update(said)
            else:
                found.difference_update(said)
        elif inside and _ends_task(outline, block, said):
            inside = False
            found.difference_update(_titles_over(outline, block))
        elif inside:
            found.add(block)
    return found


def _is_aside(block: Line) -> bool:
    return bool(cues.LABEL.match(block.text) or cues.HOW_TO_ANSWER.match(block.text))


def _starts_task(block: Line) -> bool:
    return any(cue.match(block.text) for cue in (cues.RANGE, cues.PART, cues.HEADINGS_LABEL)) or bool(block.marker)


def _is_other(said: list[Line]) -> bool:
    text = " ".join(block.text for block in said)
    other = cues.SEVERAL_ANSWERS.search(text) or cues.OTHER_TASK.search(text)
    return bool(other) and not cues.ABOUT_HEADINGS.search(text)


def _ends_task(outline: Outline, block: Line, said: list[Line]) -> bool:
    """A passage does, and so does a question with options where one answer is wanted."""
    starts_long_list = block.run and block is block.run.items[0] and outline.words[block.run] >= 0.6 * PROSE
    if (starts_long_list or block.words >= PROSE) and not _GAP.search(block.text):
        return True
    several = any(cues.SEVERAL_ANSWERS.search(each.text) for each in said)
    return not several and bool(block.marker) and cues.asks(block.text) and outline.opens_options(block)


def _titles_over(outline: Outline, block: Line) -> list[Line]:
    titles: list[Line] = []
    while (above := outline.above(block)) and not above.marker and above.words < 20 and len(titles) < 3:
        if outline.instructs(above) or cues.FULL_STOP.search(above.text) or _GAP.search(above.text):
            break
        titles.append(block := above)
    return titles
