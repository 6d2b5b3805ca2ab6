"""The job that trains a reader: slices that each end in a checkpoint, and a last one that saves and tests it."""

import math
import time
from concurrent.futures import Future, wait
from dataclasses import dataclass
from statistics import fmean
from typing import TypedDict

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from scipy.stats import binomtest

from solvers import store
from solvers.readers.batching import Vocabulary
from solvers.readers.recipe import Recipe
from solvers.readers.saving import load_reader, save_reader
from solvers.readers.training import Encoded, Trainer, count_correct
from solvers.registry import configure
from solvers.scores import SolverError
from solvers.vectors.sources import describe
from todai_site.jobs import background, queue
from todai_site.jobs.models import Job, Priority, State
from todai_site.runs import model_storage
from todai_site.runs.launching import start_runs
from todai_site.runs.models import Configuration
from todai_site.training.data import Example, Plan, Sets, load_sets
from todai_site.training.models import Training
from todai_site.training.paper_grid import is_ablated

SLICE_SECONDS = 30  # or less, as soon as other work waits: a checkpoint is tens of megabytes
LOOK_SECONDS = 1
CURVE_POINTS = 200


class Score(TypedDict):
    correct: int
    questions: int


class Result(TypedDict):
    epoch: int
    learned: bool
    training_questions: int
    selection: Score
    test: Score
    selection_without_question: Score | None  # for the ablation


@dataclass(frozen=True)
class Material:
    """A training's data, read and encoded."""

    sets: Sets
    digest: str
    vocabulary: Vocabulary
    encoded: list[Encoded]  # the training set and the selection set

    @classmethod
    def of(cls, plan: Plan, recipe: Recipe) -> "Material":
        sets = load_sets(plan)
        vocabulary = Vocabulary.of((item for item, _ in sets.training), recipe.vocabulary)
        encoded = [Encoded.of(examples, vocabulary) for examples in (sets.training, sets.selection)]
        return cls(sets, sets.digest(), vocabulary, encoded)


@dataclass
class Session:
    """A trainer in this worker's memory, and the checkpoint that it stands at."""

    training: int
    checkpoint: str
    material: Material
    trainer: Trainer


_kept: list[Session] = []
_reading: dict[int, Future[Material]] = {}  # of one training at most


def _others_wait() -> bool:
    return Job.objects.filter(state=State.QUEUED, priority__lt=Priority.TRAINING).exists()


def _read(training: Training, recipe: Recipe) -> Material | None:
    """RACE takes a minute, so this gives None as soon as other work waits, and the reading goes on meanwhile."""
    if training.pk not in _reading:
        _reading.clear()
        _reading[training.pk] = background.start(lambda: Material.of(Plan.model_validate(training.plan), recipe))
    while not wait([_reading[training.pk]], LOOK_SECONDS).done:
        if _others_wait():
            return None
    return _reading.pop(training.pk).result()


def _open(training: Training) -> Session | None:
    session = _kept.pop() if _kept else None  # put back only after a slice that ended well
    if session and (session.training, session.checkpoint) == (training.pk, training.checkpoint):
        return session
    recipe = Recipe.model_validate(training.recipe)
    if (material := _read(training, recipe)) is None:
        return None
    model_storage.pull_missing()
    trainer = Trainer(recipe, material.vocabulary, *material.encoded)
    if training.checkpoint:
        if material.digest != training.data_digest:
            raise SolverError("The data has changed since this training began. Start one with another name.")
        with default_storage.open(training.checkpoint) as file:
            trainer.resume(file.read())
    # What was shown after the checkpoint is about to be done again.
    training.losses = [point for point in training.losses if point[0] <= trainer.progress * recipe.epochs]
    return Session(training.pk, training.checkpoint, material, trainer)


def _learn(job: Job, training: Training, trainer: Trainer) -> None:
    start = looked = time.monotonic()
    losses: list[float] = []
    epochs = trainer.recipe.epochs
    while not trainer.finished:
        losses.append(trainer.step())
        last = training.losses[-1][0] if training.losses else 0
        if trainer.progress - last / epochs >= 1 / CURVE_POINTS and math.isfinite(mean := fmean(losses)):
            training.losses.append([round(trainer.progress * epochs, 4), round(mean, 4)])
            losses = []
        training.progress, training.epochs = trainer.progress, trainer.epochs
        if time.monotonic() - looked >= LOOK_SECONDS:
            looked = time.monotonic()
            if not Job.objects.filter(pk=job.pk, state=State.RUNNING, worker=job.worker).exists():
                raise queue.JobLost
            training.save(update_fields=["progress", "losses", "epochs"])
            if looked - start >= SLICE_SECONDS or _others_wait():
                break
    training.seconds += time.monotonic() - start
    training.device = trainer.device.type


def _above_chance(score: Score, examples: list[Example]) -> bool:
    chance = fmean(1 / len(item.options) for item, _ in examples)
    return bool(binomtest(score["correct"], score["questions"], chance, alternative="greater").pvalue < 0.05)


def _save_and_test(training: Training, session: Session) -> Result:
    trainer, sets, recipe = session.trainer, session.material.sets, session.trainer.recipe
    best = max(range(len(trainer.epochs)), key=lambda epoch: trainer.epochs[epoch]["selection"])
    if not store.locate(training.name):  # it is, if an earlier try was killed after this point
        trained_on = sorted({*sets.trained_on, *describe(recipe.vectors)[1]})
        details = {"recipe": recipe.model_dump(), "epoch": best + 1, "questions": len(sets.training)}
        save_reader(training.name, trainer.best, session.material.vocabulary, trained_on, details)
    model_storage.publish(training.name)

    model, vocabulary = load_reader(training.name)  # as saved, rounding and all
    model.to(trainer.device)

    def score(examples: list[Example], use_question: bool = True) -> Score:
        return {
            "correct": count_correct(model, Encoded.of(examples, vocabulary), use_question),
            "questions": len(examples),
        }

    selection = score(sets.selection)
    return {
        "epoch": best + 1,
        "learned": trainer.epochs[best]["loss"] is not None and _above_chance(selection, sets.selection),
        "training_questions": len(sets.training),
        "selection": selection,
        "test": score(sets.test),
        "selection_without_question": score(sets.selection, use_question=False) if _ablated(training) else None,
    }


def _ablated(training: Training) -> bool:
    recipe = Recipe.model_validate(training.recipe)
    return bool(training.sweep) and recipe.use_question and is_ablated(recipe, Plan.model_validate(training.plan))


def register(training: Training) -> None:
    config = configure(training.recipe["architecture"], {"model": training.name})
    Configuration.objects.of(config).refresh_provenance()
    if training.sweep:
        ablation = [config.changed({"use_question": False})] if _ablated(training) else []
        start_runs(training.sweep.collection, [config, *ablation], sweep=training.sweep)


def train_slice(job: Job) -> None:
    training = job.training
    if (session := _open(training)) is None:
        with transaction.atomic():
            queue.end_slice(job, finished=False)
        return
    _learn(job, training, session.trainer)
    earlier, finished = training.checkpoint, session.trainer.finished
    if finished:
        training.result, training.checkpoint = _save_and_test(training, session), ""
    else:
        file = ContentFile(session.trainer.checkpoint())
        training.checkpoint = default_storage.save(f"checkpoints/{training.name}-{time.time_ns()}.pt", file)
        training.data_digest = session.material.digest
    with transaction.atomic():
        queue.end_slice(job, finished)
        training.refresh_from_db(fields=["sweep"])  # which may have been deleted meanwhile
        training.save()
        if finished:
            register(training)
    if earlier:
        default_storage.delete(earlier)
    if not finished:
        session.checkpoint = training.checkpoint
        _kept.append(session)
