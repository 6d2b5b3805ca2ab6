import gc
import os
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.template.loader import get_template
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "todai_site.settings")
_site = get_wsgi_application()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    return _site(environ, start_response)


# CPython keeps frames in chunks of 16 KB, and maps and unmaps one whenever a call crosses their edge, as templates do
# dozens of times a page (python/cpython#142183). A frame of 128 KB gets a chunk twice that, which holds all the rest.
application.__code__ = application.__code__.replace(co_stacksize=2**14)

# Load the views and the exam's pages before the server forks, so that no first request waits for them.
get_resolver().url_patterns  # noqa: B018
_templates = settings.PAGES_DIR / "templates"
for _path in _templates.glob("practice/**/*.html"):
    get_template(_path.relative_to(_templates).as_posix())
gc.freeze()  # and spare the collector from walking through them ever after
