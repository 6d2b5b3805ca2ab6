"""The model-written exams that ship with the site."""

from pathlib import Path

from django.db import transaction

from todai_site.examfile.reading import read_exams
from todai_site.exams.models import Collection, Visibility
from todai_site.exams.storing import store_exams

NAME = "samples"
FOLDER = Path(__file__).parent / "samples"


@transaction.atomic
def load_samples() -> Collection:
    """Add the samples that the collection lacks, leaving any that staff have edited as they are."""
    collection, _ = Collection.objects.get_or_create(name=NAME, defaults={"visibility": Visibility.EVERYONE})
    present = set(collection.exams.values_list("code", flat=True))
    if lacking := [path for path in sorted(FOLDER.glob("*.json")) if path.stem not in present]:
        store_exams(collection, [exam for path in lacking for exam in read_exams(path)])
    return collection
