import signal
from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError
from django.core.wsgi import get_wsgi_application
from waitress import create_server

from todai_site.commands import SiteCommand
from todai_site.operations.serving import fill_site
from todai_site.runs.supervisor import child_worker


class Command(SiteCommand):
    help = "Start the site and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        try:
            server = create_server(get_wsgi_application(), host=host, port=port, threads=8)
        except OSError as error:
            raise CommandError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from None
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        fill_site()
        with child_worker():
            self.stdout.write(f"Todai Arena is at http://{host}:{port}/ (Ctrl-C stops it)")
            self.stdout.flush()
            server.run()
