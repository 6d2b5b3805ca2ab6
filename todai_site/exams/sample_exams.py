"""The model-written exams that ship with the site."""

from pathlib import Path

from django.db import transaction

from todai_site.examfile.reading import read_exams
from todai_site.exams.models import Collection, LoadedSample, Visibility
from todai_site.exams.storing import store_exams

NAME = "samples"
FOLDER = Path(__file__).parent / "samples"


@transaction.atomic
def load_samples() -> Collection | None:
    """Each sample is loaded once, so what staff edit or delete stays so."""
    loaded = set(LoadedSample.objects.values_list("code", flat=True))
    if new := [path for path in sorted(FOLDER.glob("*.json")) if path.stem not in loaded]:
        collection, _ = Collection.objects.get_or_create(name=NAME, defaults={"visibility": Visibility.EVERYONE})
        store_exams(collection, [exam for path in new for exam in read_exams(path)])
        LoadedSample.objects.bulk_create((LoadedSample(code=path.stem) for path in new), ignore_conflicts=True)
    return Collection.objects.shared().filter(name=NAME).first()
