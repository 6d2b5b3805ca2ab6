"""A multiple-choice question, restated so that it can be asked without the page around it."""

import re
from typing import NamedTuple

from solvers.methods.stems import Stem, stem_of
from solvers.problems import Box, Problem
from solvers.question_types import Rule

MARKED_NOT = re.compile(r"(?:<u>|\*\*)+not(?:</u>|\*\*)+ ", re.IGNORECASE)
LISTED = re.compile(r"\n\(?([A-H])[:.)] +(.+)")
LETTERS_ALONE = re.compile(r"[A-H](?:(?:,? and |, ?| ?→ ?)[A-H])*")
LETTER = re.compile(r"[A-H]")


class Choice(NamedTuple):
    stem: Stem
    options: tuple[str, ...]
    negated: bool  # it is asked without its "not", so the option that fits worst is the answer


def _spelt_out(text: str, options: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
    """An option such as "A and C" gets the words of the question's own list, whose letters a model would confuse."""
    listed = {letter: words.rstrip(". ") for letter, words in LISTED.findall(text)}
    if all(LETTERS_ALONE.fullmatch(each) and listed.keys() >= set(LETTER.findall(each)) for each in options):
        return LISTED.sub("", text), tuple(LETTER.sub(lambda letter: listed[letter[0]], each) for each in options)
    return text, options


def choice_of(task: Problem, box: Box) -> Choice:
    positive = MARKED_NOT.sub("", box.question.text)
    if negated := positive != box.question.text and box.question.type in ("reading", "several"):
        box = box._replace(question=box.question.model_copy(update={"text": positive}))
    stem = stem_of(task, box)
    text, options = _spelt_out(stem.text, task.options_of(box.position))
    return Choice(stem._replace(text=text), options, negated)


def stand_in(task: Problem, box: Box) -> Box:
    """Blanks in any order are all one question, which the first of them asks."""
    return next(each for each in task.boxes if each.rule == box.rule) if box.rule == Rule.ANY_ORDER else box
