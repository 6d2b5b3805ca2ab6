"""A `paper-readers` sweep as figures: its grid, its ablation and its analyses. No exam text is among them."""

from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from solvers.problems import Problem as Content
from solvers.questions import items
from solvers.readers.recipe import Recipe
from solvers.registry import QUESTIONS
from solvers.text import lower_words
from todai_site.examfile.grading import chance_of_blank
from todai_site.exams.models import Problem
from todai_site.papers import analyses
from todai_site.papers.analyses import Blank, Outcomes
from todai_site.runs.models import Sweep
from todai_site.runs.paths import without_folders
from todai_site.training.models import Training
from todai_site.training.paper_grid import recipe_name, settings_of

# Words with which a moderator or an examiner asks without saying anything of the subject.
FRAME = frozenset(
    lower_words("""
    a about according agree all also am an and are as be believe best both but can conversation correct dialogue did
    discussion do does everybody everyone far feel following from he her his i idea if in infer interesting is it know
    learn let m main man me mean mentioned not now of oh ok okay one opinion other our passage point re right s said say
    saying see seems she so speaker speakers statement suggest suggesting sum summarize talk talking text thank thanks
    that the their then they think this to true two understand up us view we well what which woman words yes you your
    """)
)


def says_something(problem: Content, question: str) -> bool:
    """Whether the question holds a word that is neither part of a stock frame nor a speaker's name."""
    speakers = " ".join(part.speaker for part in problem.passage)
    return bool(set(lower_words(question)) - FRAME - set(lower_words(speakers)))


def telling_blanks(problems: Iterable[Problem]) -> set[Blank]:
    return {
        (row.pk, label)
        for row in problems
        for content in row.content.tasks(QUESTIONS)
        for label, item in zip(content.labels, items(content, "since-blank"), strict=True)
        if says_something(content, item.question)
    }


def _score(outcomes: Iterable[bool]) -> dict[str, int]:
    listed = list(outcomes)
    return {"correct": sum(listed), "questions": len(listed)}


def _cell(training: Training) -> dict[str, Any]:
    assert training.result
    shape = {name: training.recipe[name] for name in ("architecture", "layers", "units", "rate")}
    results = {name: training.result[name] for name in ("selection", "test", "learned", "training_questions")}
    return {**shape, "plus": training.plan["plus"], **results}


def _ablation(
    trainings: Sequence[Training], tested: dict[tuple[str, bool], Outcomes], telling: set[Blank]
) -> list[Any]:
    rows = []
    for training in trainings:
        assert training.result
        if not training.recipe["use_question"]:
            variants = [("neither", True, training.result["selection"])]
        elif without := training.result["selection_without_question"]:
            variants = [("both", True, training.result["selection"]), ("training", False, without)]
        else:
            continue
        for uses, parameter, selection in variants:
            if outcomes := tested.get((training.name, parameter)):
                rows.append(
                    {
                        "architecture": training.recipe["architecture"],
                        "question_in": uses,
                        "learned": training.result["learned"],
                        "selection": selection,
                        "test": _score(outcomes.values()),
                        "telling": _score(right for blank, right in outcomes.items() if blank in telling),
                        "bare": _score(right for blank, right in outcomes.items() if blank not in telling),
                    }
                )
    return rows


def summarise(sweep: Sweep) -> dict[str, Any]:
    trainings = list(sweep.trainings.filter(result__isnull=False).defer("losses"))
    if not trainings:
        return {}
    problems = list(sweep.collection.problems())
    runs = list(sweep.runs.filter(state="done").select_related("configuration"))
    readers = {run.configuration for run in runs if "model" in run.configuration.parameters}
    tested = {
        (each.parameters["model"], each.parameters["use_question"]): analyses.outcomes(each, problems)
        for each in readers
    }
    cells = [training for training in trainings if training.recipe["use_question"]]
    learned = [tested.get((each.name, True), {}) for each in cells if each.result and each.result["learned"]]
    shares, w2v = analyses.shares_right(learned), analyses.w2v_outcomes(problems)
    questions = [question for problem in problems for question in problem.key.of_types(QUESTIONS).questions]
    recipe = Recipe.model_validate(trainings[0].recipe)
    return {
        "recipe": recipe_name(recipe),
        "settings": without_folders(settings_of(recipe)),
        "share": trainings[0].plan["share"],
        "epochs": max(training.recipe["epochs"] for training in trainings),
        "training_questions": min(_cell(training)["training_questions"] for training in trainings),
        "shortest": trainings[0].plan["shortest"],
        "chance": round(
            fmean(chance_of_blank(question, blank) for question in questions for blank in question.blanks), 4
        ),
        "w2v": _score(w2v.values()),
        "cells": [_cell(training) for training in cells],
        "ablation": _ablation(trainings, tested, telling_blanks(problems)),
        "models": len(learned),
        "histogram": analyses.histogram(shares.values()),
        "bands": analyses.crossed(shares, w2v),
    }
