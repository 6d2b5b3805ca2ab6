import gc
import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "todai_site.settings")
_site = get_wsgi_application()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    return _site(environ, start_response)


# CPython keeps frames in chunks of 16 KB, and maps and unmaps one whenever a call crosses their edge, as templates do
# dozens of times a page (python/cpython#142183). A frame of 128 KB gets a chunk twice that, which holds all the rest.
application.__code__ = application.__code__.replace(co_stacksize=2**14)

# Import the views before the server forks, so that its processes share them and no first request waits for them.
get_resolver().url_patterns  # noqa: B018
gc.freeze()  # and spare the collector from walking through them ever after
