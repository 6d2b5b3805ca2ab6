"""The opinion paper's grid and its ablation, with either recipe."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, product
from typing import Any, get_args

from django.db import transaction

from solvers.presets import PRESETS
from solvers.readers.recipe import Architecture, Recipe, RecipeName, recipe
from solvers.scores import SolverError
from todai_site.examfile.exam import Exam
from todai_site.examfile.splitting import join
from todai_site.exams.models import Collection
from todai_site.exams.storing import store_exams
from todai_site.runs.launching import start_runs
from todai_site.runs.models import Sweep
from todai_site.training.data import Origin, Plan, entries, own_splits, second_half
from todai_site.training.launching import default_name, start_training
from todai_site.training.models import Training

NAME = "paper-readers"
SHAPES = {"1x128": (1, 128), "2x128": (2, 128), "1x256": (1, 256), "2x256": (2, 256)}  # layers and units, small first
AXES = {"layers", "units", "use_question", "optimizer"}
# The paper's rates are SGD's, so Adam has one cell where it has two.
RATES: dict[RecipeName, list[dict[str, float]]] = {"paper": [{"rate": 0.1}, {"rate": 0.3}], "quick": [{}]}
# The paper's two best, by architecture, layers, units and whether it is "RACE plus": their rate.
ABLATED = {("sar", 1, 128, False): 0.1, ("gar", 1, 256, True): 0.3}


def recipe_name(made: Recipe) -> RecipeName:
    """Of a cell's recipe."""
    return "paper" if made.optimizer == "sgd" else "quick"


def settings_of(made: Recipe) -> dict[str, Any]:
    """What a cell's sweep was asked to change in the recipe, but for the epochs."""
    name = recipe_name(made)
    usual, apart = recipe(name, made.architecture).model_dump(), {"epochs", *AXES, *RATES[name][0]}
    return {key: value for key, value in made.model_dump(exclude=apart).items() if value != usual[key]}


def is_ablated(made: Recipe, plan: Plan) -> bool:
    rate = ABLATED.get((made.architecture, made.layers, made.units, plan.plus))
    return rate is not None and (recipe_name(made) == "quick" or made.rate == rate)


def cells(
    plan: Plan, name: RecipeName, changes: Mapping[str, Any], shapes: Sequence[str] = tuple(SHAPES)
) -> Iterator[tuple[Recipe, Plan]]:
    sizes = [size for shape, size in SHAPES.items() if shape in shapes]
    for (layers, units), rate, architecture, plus in product(sizes, RATES[name], get_args(Architecture), (False, True)):
        made = recipe(name, architecture, {"layers": layers, "units": units, **rate, **changes})
        its_plan = plan.model_copy(update={"plus": plus})
        yield made, its_plan
        if is_ablated(made, its_plan):
            yield made.model_copy(update={"use_question": False}), its_plan


def held_out_collection(collection: Collection, plan: Plan) -> Collection:
    """The second half, less any problem with a question that a model may learn from or be selected on."""
    target = entries(Origin(collection=collection.name))
    used = [*own_splits(entries(plan.data))[0], *target[: len(target) // 2]]
    seen = {item for entry in used for item, _ in entry.examples}
    unseen = [entry for entry in second_half(target) if not any(item in seen for item, _ in entry.examples)]
    if len(target) < 4 or not unseen:
        raise SolverError(f"“{collection}” needs at least four opinion or reading problems that are not in the data.")

    name = f"{collection.name[:180]}-test" + (f"-{collection.revision}" if collection.revision > 1 else "")
    held_out, created = Collection.objects.get_or_create(name=name, defaults={"visibility": collection.visibility})
    if not created:
        if set(held_out.problems().values_list("digest", flat=True)) != {entry.problem.digest for entry in unseen}:
            raise SolverError(f"The test half would be stored as “{name}”, but that collection holds other problems.")
        return held_out
    rows = {exam.code: exam for exam in collection.exams.all()}
    exams = [
        Exam(
            id=code,
            title=rows[code].title,
            source=rows[code].source,
            license=rows[code].license,
            problems=[join(entry.code, entry.problem, entry.key) for entry in group],
        )
        for code, group in groupby(unseen, key=lambda entry: entry.exam)
    ]
    store_exams(held_out, exams)
    return held_out


def start_paper_readers(
    collection: Collection,
    plan: Plan,
    name: RecipeName,
    changes: Mapping[str, Any],
    shapes: Sequence[str] = tuple(SHAPES),
) -> Sweep:
    """Each finished model is run on the collection's second half. Asking again resumes the sweep, or adds shapes."""
    if fixed := {*AXES, *RATES[name][0]} & set(changes):
        raise SolverError(f"The grid itself sets {', '.join(sorted(fixed))}.")
    plan = plan.model_copy(update={"target": Origin(collection=collection.name)})
    whole, held_out = list(cells(plan, name, changes)), held_out_collection(collection, plan)

    def name_of(cell: tuple[Recipe, Plan]) -> str:
        return f"{default_name(*cell)}-{held_out.pk}"

    with transaction.atomic():
        earlier = Training.objects.filter(name__in=map(name_of, whole), sweep__isnull=False).first()
        sweep = earlier.sweep if earlier and earlier.sweep else Sweep.objects.create(name=NAME, collection=held_out)
        for cell in cells(plan, name, changes, shapes):
            start_training(*cell, name=name_of(cell), sweep=sweep)
        if not earlier:
            start_runs(held_out, [PRESETS["w2v"]], sweep=sweep)
    return sweep
