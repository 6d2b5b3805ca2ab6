"""Lettered options for a whole exam's questions, each restated as the plain question that `seq2seq` is good at.

A plain question on a short, plain passage is put exactly as `seq2seq` puts it.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.special import log_softmax

from solvers.methods.choices import choice_of, stand_in
from solvers.methods.excerpts import Relevance, finder
from solvers.methods.forms import are_sentences, is_statement, parts_named, verdicts_of
from solvers.methods.parameters import LetteredParameters
from solvers.methods.stems import before_notes, stem_of, with_rows_as_sentences
from solvers.parameters import Seq2SeqParameters
from solvers.pretrained.prompts import Part, Prompt, option_order
from solvers.pretrained.seq2seq import SENTENCE as WHOLE
from solvers.pretrained.seq2seq import Seq2Seq
from solvers.probability import centred, probabilities
from solvers.problems import Box, Problem
from solvers.question_types import Rule, gettext_noop
from solvers.questions import GAP
from solvers.scores import OTHER_FORM, How, Scores, Span, how
from solvers.sentence_search import supporting_sentences

NAMED = gettext_noop("A language model read paragraph %(label)s, which the question names, and chose an option.")
SEVERAL = gettext_noop("A language model read the passage and ranked the options, and it took the best ones.")
EXCERPT = gettext_noop("It found the sentences closest to the blank, and a language model chose an option from those.")
NEGATED = gettext_noop("It asked the question without its “not”, and took the option that fitted worst.")

PARAGRAPH = re.compile(r"\b(?:[Pp]aragraph|[Ss]ection) (\(?\w{1,2}\)?)(?!\w)")
SITUATION = re.compile(r"Your? (?!should|must|will hear)")  # "You are planning a trip" can be what a question rests on
LONGEST_WHOLE = 4500  # characters. Past that, the closest sentences give better answers than the whole passage
EXCERPT_WORDS = 220
CENTRED_FROM = 3  # blanks, over which an option's mean is the model's liking for it whatever is asked
VIEWS_FOR_MANY = 2  # at least, where blanks share options: a liking for one letter would decide them all


def answerable(task: Problem, box: Box) -> bool:
    """Other methods are better at the rest."""
    kind, options = box.question.type, task.options_of(box.position)
    if kind == "gap":
        return are_sentences(options)
    return not verdicts_of(options) if kind == "truth" else kind != "match" or not parts_named(task, options)


def asked_boxes(task: Problem) -> list[Box]:
    return [box for box in task.boxes if answerable(task, box) and stand_in(task, box).position == box.position]


def named_part(task: Problem, box: Box) -> int | None:
    names = PARAGRAPH.findall(stem_of(task, box).text)
    return next(iter(parts_named(task, names)), None) if len(names) == 1 else None


def _parts_read(task: Problem, box: Box) -> list[tuple[int, str, str]]:
    """Each one's number, what stands before it, and its text."""
    named, situation = named_part(task, box), task.plain(task.instructions)
    read = task.passage if box.question.type == "gap" else task.passage[: before_notes(task)]
    parts = [
        (at + 1, f"{part.speaker}: " if part.speaker else "", with_rows_as_sentences(task, part.text))
        for at, part in enumerate(read)
        if named in (None, at)
    ]
    return [(0, "", situation), *parts] if parts and SITUATION.match(situation) else parts


def _prompt(box: Box, parts: Sequence[tuple[int, str, str]], question: str, options: tuple[str, ...]) -> Prompt:
    passage, placed = "", list[Part]()
    for number, before, text in parts:
        passage += ("\n" if placed else "") + before
        placed.append(Part(number, len(passage), text))
        passage += text
    return Prompt(box.position, passage, tuple(placed), question, options, ())


class Restated(Seq2Seq):
    def __init__(self, parameters: LetteredParameters) -> None:
        super().__init__(Seq2SeqParameters(model=parameters.model, question_views=parameters.views))
        self.finder = finder(parameters.finder)
        self.excerpts = lru_cache(maxsize=16)(self._excerpts)

    def _excerpts(self, task: Problem) -> dict[int, Relevance]:
        """By blank, for those that are asked on their closest sentences. A `match` always rests on one or two."""
        boxes = asked_boxes(task) if any(part.strip() for part in task.parts) else []
        if boxes and task.types == ["match"]:
            found = self.finder.relevance(task, [stem_of(task, box) for box in boxes])
            return {box.position: each for box, each in zip(boxes, found, strict=True)}
        long = [box for box in boxes if sum(len(text) for *_, text in _parts_read(task, box)) > LONGEST_WHOLE]
        return {box.position: self.finder.for_options(task, choice_of(task, box))[0] for box in long}

    def _first_view(self, task: Problem, box: Box) -> Prompt:
        stem, options, _ = choice_of(task, box)
        question = stem.whole
        if box.question.type == "match" and is_statement(stem.text):
            question = f'Which of the following does this go with? "{stem.text}"'
        if closest := self.excerpts(task).get(box.position):
            return _prompt(box, [(0, "", closest.excerpt(EXCERPT_WORDS))], question, options)
        if not task.passage and box.question.type == "gap":
            return _prompt(box, [(0, "", question.replace(GAP, "_"))], "Which best fills the blank?", options)
        return _prompt(box, _parts_read(task, box) or [(0, "", question)], question, options)

    def _probabilities(self, problem: Problem, matrix: list[list[float]]) -> list[list[float]]:
        return []  # its rows are not yet the blanks'

    def prompts(self, problem: Problem) -> list[Prompt]:
        views = max(self.parameters.question_views, VIEWS_FOR_MANY * (problem.types != ["reading"]))
        firsts = [self._first_view(problem, box) for box in asked_boxes(problem)]
        return [replace(each, order=option_order(len(each.options), view)) for each in firsts for view in range(views)]


class Lettered:
    def __init__(self, parameters: LetteredParameters) -> None:
        self.model = Restated(parameters)
        self.device = self.model.device

    def score(self, problems: Sequence[Problem]) -> list[Scores]:
        return [self._by_blank(*pair) for pair in zip(problems, self.model.score(problems), strict=True)]

    def _by_blank(self, task: Problem, asked: Scores) -> Scores:
        """From scores that count only the blanks that were asked."""
        order = {box.position: at for at, box in enumerate(asked_boxes(task))}
        places = {box.position: order[stand_in(task, box).position] for box in task.boxes if answerable(task, box)}
        matrix = [asked.matrix[places[blank]] if blank in places else [] for blank in range(len(task.boxes))]
        negated = [box.position for box in task.boxes if matrix[box.position] and choice_of(task, box).negated]
        for blank in negated:
            matrix[blank] = log_softmax([-score for score in matrix[blank]]).round(4).tolist()
        sharing = [box.position for box in task.boxes if matrix[box.position] and not box.blank.options]
        if task.types == ["match"] and len(sharing) >= CENTRED_FROM:
            for blank, centred_row in zip(sharing, centred(np.array([matrix[at] for at in sharing])), strict=True):
                matrix[blank] = centred_row.round(4).tolist()
        notes = {blank: OTHER_FORM for blank in range(len(matrix)) if blank not in places}
        notes |= {blank: asked.notes[at] for blank, at in places.items() if at in asked.notes}
        inputs = {blank: asked.inputs[at] for blank, at in places.items() if at in asked.inputs}
        excerpts = self.model.excerpts(task)

        def evidence(blank: int, option: int) -> list[Span]:
            if closest := excerpts.get(stand_in(task, task.boxes[blank]).position):
                return closest.evidence()
            spans = [span for span in asked.evidence(places[blank], option) if span[0]]
            # A restated table's characters are not those of the page.
            as_printed = (
                with_rows_as_sentences(task, task.passage[n - 1].text) == task.parts[n - 1] for n, *_ in spans
            )
            return spans if spans and all(as_printed) else supporting_sentences(task)(blank, option)

        def said(blank: int, option: int) -> How:
            box = task.boxes[blank]
            if blank in negated:
                return how(NEGATED)
            if stand_in(task, box).position in excerpts:
                return how(EXCERPT)
            if (named := named_part(task, box)) is not None:
                return how(NAMED, label=task.passage[named].label)
            return how(SEVERAL if box.rule == Rule.ANY_ORDER else WHOLE)

        return Scores(matrix, probabilities(task, matrix), evidence, inputs=inputs, notes=notes, how=said)
