"""Moving exams between the exam type and the database."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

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
def store_exams(
    collection: Collection, exams: Sequence[examfile.Exam], progress: Progress | None = None, keep_notes: bool = False
) -> Changes:
    """Add or update exams by id. A new key is corrected in place; new text retires the old version.

    With `keep_notes`, a blank that comes without explanations keeps those it has, as long as its answer stands.
    """
    lock(collection)
    changes, redescribed = Changes(), False
    for start in range(0, len(exams), BATCH):
        batch = exams[start : start + BATCH]
        redescribed = redescribed or _redescribes(collection, batch)
        _Batch(changes, keep_notes).store(collection, batch)
        if progress:
            progress(min(start + BATCH, len(exams)), len(exams))
    if changes.added or changes.changed or changes.removed or redescribed:
        collection.touch()
    return changes


def lock(collection: Collection) -> None:
    """Until the transaction ends, nobody else changes its exams."""
    list(Collection.objects.filter(pk=collection.pk).select_for_update(no_key=True).values_list("pk"))


def _redescribes(collection: Collection, exams: Sequence[examfile.Exam]) -> bool:
    described = {(exam.id, exam.title, exam.source, exam.license) for exam in exams}
    stored = collection.exams.filter(code__in=[exam.id for exam in exams])
    return not described.issuperset(stored.values_list("code", "title", "source", "license"))


@dataclass
class _Batch:
    changes: Changes
    keep_notes: bool
    fresh: list[Problem] = field(default_factory=list)
    updated: list[Problem] = field(default_factory=list)
    retired: list[Problem] = field(default_factory=list)

    def store(self, collection: Collection, exams: Sequence[examfile.Exam]) -> None:
        rows = Exam.objects.bulk_create(
            [Exam(collection=collection, code=e.id, title=e.title, source=e.source, license=e.license) for e in exams],
            update_conflicts=True,
            unique_fields=["collection", "code"],
            update_fields=["title", "source", "license"],
        )
        versions: dict[tuple[int, str], list[Problem]] = defaultdict(list)
        for version in Problem.objects.filter(exam__in=rows).defer("content_data"):
            versions[version.exam_id, version.code].append(version)
        for row, exam in zip(rows, exams, strict=True):
            for position, problem in enumerate(exam.problems):
                self.place(_row(row, position, problem), versions.pop((row.pk, problem.id), []))
        removed = [version for left in versions.values() for version in left if not version.retired]
        self.changes.removed += len(removed)
        Problem.objects.filter(pk__in=[old.pk for old in [*self.retired, *removed]]).update(retired=True)
        Problem.objects.bulk_update(self.updated, ["key_data", "position", "retired"], batch_size=BATCH)
        Problem.objects.bulk_create(self.fresh, batch_size=BATCH)

    def place(self, new: Problem, versions: list[Problem]) -> None:
        current = next((version for version in versions if not version.retired), None)
        if current and self.keep_notes:
            _carry_notes(current, new)
        if current and (current.digest, current.key_data, current.position) == (new.digest, new.key_data, new.position):
            self.changes.unchanged += 1
            return
        self.changes.changed += bool(current)
        self.changes.added += not current
        if current and current.digest == new.digest:
            new.pk = current.pk
            self.updated += [old for old in versions if old.retired and _correct_too(old, current, new)]
        else:
            self.retired += [current] if current else []
            # Text that is put back as it was brings its version back, with that version's attempts.
            new.pk = next((version.pk for version in versions if version.digest == new.digest), None)
        (self.updated if new.pk else self.fresh).append(new)


def _row(exam: Exam, position: int, problem: examfile.ExamProblem) -> Problem:
    content, key = split(problem)
    return Problem(
        exam=exam,
        code=problem.id,
        position=position,
        type=problem.type,
        digest=content.digest,
        content_data=content.model_dump(mode="json"),
        key_data=key.model_dump(exclude_none=True),
    )


def _carry_notes(old: Problem, new: Problem) -> None:
    before = {blank["label"]: blank for blank in old.key_data["blanks"] if blank.keys() & set(examfile.NOTES)}
    for index, blank in enumerate(new.key_data["blanks"]):
        if (had := before.get(blank["label"])) and _answer_text(old, old.content.labels.index(blank["label"])) == (
            _answer_text(new, index)
        ):
            blank |= {name: had[name] for name in examfile.NOTES if name in had and name not in blank}


def _answer_text(problem: Problem, index: int) -> str | None:
    answer = problem.key_data["blanks"][index].get("answer")
    return problem.content.options_of(index)[answer - 1] if answer else None


def _correct_too(earlier: Problem, current: Problem, corrected: Problem) -> bool:
    """A wrong key was wrong in the earlier versions too, where they had the same blanks, options and answers."""

    def sheet(problem: Problem) -> list[object]:
        blanks = enumerate(problem.key_data["blanks"])
        return [(blank["label"], blank.get("answer"), problem.content.options_of(index)) for index, blank in blanks]

    if earlier.type != current.type or sheet(earlier) != sheet(current):
        return False
    for blank, new in zip(earlier.key_data["blanks"], corrected.key_data["blanks"], strict=True):
        blank["answer"] = new.get("answer")
    return True


def load_exam(exam: Exam) -> examfile.Exam:
    """The exam as it stands, keys included."""
    problems = [join(row.code, row.content, row.key) for row in Problem.objects.current().filter(exam=exam)]
    return examfile.Exam(id=exam.code, title=exam.title, source=exam.source, license=exam.license, problems=problems)
