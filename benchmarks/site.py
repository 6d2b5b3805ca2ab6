import os

import django


def set_up_django() -> None:
    """With the database of TODAI_DATA_DIR, ready to use."""
    os.environ["DJANGO_SETTINGS_MODULE"] = "todai_site.settings"
    django.setup()
    from todai_site.commands import prepare_database

    prepare_database()
