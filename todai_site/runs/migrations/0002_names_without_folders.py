from django.apps.registry import Apps
from django.db import migrations

from todai_site.runs.paths import text_without_folders, without_folders


def drop_folders(apps: Apps, schema_editor: object) -> None:
    for configuration in apps.get_model("runs", "Configuration").objects.all():
        parameters = configuration.parameters
        if without_folders(parameters) == parameters:
            continue
        for rows in (configuration.runs, configuration.predictions):
            for revision in list(rows.values_list("revision", flat=True).distinct()):
                rows.filter(revision=revision).update(revision=text_without_folders(revision, parameters))
        configuration.name = text_without_folders(configuration.name, parameters)
        configuration.revision = text_without_folders(configuration.revision, parameters)
        configuration.save()


class Migration(migrations.Migration):
    dependencies = [("runs", "0001_initial")]
    operations = [migrations.RunPython(drop_folders)]
