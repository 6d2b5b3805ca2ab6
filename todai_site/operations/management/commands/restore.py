import sqlite3
import zlib
from argparse import ArgumentParser
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from django.core.management import CommandError

from todai_site.commands import SiteCommand
from todai_site.operations.backups import restore


class Command(SiteCommand):
    help = "Fill an empty site from a file that `backup` wrote."
    uses_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        try:
            restore(file)
        except (OSError, BadZipFile, zlib.error, sqlite3.Error) as error:
            raise CommandError(f"Cannot restore {file}: {error}") from None
        self.stdout.write(f"Restored {file}.")
