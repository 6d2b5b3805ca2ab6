"""Moving exams between the exam type and the database."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db import transaction

from todai_site.examfile import exam as examfile
from todai_site.examfile.keys import join, split
from todai_site.examfile.reading import Progress
from todai_site.exams.models import Collection, Exam, Problem

BATCH = 500


@dataclass
class Changes:
    """Counts of problems."""

    added: int = 0
    changed: int = 0
    removed: int = 0
    unchanged: int = 0


@transaction.atomic
def store_exams(collection: Collection, exams: Sequence[examfile.Exam], progress: Progress | None = None) -> Changes:
    """Add or update exams by id. A new key is corrected in place; new text retires the old version."""
    changes = Changes()
    for start in range(0, len(exams), BATCH):
        _store_batch(collection, exams[start : start + BATCH], changes)
        if progress:
            progress(min(start + BATCH, len(exams)), len(exams))
    if changes.added or changes.changed or changes.removed:
        collection.touch()
    return changes


def _store_batch(collection: Collection, exams: Sequence[examfile.Exam], changes: Changes) -> None:
    rows = Exam.objects.bulk_create(
        [Exam(collection=collection, code=e.id, title=e.title, source=e.source, license=e.license) for e in exams],
        update_conflicts=True,
        unique_fields=["collection", "code"],
        update_fields=["title", "source", "license"],
    )
    stored = {(p.exam_id, p.code): p for p in Problem.objects.current().filter(exam__in=rows).defer("content_data")}
    fresh, corrected, retired = [], [], []
    for row, exam in zip(rows, exams, strict=True):
        for position, problem in enumerate(exam.problems):
            content, key = split(problem)
            new = Problem(
                exam=row,
                code=problem.id,
                position=position,
                type=problem.type,
                digest=content.digest,
                content_data=content.model_dump(mode="json"),
                key_data=key.model_dump(exclude_none=True),
            )
            old = stored.pop((row.pk, problem.id), None)
            if old is None:
                fresh.append(new)
                changes.added += 1
            elif old.digest != new.digest:
                fresh.append(new)
                retired.append(old.pk)
                changes.changed += 1
            elif (old.key_data, old.position) != (new.key_data, position):
                new.pk = old.pk
                corrected.append(new)
                changes.changed += 1
            else:
                changes.unchanged += 1
    changes.removed += len(stored)
    Problem.objects.filter(pk__in=[*retired, *(old.pk for old in stored.values())]).update(retired=True)
    Problem.objects.bulk_update(corrected, ["key_data", "position"], batch_size=BATCH)
    Problem.objects.bulk_create(fresh, batch_size=BATCH)


def load_exam(exam: Exam) -> examfile.Exam:
    """The exam as it stands, keys included."""
    problems = [join(row.code, row.content, row.key) for row in Problem.objects.current().filter(exam=exam)]
    return examfile.Exam(id=exam.code, title=exam.title, source=exam.source, license=exam.license, problems=problems)
