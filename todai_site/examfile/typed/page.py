"""From a page of text to the fields of an exam."""

import re
from bisect import bisect
from itertools import groupby, pairwise
from typing import Any

from todai_site.examfile.files import File
from todai_site.examfile.formats import Report
from todai_site.examfile.limits import TYPED_CHARACTERS, TYPED_LINES
from todai_site.examfile.messages import NotAnExam, excerpt, fault, line_place, placed
from todai_site.examfile.messages import gettext as _
from todai_site.examfile.typed import cues
from todai_site.examfile.typed.answers import apply_key
from todai_site.examfile.typed.blanks import Problem
from todai_site.examfile.typed.headings import Clues, title_problem
from todai_site.examfile.typed.key_lines import Entry, Key, take_key
from todai_site.examfile.typed.key_syntax import names_in
from todai_site.examfile.typed.layout import Headings, Layout, Question, lay_out
from todai_site.examfile.typed.lines import Line, Unclear, clean_lines
from todai_site.examfile.typed.lists import find_runs, spread_rows
from todai_site.examfile.typed.passages import Passage, find_passages, title_text
from todai_site.examfile.typed.questions import opinion_problem, reading_problem, stem_text
from todai_site.examfile.typed.wrapping import unwrap


def read_page(text: str, file: File, report: Report) -> dict[str, Any]:
    if len(text) > TYPED_CHARACTERS or text.count("\n") > TYPED_LINES or len(lines := clean_lines(text)) > TYPED_LINES:
        cause = _("the text is longer than the limit of %(characters)s characters or %(lines)s lines")
        raise fault(file.name, cause % {"characters": TYPED_CHARACTERS, "lines": TYPED_LINES})
    try:
        _unmark_speakers(lines)
        lines, key = take_key(lines)
        blocks = unwrap(find_runs(spread_rows(lines)))
        layout = lay_out(blocks)
        _require_tasks(layout, key, file)
        passages = find_passages(layout)
        problems = [problem for passage in passages for problem in _problems(passage, passages, layout, key)]
        if not problems:
            raise Unclear(layout.tasks[0].line, _("these options have no question over them"))
        numbered = [block for block in layout.skipped if block.marker]
        left = apply_key(key, problems, sorted(block.number for block in [*layout.other_tasks, *numbered]))
    except Unclear as unclear:
        error = fault(file.name, line_place(unclear.line), unclear.cause)
        error.line = unclear.line
        raise error from None
    titles = [passage.title for passage in passages if passage.title]
    layout.skipped += titles[1:]
    for place, cause in _skipped(blocks, layout, [*left, *key.asides]):
        report(placed(file.name, place, cause))
    for number, problem in enumerate(problems, 1):
        problem.fields["id"] = str(number)
    title = title_text(titles[0]) if titles else file.path.stem
    return {"id": file.path.stem, "title": title, "problems": [problem.fields for problem in problems]}


def _unmark_speakers(lines: list[Line]) -> None:
    """`M:` is a speaker, and so are `A:` and `B:` where they take turns."""
    lettered = [line for line in lines if line.marker and line.marker.style == ":" and line.marker.name.isupper()]
    names = [line.marker.name for line in lettered if line.marker and line.words > 1]
    first_turns = [above for above, line in pairwise([None, *lines]) if line in lettered[:1]]
    unasked = not any(
        above and (above.marker or cues.asks(above.text)) and not names_in(above.text) for above in first_turns
    )
    if "C" not in names and (("B", "A") in pairwise(names) or "A" not in names or (names == ["A", "B"] and unasked)):
        for line in lettered:
            if line.words > 1 or line.rest.endswith((".", "?", "!")):
                line.unmark()


def _require_tasks(layout: Layout, key: Key, file: File) -> None:
    if layout.tasks:
        return
    cause = _(
        "no list of headings and no question with options was found. "
        "Start each heading or option with a marker, such as A., i. or ①"
    )
    hints = [block.number for block in layout.instructions if cues.ABOUT_HEADINGS.search(block.text)]
    hints += [block.number for block in layout.skipped if block.marker and block.text.endswith("?")]
    hints += [slot.line for slot in key.slots] + [entry.line for entry in key.entries if entry.label]
    if hints and not layout.other_tasks:
        raise Unclear(min(hints), cause)
    if layout.other_tasks:
        cause = _("this kind of task cannot be imported. Only matching headings and multiple-choice questions can")
        raise NotAnExam(placed(file.name, line_place(layout.other_tasks[0].number), cause))
    raise NotAnExam(placed(file.name, cause))


def _problems(passage: Passage, passages: list[Passage], layout: Layout, key: Key) -> list[Problem]:
    questions = [task for task in passage.tasks if isinstance(task, Question)]
    problems: list[Problem] = []
    if passage.is_discussion:
        opinion, others = opinion_problem(passage, questions)
        problems += [opinion] if opinion else []
        # A blank in a turn has no wording of its own.
        layout.instructions += [line for q in questions if q not in others and stem_text(q) for line in q.stem]
        questions = others
    for cloze in [question for question in questions if not stem_text(question)]:
        layout.other_tasks += [*cloze.stem, *cloze.options.items]
        questions.remove(cloze)
    if questions:
        problems.append(reading_problem(passage, questions))
    if headings := _headings(passage, layout, bool(problems)):
        problems.append(title_problem(passage, headings, _clues(headings, passages, layout, key)))
    return sorted(problems, key=lambda problem: problem.blanks[0].line if problem.blanks else 0)


def _headings(passage: Passage, layout: Layout, has_questions: bool) -> Headings | None:
    lists = [task for task in passage.tasks if isinstance(task, Headings)]
    told = any(cues.ABOUT_HEADINGS.search(block.text) for block in layout.instructions)
    likely = [each for each in lists if each.announced]
    likely = likely or [each for each in lists if each.alphabet == "roman" or told or passage.labelled]
    if len(likely) > 1:
        cause = _(
            "this list and the one at line %(first)s could both be the headings. "
            "Remove one, or put “Headings” over the right one"
        )
        raise Unclear(likely[1].line, cause % {"first": likely[0].line})
    if lists and not likely and not has_questions:
        cause = _(
            "it is unclear what this list is. "
            "Put its question over it, or “Headings” if it holds the paragraphs' headings"
        )
        raise Unclear(lists[0].line, cause)
    layout.skipped += [line for each in lists if each not in likely for line in each.options]
    return likely[0] if likely else None


def _clues(headings: Headings, passages: list[Passage], layout: Layout, key: Key) -> Clues:
    lists = sorted(task.line for passage in passages for task in passage.tasks if isinstance(task, Headings))
    lists = lists if any(p.labelled for p in passages[1:]) else [headings.line]
    parts = sorted(block.number for block in layout.instructions if cues.PART.match(block.text))

    def near(line: int) -> bool:
        return min(lists, key=lambda at: (bisect(parts, at) != bisect(parts, line), abs(at - line))) == headings.line

    # Instructions over an earlier task are that task's.
    start = max((task.line for task in layout.tasks if task.line < headings.line), default=0)
    return Clues(
        [slot for slot in key.slots if near(slot.line)],
        [table for table in layout.tables if near(table.items[0].number)],
        [block for block in layout.instructions if near(block.number) and block.number > start],
        key.entries,
    )


def _skipped(blocks: list[Line], layout: Layout, answers: list[Entry]) -> list[tuple[str, str]]:
    """A place and a cause for each stretch of the page that is in no problem."""
    worded = [block for block in layout.instructions if not cues.only_names_task(block.text)]
    causes = dict.fromkeys(worded, _("taken for an instruction or a label: “%(text)s”"))
    causes |= dict.fromkeys(layout.skipped, _("not part of a problem: “%(text)s”"))
    causes |= dict.fromkeys(layout.other_tasks, _("a kind of task that cannot be imported: “%(text)s”"))
    found: list[tuple[int, int, str]] = []
    for cause, group in groupby(blocks, causes.get):
        stretch = list(group)
        if cause and re.search(r"\w", text := " ".join(block.text for block in stretch[:3])):
            found.append((stretch[0].number, stretch[-1].last, cause % {"text": excerpt(text)}))
    found += [
        (e.line, e.line, _("not part of a problem: “%(text)s”") % {"text": excerpt(e.value)})
        for e in answers
        if not e.label
    ]
    if labelled := [entry for entry in answers if entry.label]:
        labels = excerpt(", ".join(str(entry.label) for entry in labelled), 80)
        lines = [entry.line for entry in labelled]
        found.append((min(lines), max(lines), _("answers to other tasks (%(labels)s)") % {"labels": labels}))
    return [
        (line_place(first) if first == last else _("lines %(first)s–%(last)s") % {"first": first, "last": last}, cause)
        for first, last, cause in sorted(found)
    ]
