import signal
import socket
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.utils.module_loading import import_string
from waitress import create_server

from todai_site.accounts.links import first_owner_path
from todai_site.accounts.models import owner
from todai_site.commands import SiteCommand
from todai_site.jobs.supervisor import child_worker
from todai_site.operations.network import is_loopback, local_addresses, url_host
from todai_site.operations.open_files import connection_limit
from todai_site.operations.startup import fill_site

NO_OWNER = (
    "The site opens to the network only once it has an owner. "
    "Start it without --host first, and create the owner with the link that it prints."
)
PLAIN_HTTP = (
    "Warning: this is plain HTTP. Others on this network can read passwords and answers on their way, "
    "so use it only on a network that you trust, with passwords that are used nowhere else."
)


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        address = socket.getaddrinfo(host, None, family, socket.SOCK_STREAM)[0][4][0]
        if not is_loopback(str(address)) and not owner():
            raise CommandError(NO_OWNER)
        return socket.create_server((address, port), family=family)
    except (OSError, OverflowError, UnicodeError) as error:
        hint = 'Try another port: --port 8080, or make run ARGS="--port 8080".'
        raise CommandError(f"Cannot listen on {host}:{port}: {error}. {hint}") from None


class Command(SiteCommand):
    help = "Start the site and a worker."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="0.0.0.0 opens the site to the local network")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, host: str, port: int, **options: Any) -> None:
        for stop in (signal.SIGINT, signal.SIGTERM):  # a shell starts background commands with SIGINT ignored
            signal.signal(stop, signal.default_int_handler)
        with suppress(KeyboardInterrupt), _listen(host, port) as listener:
            lines = self.open_at(host, *listener.getsockname()[:2]) + fill_site()
            server = create_server(
                import_string("todai_site.wsgi.application"),  # importing it reads the settings
                sockets=[listener],
                threads=8,
                connection_limit=connection_limit(),
                channel_timeout=30,
                max_request_body_size=settings.MEMBER_REQUEST_BYTES,
                clear_untrusted_proxy_headers=not settings.BEHIND_PROXY,
            )
            with child_worker():
                self.stdout.write("\n".join(lines))
                self.stdout.flush()
                server.run()

    def open_at(self, host: str, bound: str, port: int) -> list[str]:
        """Lets the site answer to its addresses, and returns what to tell the operator."""
        hosts = [url_host(address) for address in local_addresses(bound)]
        settings.ALLOWED_HOSTS += [*hosts, url_host(host)]
        urls = [settings.SITE_URL] if settings.SITE_URL else [f"http://{name}:{port}" for name in hosts]
        settings.ADDRESS_FILE.write_text(urls[0])
        lines = [f"Todai Arena is at {' and '.join(f'{url}/' for url in urls)} (Ctrl-C stops it)"]
        if not is_loopback(bound):
            settings.SITE_URL = urls[0]
            lines += [] if settings.BEHIND_PROXY else [PLAIN_HTTP]
        if path := first_owner_path():
            lines.append(f"To import exams and invite students, create the owner's account at {urls[0]}{path}")
        return lines
