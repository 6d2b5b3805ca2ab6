"""What a blank asks, in plain text: its question without the directions, or the line of an outline that holds it."""

import re
from typing import NamedTuple

from solvers import markdown
from solvers.problems import Box, Problem
from solvers.questions import GAP
from solvers.text import sentences, words

# Sentences that say how to answer, and nothing of what is asked.
DIRECTIONS = re.compile(
    r"""Choose\ (the\ (correct|best)\ (\w+\ )?(letter|option|answer|one)s?\b(?!.*\b(that|which|to)\b)|\w+\ letters)
      | Complete\ (the|each)\ (sentence|summary|notes|table|flow) | Do\ the\ following\ statements | NB\b
      | \(?The\ order\ does\ not\ matter | \(Choose\b | Write\ (the\ correct|your\ answer)""",
    re.VERBOSE,
)
HEADING = re.compile(r"#+ |\*\*[^*]+\*\*:?\s*$")
TABLE_RULE = re.compile(r"\|[ :|]*-[ :|-]*")
LINE = re.compile(r"_{3,}")
UNKNOWN = "..."  # in the place of another blank
BOX = re.compile(r"\[\w{1,4}\]")
OWN_NOTES = re.compile(r"(#+ |\*\*)Your\b")
CLOSING_BOXES = re.compile(r"(?<=[?.)])(?: ?[・→]? ?\[\w{1,4}\])+$", re.MULTILINE)  # only where the answer is written


class Stem(NamedTuple):
    text: str  # with GAP in the blank's place, if it has one
    lead: str = ""  # the headings above it, or the sentence before it

    @property
    def whole(self) -> str:
        return f"{self.lead} {self.text}".strip()

    def filled(self, option: str) -> str:
        return self.text.replace(GAP, option.rstrip("."), 1) if GAP in self.text else f"{self.text} {option}".strip()


def without_directions(text: str) -> str:
    kept = text
    for sentence in reversed(sentences(0, text)):
        if DIRECTIONS.match(sentence.text):
            kept = kept[: sentence.start] + kept[sentence.end :]
    return text if kept == text else kept.strip()


def _gapped(text: str, label: str) -> str:
    if f"[{label}]" in text:
        text = CLOSING_BOXES.sub("", text) or text
    return BOX.sub(UNKNOWN, text.replace(f"[{label}]", GAP)) if f"[{label}]" in text else text


def cells(row: str) -> list[str]:
    return [cell.strip() for cell in row.strip().strip("|").split("|")]


def _as_sentence(lines: list[str], at: int) -> str:
    """A table's row, with each cell under its column's name."""
    top = max((row + 1 for row in range(at) if not lines[row].lstrip().startswith("|")), default=0)
    row = zip(cells(lines[top]), cells(lines[at]), strict=False)
    return "; ".join(f"{head}: {cell}" if head and top != at else cell for head, cell in row if cell)


def with_rows_as_sentences(task: Problem, source: str) -> str:
    """Its plain text."""
    lines = source.split("\n")
    rules = {at for at, line in enumerate(lines) if TABLE_RULE.fullmatch(line)}
    if not rules:
        return task.plain(source)
    kept = [at for at in range(len(lines)) if at not in rules and at + 1 not in rules]
    return task.plain("\n".join(f"{_as_sentence(lines, at)}." if lines[at][:1] == "|" else lines[at] for at in kept))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _above(lines: list[str], at: int) -> list[str]:
    """The nearest heading over a line, and the list items under which it stands."""
    found, depth = list[str](), _indent(lines[at])
    for line in filter(str.strip, reversed(lines[:at])):
        if HEADING.match(line):
            return [line, *found]
        if _indent(line) < depth:
            found, depth = [line.strip(), *found], _indent(line)
    return found


def _in_outline(task: Problem, label: str, source: str) -> Stem:
    lines, mark = source.split("\n"), f"[{label}]"
    at = next((at for at, line in enumerate(lines) if mark in line), 0)
    line, above = lines[at].strip(), _above(lines, at)
    if line.startswith("|"):
        line = _as_sentence(lines, at)
    found = sentences(0, task.plain(line))
    own = next((own for own, sentence in enumerate(found) if mark in sentence.text), 0)
    lead = [f"{task.plain(each).rstrip(':. ')}:" for each in above]
    if own:
        lead = [found[own - 1].text]
    return Stem(_gapped(found[own].text, label), BOX.sub(UNKNOWN, " ".join(lead)))


def holder(task: Problem, label: str) -> int | None:
    """The index of the part in which a blank has its place."""
    return task.part_holding(label) if any(f"[{label}]" in part for part in task.parts) else None


def before_notes(task: Problem) -> int:
    """How many parts stand before "Your notes" or "Your slides", which are questions and hold no answers."""
    first = next((at for at, part in enumerate(task.parts) if BOX.search(part)), 0)
    headings = [at for at in range(1, first + 1) if OWN_NOTES.match(task.passage[at].text)]
    return headings[-1] if headings else len(task.passage)


def stem_of(task: Problem, box: Box) -> Stem:
    label, question = box.label, box.question
    if box.blank.text:
        return Stem(_gapped(LINE.sub(GAP, task.plain(box.blank.text)), label))
    asked = without_directions(task.plain(question.text))
    if (part := holder(task, label)) is not None:
        place = _in_outline(task, label, "\n".join(each.text for each in task.passage[max(part - 1, 0) : part + 1]))
        if len(words(place.text)) >= 2 or not asked:
            return Stem(place.text, f"{_gapped(asked, label)} {place.lead}".strip())
        return Stem(_gapped(asked, label), place.lead)
    if question.type in ("match", "words") and label in markdown.places(question.text, frozenset(task.labels)):
        return _in_outline(task, label, question.text)
    return Stem(_gapped(asked, label))
