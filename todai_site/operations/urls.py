from django.urls import path

from todai_site.operations.health import healthz

app_name = "operations"
urlpatterns = [path("healthz", healthz, name="healthz")]
