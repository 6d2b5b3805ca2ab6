import hashlib
import json

from django.apps.registry import Apps
from django.db import migrations

# These configurations keep their runs, but their names now belong to others.
RENAMED = {
    "065b06907f6f7b5621e8e5e317818731": "modern (0.1.0)",
    "d8fdd5db30c203c01ba511ab279bc725": "champion (0.1.0)",
}


def rename(apps: Apps, schema_editor: object) -> None:
    for digest, name in RENAMED.items():
        apps.get_model("runs", "Configuration").objects.filter(digest=digest).update(name=name)


def add_question_views(apps: Apps, schema_editor: object) -> None:
    """A configuration is found by the hash of all its parameters."""
    for row in apps.get_model("runs", "Configuration").objects.filter(solver="seq2seq"):
        row.parameters.setdefault("question_views", 1)
        row.digest = hashlib.sha256(json.dumps([row.solver, row.parameters], sort_keys=True).encode()).hexdigest()[:32]
        row.save()


class Migration(migrations.Migration):
    dependencies = [("runs", "0002_names_without_folders")]
    operations = [migrations.RunPython(rename), migrations.RunPython(add_question_views)]
