import sys
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from todai_site.authoring.hub import DATA_SETS
from todai_site.authoring.management.commands import import_exams
from todai_site.examfile.files import UTF8


class Command(import_exams.Command):
    help = "Show a data set's terms, then fetch it from the Hugging Face hub and import it."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", choices=DATA_SETS)
        parser.add_argument("--split", choices=["train", "validation", "test"], help="default: all")
        parser.add_argument("--accept-terms", action="store_true", help="do not ask")
        self.add_storing_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        data_set = DATA_SETS[options["name"]]
        self.stdout.write(f"{data_set.terms}\nFull terms: https://huggingface.co/datasets/{data_set.repository}")
        if not options["accept_terms"] and not self.agrees():
            raise CommandError("Nothing was fetched. To accept the terms, answer yes or add --accept-terms.")
        paths = data_set.download(options["split"])
        # Nobody here can mend a published data set, so its malformed questions are listed and left out.
        options |= {"collection": options["collection"] or data_set.name, "encoding": UTF8, "skip_malformed": True}
        super().handle(paths=paths, **options)

    def agrees(self) -> bool:
        self.stdout.write("Do you accept these terms? [y/N] ", ending="")
        self.stdout.flush()
        return sys.stdin.readline().strip().lower() in ("y", "yes")
