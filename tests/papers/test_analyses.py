from html import unescape

import pytest

from solvers.presets import PRESETS
from solvers.scores import SolverError
from tests.factories import finished_run, make_collection, work_off_jobs
from tests.runs.quizzes import quiz
from tests.solvers.problems import OPINION
from todai_site.papers import analyses, readers, tables
from todai_site.robots.recorded import recorded_results
from todai_site.runs.models import Prediction
from todai_site.training import paper_grid
from todai_site.training.data import Origin, Plan

PLAN = Plan(data=Origin(collection="quiz"))


def test_the_histogram_and_the_bands_count_each_question_once():
    rights = {"a": 10, "b": 7, "c": 5, "d": 3, "e": 0}
    shares = analyses.shares_right([{blank: model < right for blank, right in rights.items()} for model in range(10)])
    assert analyses.histogram(shares.values()) == [1, 0, 0, 1, 0, 1, 0, 1, 0, 1]
    w2v = {"a": True, "b": False, "c": False, "d": True, "e": True}
    assert analyses.crossed(shares, w2v) == [(1, 1), (0, 1), (2, 0)]


def test_a_question_says_something_only_beyond_the_stock_frame_and_names():
    assert not readers.says_something(OPINION, "So, Ben, you are saying that ___?")
    assert readers.says_something(OPINION, "So you think a mall would help ___.")


@pytest.mark.parametrize(("name", "count", "rates"), [("paper", 32, [0.1, 0.3]), ("quick", 16, [0.006, 0.006])])
def test_the_grid_has_its_cells_smallest_first_and_two_more_for_the_ablation(name, count, rates):
    cells = list(paper_grid.cells(PLAN, name, {}))
    assert len({cell for cell in cells if cell[0].use_question}) == len(cells) - 2 == count
    ablated = [(made.architecture, made.units, plan.plus, made.rate) for made, plan in cells if not made.use_question]
    assert ablated == [("sar", 128, False, rates[0]), ("gar", 256, True, rates[1])]
    assert [made.units for made, _ in cells] == sorted(made.units for made, _ in cells)


@pytest.mark.parametrize(("name", "setting"), [("paper", "rate"), ("quick", "units"), ("quick", "optimizer")])
def test_the_grids_own_axes_cannot_be_set(collection, name, setting):
    with pytest.raises(SolverError, match=f"The grid itself sets {setting}"):
        paper_grid.start_paper_readers(collection, PLAN, name, {setting: 1})


def test_asking_for_another_shape_adds_it_to_the_sweep_and_another_recipe_starts_its_own(db):
    make_collection("quiz", [quiz(50)])
    talks = make_collection("talks", [quiz(20, seed=1)])
    first = paper_grid.start_paper_readers(talks, PLAN, "quick", {}, ["1x128"])
    assert first.trainings.count() == 5
    assert paper_grid.start_paper_readers(talks, PLAN, "quick", {}, ["2x128"]) == first
    assert (first.trainings.count(), first.runs.count()) == (9, 1)
    assert paper_grid.start_paper_readers(talks, PLAN, "paper", {}, ["1x128"]) != first


@pytest.mark.parametrize(("name", "told"), [("paper", "with the paper's recipe"), ("quick", "with our quick recipe")])
def test_a_readers_sweep_is_tested_on_held_out_questions_and_shown_with_its_ablation(
    db, own_models, staff, monkeypatch, name, told
):
    every = paper_grid.cells
    monkeypatch.setattr(paper_grid, "cells", lambda *given: [c for c in every(*given) if paper_grid.is_ablated(*c)])
    make_collection("quiz", [quiz(50)])
    talks = quiz(20, seed=1)
    talks["problems"][-1] = quiz(50)["problems"][0] | {"id": "learned"}
    changes = {"epochs": 1, "dropout": 0.1}
    sweep = paper_grid.start_paper_readers(make_collection("talks", [talks]), PLAN, name, changes, ["1x128"])
    work_off_jobs()

    assert [problem.code for problem in sweep.collection.problems()] == [str(number) for number in range(10, 19)]
    summary = readers.summarise(sweep)
    assert [row["question_in"] for row in summary["ablation"]] == ["both", "training", "neither"]
    assert summary["ablation"][0]["test"] == summary["cells"][0]["test"]
    assert tables.reader_command(summary).endswith(f"--recipe {name} --epochs 1 --set dropout=0.1 --shapes 1x128")
    page = unescape(staff.get(f"/papers/analyses/?sweep={sweep.pk}").text)
    assert "in training only" in page and told in page and "not trained" in page


def gar_cell(rate, correct, learned=True):
    score = {"correct": correct, "questions": 10}
    shape = {"architecture": "gar", "layers": 1, "units": 128, "plus": False}
    return {**shape, "rate": rate, "selection": score, "test": score, "learned": learned}


def test_a_cell_that_never_learned_is_left_out_of_the_mean():
    first, second, *_, mean = tables.reader_rows({"cells": [gar_cell(0.1, 6), gar_cell(0.3, 2, learned=False)]})
    assert [row["cells"][0]["ours"] for row in (first, second, mean)] == [[0.6, 0.6], [0.2, 0.2], [0.6, 0.6]]


def test_a_quick_cell_stands_once_beside_both_of_the_papers_rates():
    column = [row["cells"][0] for row in tables.reader_rows({"recipe": "quick", "cells": [gar_cell(0.006, 6)]})]
    shown = [(cell["rows"], cell["trained"], cell["ours"]) for cell in column if cell["rows"]]
    assert shown == [(2, True, [0.6, 0.6]), *[(2, False, [])] * 3, (1, True, [0.6, 0.6])]


def test_any_set_of_runs_can_be_analysed(collection, client):
    runs = [finished_run(collection, "random", seed=seed) for seed in range(3)]
    query = {"collection": "town", "model": [run.configuration_id for run in runs[:2]]}
    assert "Models: 2. Questions: 3." in client.get("/papers/analyses/", query).text


def test_an_analysis_counts_only_the_models_that_answer_its_type(collection, client):
    for solver, values in [("random", {}), ("title-similarity", {}), ("title-similarity", {"idf": False})]:
        finished_run(collection, solver, **values)
    assert "Models: 3. Questions: 3." in client.get("/papers/analyses/?collection=town").text
    assert "Models: 1. Questions: 2." in client.get("/papers/analyses/?collection=town&type=opinion").text


def test_a_hidden_collection_is_not_analysed_for_a_guest(db, client):
    finished_run(make_collection("secret", visibility="staff"))
    assert "secret" not in client.get("/papers/analyses/?collection=secret").text.replace("collection=secret", "")


def test_attention_is_shaded_for_staff_and_withheld_from_a_student_who_has_not_submitted(collection, staff, student):
    finished_run(collection, "sar")
    address = f"/papers/attention/{collection.problems().get(type_names='reading').pk}/"
    assert Prediction.objects.exists() and "<mark" in staff.get(address).text
    assert "<mark" not in student.get(address).text and "It chose" not in student.get(address).text
    assert address in staff.get("/papers/attention/").text and address not in student.get("/papers/attention/").text


def test_the_recorded_figures_cover_the_papers_presets_and_cells_and_are_on_the_pages(db, client):
    results = recorded_results()
    assert set(results.presets) >= {name for name, config in PRESETS.items() if not config.parameters.downloads()}
    assert (len(results.title_grid), len(results.readers["cells"]), len(results.readers["ablation"])) == (63, 8, 6)
    figures = results.presets["title-similarity"]["IELTS and EGE headings"]
    assert f"({figures.correct} / {figures.blanks})" in client.get("/papers/").text
    assert f"{figures.correct}/{figures.blanks}" in client.get("/robots/").text


@pytest.mark.parametrize("preset", ["title-similarity", "title-svm"])
def test_the_recorded_title_figures_are_what_the_presets_give_today(db, real_data, preset):
    from todai_site.papers.recording import DATA, measure

    for data in ("IELTS and EGE headings", "Center Test titles"):
        assert measure(PRESETS[preset], DATA[data](real_data)) == recorded_results().presets[preset][data]
