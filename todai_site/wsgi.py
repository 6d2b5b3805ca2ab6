import gc
import os

from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "todai_site.settings")
application = get_wsgi_application()

# Import the views before the server forks, so that its processes share them and no first request waits for them.
get_resolver().url_patterns  # noqa: B018
gc.freeze()  # and spare the collector from walking through them ever after
